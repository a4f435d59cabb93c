"""The public drivers, and what they ask of a decoder."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypedDict, TypeVar, Unpack

from streamspec.reply.call_ids import random_id
from streamspec.reply.content import AnyContent, ToolCall
from streamspec.reply.drafts import Draft
from streamspec.reply.driving import BaseDriver
from streamspec.reply.errors import ProviderError
from streamspec.reply.events import End, Event, ReplyEvent, Unknown
from streamspec.reply.flow import Flow
from streamspec.reply.ledger import Ledger
from streamspec.reply.out import FreeLedger, FreeOut, Out
from streamspec.reply.response import FreeReply, Reply, Usage

FrameT = TypeVar("FrameT")
Frame_contra = TypeVar("Frame_contra", contravariant=True)
EventT = TypeVar("EventT")
EndT = TypeVar("EndT")


class Decoder(Protocol[Frame_contra]):
    """Turns one wire's frames into calls on `Out`.

    It may also have `eof(out) -> Flow`, which is called if the frames run out first. Unless that
    ends the reply, the reply is `Truncated`.
    """

    def decode(self, frame: Frame_contra, out: Out, /) -> Flow: ...


class FreeDecoder(Protocol[Frame_contra, EventT, EndT]):
    """A `Decoder` for an operation with events of its own."""

    def decode(self, frame: Frame_contra, out: FreeOut[EventT, EndT], /) -> Flow: ...


class Reassembler(Protocol):
    """Rebuilds the provider's own document from the frames of one reply."""

    def absorb(self, frame: Any, /) -> None: ...

    def finish(self) -> Any:
        """The document so far. It is also asked of a cut stream, and may be asked again."""


class Options(TypedDict, total=False):
    provider: str | None
    requested_model: str | None
    body: Any
    """The whole JSON body, if the transport has one. It outranks the reassembler's."""
    reassembler: Reassembler | None
    states_finish_reasons: bool
    """True by default: an end with no reason, or with a call still open, sets `reply.error`."""
    has_id_slot: bool
    """Replay can put an id into this wire's items, so a call that had none keeps its native."""
    issue_id: Callable[[], str]
    """Makes the id of a call that has none of its own. By default, a random UUID."""


class Driver(BaseDriver[FrameT, ReplyEvent, Reply]):
    """Decodes one completion: frames in, events and then a `Reply` out."""

    def __init__(self, decoder: Decoder[FrameT], **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"Driver has no option {min(unknown)!r}")
        self._options = options
        self._reassembler = options.get("reassembler")
        self._ledger = Ledger(
            options.get("issue_id", random_id),
            options.get("has_id_slot", False),
            options.get("states_finish_reasons", True),
        )
        super().__init__(decoder, Out, self._ledger, self._ledger.log)
        if self._reassembler is not None:
            self._observe = self._reassembler.absorb

    def partial(self) -> Reply:
        """The reply as far as the events taken show it. Nothing in it can be replayed."""
        failure = self._reply.failure
        return self._reply_with(
            self._ledger.partial_choice(self._taken),
            error=None if failure is None else str(failure) or type(failure).__name__,
            aborted=failure is None and (self.wants_frames or self._taken < len(self._log)),
        )

    def _annotate(self, error: ProviderError) -> None:
        error.partial = self.partial()

    def _events(self, start: int, stop: int) -> list[ReplyEvent]:
        return [
            End(entry.part, entry.completed()) if isinstance(entry, Draft) else entry
            for entry in self._ledger.log[start:stop]
        ]

    def _response(self) -> Reply:
        ledger = self._ledger
        return self._reply_with(ledger.choice.blocks(), ledger.finish.error, aborted=False)

    def _reply_with(self, choice: list[AnyContent], error: str | None, aborted: bool) -> Reply:
        finish, raw = self._ledger.finish, self._options.get("body")
        if raw is None and self._reassembler is not None:
            raw = self._reassembler.finish()
        has_call = any(isinstance(block, ToolCall) for block in choice)
        return Reply(
            choice=choice,
            usage=finish.usage or Usage(),
            finish_reason="tool_calls" if finish.reason == "stop" and has_call else finish.reason,
            provider_finish_reason=finish.provider_reason,
            provider=self._options.get("provider"),
            requested_model=self._options.get("requested_model"),
            model=finish.model or None,
            response_id=finish.response_id or None,
            error=error,
            aborted=aborted,
            raw=raw,
        )


def drive(decoder: Decoder[FrameT], frames: Iterable[FrameT], **options: Unpack[Options]) -> Reply:
    """Decode a whole completion. Raises `Truncated` if the frames stop before its end."""
    return Driver(decoder, **options).run(frames)


class FreeDriver(BaseDriver[FrameT, Event[EventT] | Unknown, FreeReply[EventT, EndT]]):
    """Decodes one reply of an operation with events of its own, such as embeddings."""

    def __init__(self, decoder: FreeDecoder[FrameT, EventT, EndT], *, body: Any = None) -> None:
        self._body = body
        self._ledger = FreeLedger[EventT, EndT]()
        super().__init__(decoder, FreeOut, self._ledger, self._ledger.log)

    def _events(self, start: int, stop: int) -> list[Event[EventT] | Unknown]:
        return self._ledger.log[start:stop]

    def _response(self) -> FreeReply[EventT, EndT]:
        events = [entry.value for entry in self._ledger.log if isinstance(entry, Event)]
        raw = self._ledger.raw if self._body is None else self._body
        return FreeReply(events, self._ledger.end, raw)
