"""Model text: the DSML parsers, the live renderer and its sinks."""
