"""The interpreter, which defines what a spec means, and what is run on it or beside it."""
