"""Builds a call's arguments while their JSON text arrives, reading each character once.

A parser of partial JSON would start again at each fragment, which is quadratic in a long file.
"""

import json
import re
from typing import Any

from streamspec import strict_json

_HEX = "[0-9a-fA-F]"
_STRING_PART = re.compile(
    rf"""(?:
        [^"\\\x00-\x1f]++
      | \\ ["\\/bfnrt]
      | \\u (?! [dD][89a-fA-F] ) {_HEX}{{4}}
      | \\u [dD][89abAB]{_HEX}{{2}} \\u [dD][c-fC-F]{_HEX}{{2}}
    )*  # Not possessive: before Python 3.11.5, that keeps the start of a failed alternative.
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(r"[ \t\r\n]*+(?:(?P<word>[A-Za-z0-9.+-]++)|(?P<sign>.))?", re.DOTALL)
_MAX_HELD = 400
"""Only an escape, a number or a literal is ever held, and no useful one is longer."""

# The tokens that may come next, where `k` is the quote of a key and `w` is a word.
_VALUE, _KEY, _NOTHING = '{["w', "k", ""


class LiveArguments:
    """The arguments of one call so far, for a display. Never run a tool on them.

    A string grows as it arrives; a number or a literal appears once it is whole. Nothing is taken
    back: at text that is not JSON, or at a key given twice, the arguments stop changing.
    """

    def __init__(self) -> None:
        self.value: dict[str, Any] = {}
        """One dict, which each `push` changes in place."""
        self._open: list[Any] = []
        """The dicts and lists that await their closers, outermost first."""
        self._expected = "{"
        self._string: tuple[Any, Any] | None = None
        """What holds the open string, and where."""
        self._key = [""]
        """The latest key. It is in a list so that it can grow as a value does."""
        self._held = ""

    def push(self, fragment: str) -> dict[str, Any]:
        """Read more of the JSON text, cut anywhere, and return `value`."""
        text, at = self._held + fragment, 0
        while self._expected and at < len(text):
            end = self._read_string(text, at) if self._string else self._read_token(text, at)
            if end == at:
                break
            at = end
        if len(text) - at > _MAX_HELD:
            self._expected = _NOTHING
        self._held = text[at:] if self._expected else ""
        return self.value

    def _read_string(self, text: str, at: int) -> int:
        assert self._string
        holder, place = self._string
        found = _STRING_PART.match(text, at)
        assert found
        more = json.loads(f'"{found[0]}"') if "\\" in found[0] else found[0]
        # CPython extends a string in place if one local variable is all that refers to it.
        grown, holder[place] = holder[place], None
        grown += more
        holder[place] = grown
        if not text.startswith('"', found.end()):
            return found.end()
        self._string = None
        return found.end() + 1

    def _read_token(self, text: str, at: int) -> int:
        found = _TOKEN.match(text, at)
        assert found
        word, sign = found["word"], found["sign"]
        if word and found.end() == len(text):
            return found.start("word")
        try:
            if word or sign:
                self._take("w" if word else sign, word)
        except ValueError:
            self._expected = _NOTHING
        return found.end()

    def _take(self, token: str, word: str) -> None:
        if token == '"' and _KEY in self._expected:
            self._key[0] = ""
            self._string, self._expected = (self._key, 0), ":"
        elif token not in self._expected or len(word or "") > _MAX_HELD:
            raise ValueError(token)
        elif token == ":":
            self._expected = _VALUE
        elif token == ",":
            self._expected = _KEY if isinstance(self._open[-1], dict) else _VALUE
        elif token in "{[":
            self._begin({} if token == "{" else [])
        elif token in "}]":
            self._open.pop()
            self._end_value()
        elif token == '"':
            self._string = self._put("")
        else:
            self._put(strict_json.loads(word))

    def _begin(self, container: Any) -> None:
        if len(self._open) == strict_json.MAX_DEPTH:
            raise ValueError("too deep")
        if self._open:
            self._put(container)
        self._open.append(container if self._open else self.value)
        self._expected = _KEY + "}" if isinstance(container, dict) else _VALUE + "]"

    def _put(self, value: Any) -> tuple[Any, Any]:
        holder = self._open[-1]
        self._end_value()
        if isinstance(holder, list):
            holder.append(value)
            return holder, -1
        if self._key[0] in holder:
            raise ValueError("a repeated key")
        holder[self._key[0]] = value
        return holder, self._key[0]

    def _end_value(self) -> None:
        if not self._open:
            self._expected = _NOTHING
        else:
            self._expected = ",}" if isinstance(self._open[-1], dict) else ",]"
