"""Reads the attributes of a tag that a scanner has matched."""

import re

_STRICT = re.compile(r'(?<=[ \t\n\f\r"])([^ \t\n\f\r"=]+)="([^"]*)"')
_TOLERANT = re.compile(r'(?<![^\s="“”])([^\s=]++)\s*=\s*["“”]([^"“”]*)["“”]')


def attribute(tag: str, name: str, *, strict: bool = False) -> str | None:
    """Its value, if the tag has it.

    The strict format takes only `name="value"`, and the first of two values. The others allow
    curly quotes and blanks round the `=`, and read two different values as an empty one.
    """
    values = [
        value for key, value in (_STRICT if strict else _TOLERANT).findall(tag) if key == name
    ]
    if not values:
        return None
    return values[0] if strict or len(set(values)) == 1 else ""
