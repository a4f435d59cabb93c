"""The data by which a call or a thought that a server sends twice is known for a repeat."""

import json
from collections import Counter
from hashlib import blake2b
from typing import Literal

from streamspec.text.events import Call


class CallLedger:
    """The host of `spec/providers/recovered_calls.yaml`."""

    def __init__(self) -> None:
        self.native_names: set[str] = set()
        self.markup_names: set[str] = set()
        self.deferred: list[Call] = []
        self._surplus = Counter[tuple[str, bytes]]()
        """For each call, how many times more it has come as markup than natively."""

    def called_natively(self, name: str) -> bool:
        return name in self.native_names

    def called_in_markup(self, name: str) -> bool:
        return name in self.markup_names

    def repeats_native(self, call: Call) -> bool:
        return self._surplus[_key(call)] < 0

    def repeats_markup(self, call: Call) -> bool:
        return self._surplus[_key(call)] > 0

    def defer(self, call: Call) -> None:
        self.deferred.append(call)

    def note_markup(self, call: Call) -> None:
        self.markup_names.add(call.name)
        self._surplus[_key(call)] += 1

    def note_native(self, call: Call) -> None:
        self._surplus[_key(call)] -= 1


def _key(call: Call) -> tuple[str, bytes]:
    """A digest, so that a call's arguments are not kept for the length of the stream."""
    text = json.dumps(_plain_numbers(call.arguments), sort_keys=True)
    return call.name, blake2b(text.encode()).digest()


def _plain_numbers(value: object) -> object:
    """One of the two statements may write 1 as 1.0."""
    if isinstance(value, dict):
        return {key: _plain_numbers(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_plain_numbers(entry) for entry in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Lead:
    """The host of `spec/providers/mirrored_reasoning.yaml`: what only one source has said."""

    def __init__(self) -> None:
        self._letters = bytearray()
        """Less white space. Taking from the front of a bytearray costs nothing."""

    def compare(self, words: str) -> Literal["within", "beyond", "differs"]:
        letters = _letters(words)
        if self._letters.startswith(letters):
            return "within"
        return "beyond" if letters.startswith(self._letters) else "differs"

    def extend_lead(self, words: str) -> None:
        self._letters += _letters(words)

    def catch_up(self, words: str) -> None:
        del self._letters[: len(_letters(words))]

    def overtake(self, words: str) -> str:
        ends = [0, *(at + 1 for at, letter in enumerate(words) if not letter.isspace())]
        news = words[ends[len(self._letters.decode(errors="surrogatepass"))] :]
        self._letters = bytearray(_letters(news))
        return news


def _letters(words: str) -> bytes:
    return "".join(words.split()).encode(errors="surrogatepass")
