"""JSON as its standard has it: no NaN, no lone surrogates, and bounded nesting."""

import json
from typing import Any

MAX_DEPTH = 128


def loads(text: str) -> Any:
    """Parse one JSON value, or raise ValueError with the cause."""
    import msgspec  # Here, since it would take a third of the time to import a parser.

    try:
        value = msgspec.json.decode(text)
    except RecursionError:
        raise _too_deep() from None
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from None
    if text.count("[") + text.count("{") > MAX_DEPTH:
        _check_depth(value)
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


def _check_depth(value: Any) -> None:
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
