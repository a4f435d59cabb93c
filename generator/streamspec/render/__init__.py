"""Live display of a model's output."""
