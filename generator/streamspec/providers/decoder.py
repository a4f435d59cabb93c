"""What the four decoders share.

A decoder reads a frame into inputs of its wire's machine, and writes the machine's outputs through
`Out`. It decides nothing about order or ending; beside the machine it keeps only data.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Set
from typing import Any, ClassVar

from streamspec.providers.fields import Json, count_at, others
from streamspec.providers.folding import fold
from streamspec.providers.frames import DONE
from streamspec.reply.flow import Flow
from streamspec.reply.out import Out
from streamspec.reply.response import Finish, Usage


class WireDecoder(ABC):
    REASONS: ClassVar[Mapping[str, str]]
    """The provider's finish reasons that have a portable name."""
    COUNTS: ClassVar[Mapping[str, str]]
    """For each field of `Usage`, its dotted path in the provider's usage object."""

    def __init__(self) -> None:
        self._response_id = ""
        self._model = ""
        self._usage: Json = {}

    def decode(self, frame: Any, out: Out) -> Flow:
        if type(frame) is dict:
            return self._event(frame, out)
        if frame == DONE:
            return self._done(out)
        out.unknown(frame)
        return Flow.More

    @abstractmethod
    def eof(self, out: Out) -> Flow: ...

    @abstractmethod
    def _event(self, event: Json, out: Out) -> Flow: ...

    def _done(self, out: Out) -> Flow:
        """Gateways add `[DONE]` to every wire, even to a stream that was cut."""
        return self.eof(out)

    def _note(self, response_id: str, model: str, usage: Json) -> None:
        self._response_id = response_id or self._response_id
        self._model = model or self._model
        if usage:
            fold(self._usage, usage)

    def _finish(self, reason: str, cause: str = "", error: str | None = None) -> Finish:
        """`cause` says more than `reason`, on a wire that has both."""
        counts = {
            name: count_at(self._usage, *path.split(".")) for name, path in self.COUNTS.items()
        }
        return Finish(
            usage=Usage(**counts),
            reason=self._portable(cause or reason) or None,
            provider_reason=reason or None,
            response_id=self._response_id,
            model=self._model,
            error=error,
        )

    def _portable(self, reason: str) -> str:
        return self.REASONS.get(reason, reason)


def pass_on_others(fields: Json, known: Set[str], out: Out) -> None:
    if unknown := others(fields, known):
        out.unknown(unknown)


def replacing(item: Json) -> Callable[[Any], Json]:
    """The edit that swaps in this item."""
    return lambda _: item
