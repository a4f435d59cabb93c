"""Live display of a model's output, and the strict DSML format."""
