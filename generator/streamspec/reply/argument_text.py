"""A call's argument text while it grows. Every question costs only the text that is new to it."""

import re

from streamspec.reply.arguments import as_object

MAX_ARGUMENT_BYTES = 32 << 20

_STRUCTURE = re.compile(r'\\.?|["{}[\]]', re.DOTALL)


def utf8_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))


def null_prefix(text: str) -> str | None:
    """If the stripped text is a prefix of `null`: that, with one space for any that followed it."""
    stripped = text.strip()
    if not "null".startswith(stripped):
        return None
    return f"{stripped} " if stripped and text[-1].isspace() else stripped


class ArgumentText:
    def __init__(self) -> None:
        self.size = 0
        """In bytes of UTF-8."""
        self.head: str | None = ""
        """The `null_prefix` of the text."""
        self._pieces: list[str] = []
        self._scanned = 0
        self._depth = 0
        self._in_string = False
        self._backslash = ""
        self._is_object: bool | None = None

    def __str__(self) -> str:
        return "".join(self._pieces)

    def add(self, piece: str) -> None:
        self.size += utf8_size(piece)
        self._pieces.append(piece)
        if self.head is not None:
            self.head = null_prefix(self.head + piece)

    def is_object(self) -> bool:
        """Whether the text is a whole JSON object. It is parsed once, when its brackets balance."""
        new = "".join(self._pieces[self._scanned :])
        self._scanned = len(self._pieces)
        if self._is_object is None:
            if self._balances(new):
                self._is_object = as_object(str(self)) is not None
        elif new.strip(" \t\r\n"):
            self._is_object = False
        return bool(self._is_object)

    def _balances(self, new: str) -> bool:
        marks = _STRUCTURE.findall(self._backslash + new)
        self._backslash = "\\" if marks[-1:] == ["\\"] else ""
        for mark in marks:
            if mark == '"':
                self._in_string = not self._in_string
            elif not self._in_string and mark in "{[]}":
                self._depth += 1 if mark in "{[" else -1
                if self._depth <= 0:
                    return True
        return False
