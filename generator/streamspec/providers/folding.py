"""Builds JSON from deltas in linear time: text that grows is a `StringIO` until it is `settled`."""

from collections.abc import Set
from io import StringIO
from typing import Any

import msgspec

from streamspec.providers.fields import Json, text_at

_GROWING_DETAILS = {"text", "summary"}


def append(target: Json, key: str, text: str) -> None:
    held = target.get(key)
    if type(held) is not StringIO:
        before, held = held, StringIO()
        held.write(before if type(before) is str else "")
        target[key] = held
    held.write(text)


def fold(target: Json, delta: Json, growing: Set[str] = frozenset()) -> None:
    """Texts and lists under a `growing` key are extended, and objects are folded in turn.

    Of any other value the last one stated wins, but null and empty text erase nothing.
    """
    for key, value in delta.items():
        kind = type(value)
        if kind is dict:
            if type(target.get(key)) is not dict:
                target[key] = {}
            fold(target[key], value, growing)
        elif kind is str and key in growing:
            append(target, key, value)
        elif kind is list and key in growing:
            if type(target.get(key)) is not list:
                target[key] = []
            target[key] += value
        elif (value is not None and value != "") or key not in target:
            target[key] = value


def settled(value: Any) -> Any:
    """A copy that is plain JSON data."""
    return msgspec.to_builtins(value, enc_hook=StringIO.getvalue)


def fold_details(details: list[Json], entries: list[Json]) -> None:
    """Add to a chat message's `reasoning_details`, whose texts come in pieces."""
    for entry in entries:
        last, kind = details[-1] if details else {}, text_at(entry, "type")
        continues = (
            kind in ("reasoning.text", "reasoning.summary")
            and kind == last.get("type")
            and entry.get("index") == last.get("index")
            and not last.get("signature")
        )
        if not continues:
            details.append({})
        fold(details[-1], entry, _GROWING_DETAILS)
