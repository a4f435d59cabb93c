"""JSON as its standard has it: no NaN, no lone surrogates, and bounded nesting."""

import json
from math import isfinite
from typing import Any

from streamspec.errors import StreamspecError

MAX_DEPTH = 128


class RepeatedKey(StreamspecError, ValueError):
    """Only the decoder `UNIQUE_KEYS` raises it."""


def _finite(number: str) -> float:
    value = float(number)
    if not isfinite(value):
        raise ValueError(f"{number:.40} is not a number that JSON allows")
    return value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise RepeatedKey("a key is given twice")
    return members


# The standard library's, since importing msgspec takes longer than all else before a first reply.
_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)
UNIQUE_KEYS = json.JSONDecoder(
    parse_float=_finite, parse_constant=_finite, object_pairs_hook=_unique
)


def loads(text: str, decoder: json.JSONDecoder = _DECODER) -> Any:
    """Parse one JSON value, or raise ValueError with the cause."""
    bare = text.strip(" \t\n\r")
    try:
        value, end = decoder.raw_decode(bare)
    except RecursionError:
        raise _too_deep() from None
    if end < len(bare):
        raise json.JSONDecodeError("Extra data", bare, end)
    if end > 2 * MAX_DEPTH:
        check_depth(text, value)
    # Encoding refuses a lone surrogate, whether it was escaped or not.
    if "\\ud" in text or "\\uD" in text:
        compact(value).encode()
    if not text.isascii():
        text.encode()
    return value


def as_object(text: str) -> dict[str, Any] | None:
    """The JSON object that the text is, if it is one."""
    try:
        value = loads(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def compact(value: Any) -> str:
    """The value as JSON, with no blanks and no needless escapes."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def check_depth(text: str, value: Any) -> None:
    """Of a value, and the JSON that it was read from."""
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    if any(isinstance(child, dict | list) for child in level):
        raise _too_deep()


def _too_deep() -> ValueError:
    return ValueError(f"JSON is nested more than {MAX_DEPTH} levels deep")
