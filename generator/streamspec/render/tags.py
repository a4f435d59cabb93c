"""The data that the strict scanners ask for: attributes and other parts of a tag."""

import re

_ATTRIBUTE = re.compile(r'(?<=[ \t\n\f\r"])([^ \t\n\f\r"=]+)="([^"]*)"')
_ELEMENT = re.compile(r"(?<=SML｜)\w*", re.ASCII)


def _attribute(tag: str, wanted: str) -> str | None:
    return next((value for key, value in _ATTRIBUTE.findall(tag) if key == wanted), None)


class Tags:
    """The host of `dsml_strict` and `dsml_block`, whose specs describe each method."""

    def has_name(self, tag: str) -> bool:
        return _attribute(tag, "name") is not None

    def name_of(self, tag: str) -> str:
        return _attribute(tag, "name") or ""

    def says_string(self, tag: str) -> bool:
        return _attribute(tag, "string") == "true"

    def element_of(self, tag: str) -> str:
        found = _ELEMENT.search(tag)
        return found[0] if found else ""

    def excerpt(self, tag: str) -> str:
        return tag[:80]

    def same(self, one: str, other: str) -> bool:
        return one == other

    def is_short(self, text: str) -> bool:
        return len(text.encode()) <= 64

    def holds_think_close(self, raw: str) -> bool:
        return "</think>" in raw

    def after_wrapper(self, quote: str) -> str:
        return quote.partition(">")[2]
