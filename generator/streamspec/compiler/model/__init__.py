"""The immutable spec that all later stages read. `terms` are its guards and statements."""
