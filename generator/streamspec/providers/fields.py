"""Reads a provider's JSON, in which any field may be null, missing, or empty in the wrong type."""

from typing import Any, TypeAlias

from streamspec.reply.errors import ProviderError

Json: TypeAlias = dict[str, Any]

INDEX_RANGE = 2**30
"""The writer keeps the indices from here up for itself."""


def text_at(parent: Json, key: str) -> str:
    value = parent.get(key)
    if type(value) is str:
        return value
    if value is None:
        return ""
    # Some gateways send a token that looks like a number as one.
    if type(value) in (int, float):
        return str(value)
    if value:
        raise _wrong_type(value, key, "text")
    return ""


def object_at(parent: Json, key: str) -> Json:
    value = parent.get(key)
    if type(value) is dict:
        return value
    if value:
        raise _wrong_type(value, key, "an object")
    return {}


def objects_at(parent: Json, key: str) -> list[Json]:
    value = parent.get(key)
    if type(value) is not list:
        if value:
            raise _wrong_type(value, key, "a list")
        return []
    for entry in value:
        if type(entry) is not dict:
            if entry:
                raise _wrong_type(entry, key, "a list of objects")
            return [entry for entry in value if type(entry) is dict]
    return value


def index_at(parent: Json, key: str = "index") -> int | None:
    value = parent.get(key)
    if type(value) is int:
        return value % INDEX_RANGE
    if value:
        raise _wrong_type(value, key, "a whole number")
    return None


def count_at(parent: Any, key: str) -> int | None:
    """A count or an offset. A reply is not worth failing for one that is not."""
    value = parent.get(key) if type(parent) is dict else None
    return value if type(value) is int and value >= 0 else None


def others(parent: Json, known: set[str]) -> Json:
    """The fields that are not known and say something."""
    if known.issuperset(parent):
        return {}
    return {key: value for key, value in parent.items() if value and key not in known}


def _wrong_type(value: Any, key: str, wanted: str) -> ProviderError:
    return ProviderError(f"the stream's field {key!r} should be {wanted}, not {value!r:.60}")
