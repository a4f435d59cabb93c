"""The response that Gemini sends when it does not stream."""

from collections import defaultdict

from streamspec.providers.fields import Json, others, text_at
from streamspec.providers.folding import append, fold, settled

_GROWING = {"citations", "citationSources"}


class Document:
    def __init__(self) -> None:
        self.head: Json = {}
        self.candidates: defaultdict[int, Candidate] = defaultdict(Candidate)

    def build(self) -> Json:
        candidates = [candidate.build() for _, candidate in sorted(self.candidates.items())]
        document: Json = settled(self.head | {"candidates": candidates})
        return document


class Candidate:
    def __init__(self) -> None:
        self._fields: Json = {}
        self._parts: list[Json] = []

    def add_fields(self, candidate: Json) -> None:
        """All but the content, whose parts come one by one."""
        fold(self._fields, candidate | {"content": None}, _GROWING)

    def add_part(self, part: Json) -> None:
        """Unsigned text joins the text of its kind before it."""
        parts = self._parts
        if not _is_unsigned_text(part):
            parts.append(part)
        elif text := text_at(part, "text"):
            if not (parts and _is_unsigned_text(parts[-1]) and _alike(parts[-1], part)):
                parts.append(part | {"text": ""})
            append(parts[-1], "text", text)

    def build(self) -> Json:
        return self._fields | {"content": {"role": "model", "parts": self._parts}}


def _is_unsigned_text(part: Json) -> bool:
    return not others(part, {"text", "thought"})


def _alike(one: Json, other: Json) -> bool:
    return bool(one.get("thought")) == bool(other.get("thought"))
