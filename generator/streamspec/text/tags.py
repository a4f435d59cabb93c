"""Reads the inside of a DSML tag that the scanner has matched."""

import re
from functools import lru_cache

# A model calls the same few tools all day.
_REMEMBERED_TAGS = 512
_STANDARD = re.compile(
    r"</?｜DSML｜(?:(?:tool_|function_| )calls| ?invoke| ?parameter)"
    r'(?: (?:name|string)="[^"]*")*(?: ?/)?>'
)


@lru_cache(maxsize=_REMEMBERED_TAGS)
def is_standard(tag: str) -> bool:
    """Whether V3.2, V4 or V4.1 is meant to write it so."""
    return _STANDARD.fullmatch(tag) is not None
