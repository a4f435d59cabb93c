"""Items: the provider's own JSON for a block."""

from typing import Any

import msgspec

from streamspec.reply.errors import ProviderError


def copied(value: Any) -> Any:
    """A deep copy of JSON data."""
    try:
        return msgspec.to_builtins(value)
    except RecursionError:
        raise ProviderError("the provider's JSON is nested too deeply") from None


def merge(item: Any, delta: dict[str, Any]) -> dict[str, Any]:
    """Apply a delta to an item, in place if that is an object, and return the result.

    A string is appended to a string and an array to an array. Any other value replaces what was
    there. The delta's `type` names the delta, so it is left out.
    """
    merged: dict[str, Any] = item if isinstance(item, dict) else {}
    for key, value in copied(delta).items():
        if key == "type":
            continue
        old: Any = merged.get(key)
        if type(old) is type(value) and isinstance(value, str | list):
            merged[key] = None  # CPython grows a string in place if nothing else refers to it.
            old += value
            value = old
        merged[key] = value
    return merged
