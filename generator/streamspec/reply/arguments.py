"""Reads a call's finished argument text. Whatever it holds, the result is an object."""

import json
import re
from collections import deque
from contextlib import suppress
from typing import Any, Self

from msgspec import Struct

from streamspec import strict_json

SALVAGE_ATTEMPTS = 256

_TOKEN = re.compile(
    r"""
      " (?: [^"\\]++ | \\. )*+ (?P<quote> " )?
    | [A-Za-z0-9.+-]++
    | [][{}]
    """,
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"{": "}", "[": "]"}


class ToolFunction(Struct, frozen=True):
    """A tool's name and arguments.

    `invalid_arguments` is `None` if the model's text was sound. Otherwise it is that text, and
    `arguments` is only what could be salvaged from it.
    """

    name: str
    arguments: dict[str, Any]
    invalid_arguments: str | None = None

    @classmethod
    def parse(cls, name: str, text: str) -> Self:
        """Read argument text. It never fails."""
        if not text.strip():
            return cls(name, {})
        try:
            value = strict_json.loads(text)
        except ValueError:
            return cls(name, _salvage(text), text)
        if value is None:
            return cls(name, {})
        arguments = as_object(value) if isinstance(value, str) else value
        return cls(name, arguments) if isinstance(arguments, dict) else cls(name, {}, text)


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def as_object(text: str) -> dict[str, Any] | None:
    """The JSON object that the text is, if it is one."""
    with suppress(ValueError):
        if isinstance(value := strict_json.loads(text), dict):
            return value
    return None


def _salvage(text: str) -> dict[str, Any]:
    """The longest prefix that is an object once all that it leaves open is closed.

    jiter's partial mode will not do: it refuses text that goes wrong before its end.
    """
    cuts = deque[tuple[int, str]](maxlen=SALVAGE_ATTEMPTS)
    closers = ""
    for token in _TOKEN.finditer(text):
        first = text[token.start()]
        if first in _CLOSERS:
            # Past the greatest depth no prefix parses, so nothing is lost by forgetting.
            closers = _CLOSERS[first] + closers[: strict_json.MAX_DEPTH]
        elif first in "]}":
            closers = closers[1:]
        is_open_string = first == '"' and not token["quote"]
        cuts.append((token.end(), '"' + closers if is_open_string else closers))
    for end, ending in reversed(cuts):
        if (salvaged := as_object(text[:end] + ending)) is not None:
            return salvaged
    return {}
