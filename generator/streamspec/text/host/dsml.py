"""Reads the inside of a DSML tag that the scanner has matched."""

import re
from functools import lru_cache

from streamspec.text.attributes import attribute
from streamspec.text.host.parameters import ParametersHost

# A model calls the same few tools all day.
_REMEMBERED_TAGS = 512
_STANDARD = (
    r"</?｜(?:DS|GC)ML｜(?:(?:tool_|function_| )calls| ?invoke| ?parameter)"
    r'(?: (?:name|string)="[^"]*")*(?: ?/)?>'
)
_MARKER = r"[ ｜|‖]*[A-Z]+[ ｜|‖]*[｜|‖]"


class DsmlHost(ParametersHost):
    __slots__ = ()

    def inspect(self, tag: str) -> None:
        if not _is_standard(tag):
            self.repair("nonstandard_tag")

    def has_name(self, tag: str) -> bool:
        return attribute(tag, "name") is not None

    def name_of(self, tag: str) -> str:
        name = attribute(tag, "name") or ""
        return "" if name.isspace() else name

    def markers_differ(self, tag: str, other: str) -> bool:
        return re.findall(_MARKER, tag)[:1] != re.findall(_MARKER, other)[:1]

    def is_undeclared(self, tool: str, tag: str) -> bool:
        return self._schemas.lacks(tool, self.name_of(tag))


@lru_cache(maxsize=_REMEMBERED_TAGS)
def _is_standard(tag: str) -> bool:
    """Whether some model is meant to write it so."""
    return re.fullmatch(_STANDARD, tag) is not None
