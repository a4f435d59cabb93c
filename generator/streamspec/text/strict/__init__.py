"""The strict DSML format, and the pipeline that judges its blocks for a parser or a renderer."""
