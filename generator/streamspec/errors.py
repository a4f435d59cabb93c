"""The root of the package's exceptions. The compiler and the library both import it."""


class StreamspecError(Exception):
    """The base of every exception class that streamspec defines."""
