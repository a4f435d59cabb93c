"""Reply events as wire events for a proxy's client, and as `StreamEvent`s for the turn fold."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable
from itertools import chain
from typing import Generic, TypeVar

from streamspec.providers.failures import ReportedError
from streamspec.providers.history import argument_text
from streamspec.reply.content import Content
from streamspec.reply.errors import ProviderError
from streamspec.reply.events import ReplyEvent
from streamspec.reply.response import Reply
from streamspec.turn import events as turn
from streamspec.wire import events as wire
from streamspec.wire.errors import WireError, WireErrorKind
from streamspec.wire.messages import Usage

EventT = TypeVar("EventT")


class Conversion(ABC, Generic[EventT]):
    def opening(self) -> list[EventT]:
        return []

    @abstractmethod
    def convert(self, event: ReplyEvent) -> list[EventT]: ...

    def convert_all(self, events: list[ReplyEvent]) -> Iterable[EventT]:
        return chain.from_iterable(map(self.convert, events))

    @abstractmethod
    def ending(self, reply: Reply) -> list[EventT]: ...

    @abstractmethod
    def failure(self, error: ProviderError) -> list[EventT]: ...


class Unconverted(Conversion[ReplyEvent]):
    def convert(self, event: ReplyEvent) -> list[ReplyEvent]:
        return [event]

    def convert_all(self, events: list[ReplyEvent]) -> Iterable[ReplyEvent]:
        return events

    def ending(self, reply: Reply) -> list[ReplyEvent]:
        return []

    def failure(self, error: ProviderError) -> list[ReplyEvent]:
        raise error


class ToWire(Conversion[wire.WireStreamEvent]):
    def __init__(self, model: str, provider: str) -> None:
        self._model = model
        self._provider = provider
        self._calls = _EndedCalls()

    def opening(self) -> list[wire.WireStreamEvent]:
        return [wire.WireStreamEvent.message_start(self._model, self._provider)]

    def convert(self, event: ReplyEvent) -> list[wire.WireStreamEvent]:
        if isinstance(event, ReplyEvent.Text):
            return [wire.TextDelta(event.text)]
        events: list[wire.WireStreamEvent] = []
        for call in self._calls.after(event):
            events.append(wire.ToolCallStart(call.id, call.name))
            events.append(wire.ToolCallEnd(call.id, call.name, call.arguments))
        return events

    def ending(self, reply: Reply) -> list[wire.WireStreamEvent]:
        used = Usage(reply.usage.input_tokens, reply.usage.output_tokens, reply.usage.total_tokens)
        events: list[wire.WireStreamEvent] = [] if used == Usage() else [wire.Usage(used)]
        if reply.error:
            return events + self.failure(ProviderError(reply.error))
        return [*events, wire.MessageStop(reply.finish_reason)]

    def failure(self, error: ProviderError) -> list[wire.WireStreamEvent]:
        kind = error.kind if isinstance(error, ReportedError) else WireErrorKind.STREAM
        return [wire.Error(WireError(kind, error.message, self._provider, kind.retryable))]


class ToTurn(Conversion[turn.StreamEvent]):
    def __init__(self) -> None:
        self._calls = _EndedCalls()

    def convert(self, event: ReplyEvent) -> list[turn.StreamEvent]:
        match event:
            case ReplyEvent.Text():
                return [turn.Delta(event.text)]
            case ReplyEvent.Reasoning():
                return [turn.Reasoning(event.text)]
            case ReplyEvent.End(content=Content.Reasoning(native={"thinking": text} as native)):
                return [turn.ThinkingBlock(text, native.get("signature") or "")]
        events: list[turn.StreamEvent] = []
        for call in self._calls.after(event):
            events += [turn.ToolCallStart(call.id, call.name), turn.ToolCallDone(call)]
        return events

    def ending(self, reply: Reply) -> list[turn.StreamEvent]:
        usage = reply.usage
        counts = usage.input_tokens, usage.output_tokens, usage.cached_input_tokens
        events: list[turn.StreamEvent] = []
        if counts != (None, None, None):
            events.append(turn.Usage(turn.TokenUsage(*(count or 0 for count in counts))))
        if reply.error:
            events.append(turn.Warning(reply.error))
        return [*events, turn.Done(truncated=reply.finish_reason == "length")]

    def failure(self, error: ProviderError) -> list[turn.StreamEvent]:
        return [turn.Error(error.message)]


class _EndedCalls:
    """Gives out each call at its end, when its id is known, but never before an earlier call."""

    def __init__(self) -> None:
        self._started: deque[int] = deque()
        self._ended: dict[int, turn.ToolCall] = {}

    def after(self, event: ReplyEvent) -> list[turn.ToolCall]:
        match event:
            case ReplyEvent.Start(part, "tool_call"):
                self._started.append(part)
            case ReplyEvent.End(part, Content.ToolCall() as call):
                # The salvaged object would make a cut call look whole.
                cut = call.invalid_arguments
                text = argument_text(call) if cut is None else cut
                self._ended[part] = turn.ToolCall(call.id, call.name, text)
        ready = []
        while self._started and self._started[0] in self._ended:
            ready.append(self._ended.pop(self._started.popleft()))
        return ready
