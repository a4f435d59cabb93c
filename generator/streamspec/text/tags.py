"""Reads the inside of a DSML tag that the scanner has matched."""

import re
from functools import lru_cache

# A model calls the same few tools all day.
_REMEMBERED_TAGS = 512
_ATTRIBUTE = re.compile(r'([^\s=]+)\s*=\s*["“”]([^"“”]*)["“”]')
_STANDARD = re.compile(
    r"</?｜DSML｜(?:(?:tool_|function_| )calls| ?invoke| ?parameter)"
    r'(?: (?:name|string)="[^"]*")*(?: ?/)?>'
)


@lru_cache(maxsize=_REMEMBERED_TAGS)
def attribute(tag: str, name: str) -> str | None:
    """Its value, or nothing if the tag gives it two."""
    values = {value for key, value in _ATTRIBUTE.findall(tag) if key == name}
    return "" if len(values) > 1 else next(iter(values), None)


@lru_cache(maxsize=_REMEMBERED_TAGS)
def is_standard(tag: str) -> bool:
    """Whether V3.2, V4 or V4.1 is meant to write it so."""
    return _STANDARD.fullmatch(tag) is not None
