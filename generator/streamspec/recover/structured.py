"""The calls that a provider has sent as calls, and which recovered ones repeat them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from streamspec import strict_json
from streamspec.providers.decoder import BlockWriter
from streamspec.reply.arguments import ToolFunction
from streamspec.text.events import Call

_PLACEHOLDERS = re.compile(r"(?:\s*null)+\s*")


class StructuredCall:
    def __init__(self, out: BlockWriter) -> None:
        self.out = out
        """Where its writes go."""
        self.id = self.name = self.announced = ""
        self.pieces: list[str] = []
        self.is_finished = self.is_abandoned = False

    def add(self, piece: str) -> str:
        """Take a piece, and give it back less the `null` with which some gateways open a call."""
        if not self.pieces:
            piece = _less_placeholders(piece)
        if piece:
            self.pieces.append(piece)
        return piece

    def drop(self) -> None:
        """Forget one that is held. Nobody has seen it, and a relay could not take it back."""
        self.out, self.is_abandoned = HeldWrites(), True

    def whole(self) -> Call | None:
        """The call, if it may run."""
        text = _less_placeholders("".join(self.pieces)) or self.announced
        if self.is_abandoned or not self.name or not (text or self.is_finished):
            return None
        function = ToolFunction.parse(self.name, text)
        is_sound = function.invalid_arguments is None
        return Call(self.name, function.arguments, self.id or None) if is_sound else None


class HeldWrites:
    """Stands in for the writer of a call that is held."""

    def __init__(self) -> None:
        self._writes: list[tuple[str, tuple[Any, ...], dict[str, Any]]] = []

    def __getattr__(self, name: str) -> Any:
        return lambda *given, **named: self._writes.append((name, given, named))

    def restate(self, index: int, text: str) -> None:
        """Nobody has seen the old text, and a relay could not take it back."""
        self._writes = [write for write in self._writes if write[0] != "push"]
        self.push(index, text)

    def replay(self, out: BlockWriter) -> None:
        for name, given, named in self._writes:
            getattr(out, name)(*given, **named)


class Twins:
    """Pairs each recovered call with at most one equal structured call."""

    def __init__(self, calls: list[StructuredCall]) -> None:
        self._calls = calls

    def of(self, spellings: Iterable[Call]) -> list[StructuredCall]:
        """Those not yet paired that equal one of these."""
        alike = (self._unpaired[_key(call)] for call in spellings if self._calls)
        return next(filter(None, alike), [])

    @cached_property
    def _unpaired(self) -> defaultdict[str, list[StructuredCall]]:
        unpaired = defaultdict(list)
        for structured in self._calls:
            if call := structured.whole():
                unpaired[_key(call)].append(structured)
        return unpaired


def _less_placeholders(text: str) -> str:
    return text[found.end() :] if (found := _PLACEHOLDERS.match(text)) else text


def _key(call: Call) -> str:
    values = {key: _plain_numbers(_as_read(value)) for key, value in call.arguments.items()}
    return json.dumps([call.name, values], sort_keys=True)


def _as_read(value: object) -> object:
    """A server may strip a raw value, and may type it otherwise than we do."""
    if not isinstance(value, str):
        return value
    try:
        return strict_json.loads(value)
    except ValueError:
        return value.strip()


def _plain_numbers(value: object) -> object:
    """One of the two statements may write 1 as 1.0."""
    if isinstance(value, dict):
        return {key: _plain_numbers(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_plain_numbers(entry) for entry in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
