"""The root of the package's exceptions, for the compiler and the library alike."""

import sys
from typing import TYPE_CHECKING


class StreamspecError(Exception):
    """The base of every exception class that streamspec defines or generates."""


if not TYPE_CHECKING:
    # Generated code has this class too, since it may not import us, nor the compiler it.
    # Whichever copy loads first serves for all.
    StreamspecError = vars(sys).setdefault("_streamspec_error", StreamspecError)
