"""Reads a call's argument text, while it grows and once it is whole."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any, Self

from msgspec import Struct

from streamspec import strict_json
from streamspec.strict_json import as_object

MAX_ARGUMENT_BYTES = 32 << 20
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


class ArgumentText:
    """The text while it grows. Every question costs only the text that is new to it."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.size = 0
        """In bytes of UTF-8."""
        self.head: str | None = ""
        """The `null_prefix` of the text."""
        self._pieces: list[str] = []
        self._scanned = 0
        self._nesting = _Nesting()
        self._is_object: bool | None = None

    def __str__(self) -> str:
        return "".join(self._pieces)

    def add(self, piece: str) -> None:
        self.size += len(piece) if piece.isascii() else utf8_size(piece)
        self._pieces.append(piece)
        if self.head is not None:
            self.head = null_prefix(self.head + piece)

    def is_object(self) -> bool:
        """Whether the text is a whole JSON object. It is parsed once, when its brackets balance."""
        new = "".join(self._pieces[self._scanned :])
        self._scanned = len(self._pieces)
        if self._is_object is None:
            if any(not closers for _, closers in self._nesting.cuts(new)):
                self._is_object = as_object(str(self)) is not None
        elif new.strip(" \t\r\n"):
            self._is_object = False
        return bool(self._is_object)


class _Nesting:
    """Follows the strings and brackets of JSON that may be cut off or wrong, piece by piece."""

    def __init__(self) -> None:
        self._closers = ""
        self._open_string = ""
        """The quote of a string that the last piece left open, and its dangling backslash."""

    def cuts(self, piece: str) -> Iterator[tuple[int, str]]:
        """Where each token of the piece ends, and the text that would close all that is open."""
        text, offset = self._open_string + piece, len(self._open_string)
        self._open_string = ""
        for token in _TOKEN.finditer(text):
            first, quote = text[token.start()], ""
            if first in _CLOSERS:
                # Past the greatest depth no prefix parses, so nothing is lost by forgetting.
                self._closers = _CLOSERS[first] + self._closers[: strict_json.MAX_DEPTH]
            elif first in "]}":
                self._closers = self._closers[1:]
            elif first == '"' and not token["quote"]:
                quote, self._open_string = '"', '"' + text[token.end() :]
            yield token.end() - offset, quote + self._closers


def utf8_size(text: str) -> int:
    return len(text.encode(errors="surrogatepass"))


def null_prefix(text: str) -> str | None:
    """If the stripped text is a prefix of `null`: that, with one space for any that followed it."""
    stripped = text.strip()
    if not "null".startswith(stripped):
        return None
    return f"{stripped} " if stripped and text[-1].isspace() else stripped


def _salvage(text: str) -> dict[str, Any]:
    """The longest prefix that is an object once all that it leaves open is closed.

    jiter's partial mode will not do: it refuses text that goes wrong before its end.
    """
    for end, closers in reversed(deque(_Nesting().cuts(text), maxlen=SALVAGE_ATTEMPTS)):
        if (salvaged := as_object(text[:end] + closers)) is not None:
            return salvaged
    return {}
