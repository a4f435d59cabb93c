"""The client's half of the wire. `spec/accumulator/` decides; this module translates."""

import copy
from collections.abc import AsyncIterable
from typing import Self

from streamspec.variants import not_a_variant
from streamspec.wire import events
from streamspec.wire.errors import WireError, WireErrorKind
from streamspec.wire.events import WireStreamEvent
from streamspec.wire.ledger import Ledger
from streamspec.wire.messages import Response, Usage
from streamspec_machines import accumulator


class StreamAccumulator:
    """Rebuilds one `Response` from a stream of `WireStreamEvent`s, tool calls included."""

    def __init__(self) -> None:
        self._ledger = Ledger()
        self._machine = accumulator.Accumulator(self._ledger)

    @classmethod
    def new(cls) -> Self:
        """An empty accumulator, as the constructor gives."""
        return cls()

    default = new

    @classmethod
    async def accumulate(cls, stream: AsyncIterable[WireStreamEvent]) -> Response:
        """Push each event into a new accumulator, then `finish`. Reading stops at an error."""
        whole = cls()
        async for event in stream:
            whole.push(event)
        return whole.finish()

    def push(self, event: WireStreamEvent) -> None:
        """Absorb one event. An error event raises its error; other faults wait for `finish`."""
        for output in self._send(event):
            raise _error_of(output)

    def finish(self) -> Response:
        """The response, or a `WireError` for a stream that failed, was cut or broke the protocol.

        This changes nothing and may be repeated.
        """
        [verdict] = self._machine.finish()
        if not isinstance(verdict, accumulator.Assembled):
            raise _error_of(verdict)
        messages = self._ledger.messages(verdict.text)
        return Response(messages, verdict.usage, verdict.model, verdict.provider, verdict.reason)

    def protocol_version(self) -> int | None:
        """The version that the sender advertised, once the stream has started."""
        return self._machine.version

    def text(self) -> str:
        """The assistant's text so far."""
        return self._machine.answer

    def usage(self) -> Usage | None:
        """The latest token counts, if any have come."""
        usage: Usage | None = self._machine.latest_usage
        return usage

    def is_complete(self) -> bool:
        """Whether a terminal event has come. If the events run out first, the stream was cut."""
        return self._machine.complete

    def clone(self) -> Self:
        """An independent copy, with the open calls and any remembered error."""
        return copy.deepcopy(self)

    def clone_from(self, source: "StreamAccumulator") -> None:
        """Become an independent copy of `source`."""
        twin = source.clone()
        self._ledger, self._machine = twin._ledger, twin._machine

    def __copy__(self) -> Self:
        return self.clone()

    def __repr__(self) -> str:
        machine = self._machine
        return (
            f"{type(self).__name__}(state={machine.state!r}, protocol_version={machine.version}, "
            f"model={machine.model_name!r}, provider={machine.provider_name!r}, "
            f"text={machine.answer!r}, {self._ledger!r}, usage={machine.latest_usage!r}, "
            f"finish_reason={machine.finish_reason!r}, violation={machine.violation or None!r}, "
            f"error={machine.failure!r})"
        )

    def _send(self, event: WireStreamEvent) -> list[accumulator.Output]:
        machine, key_of = self._machine, self._ledger.key_of
        match event:
            case events.TextDelta():
                return machine.text_delta(event.text)
            case events.ToolCallDelta():
                return machine.tool_call_delta(key_of(event.id), event.id, event.arguments)
            case events.ToolCallStart():
                return machine.tool_call_start(key_of(event.id), event.id, event.name)
            case events.ToolCallEnd(id, name, arguments):
                return machine.tool_call_end(key_of(id), id, name, arguments)
            case events.ToolResult():
                return machine.tool_result(event.id, event.result)
            case events.Usage():
                return machine.usage(event.usage)
            case events.MessageStart():
                return machine.message_start(event.protocol_version, event.model, event.provider)
            case events.MessageStop():
                return machine.message_stop(event.finish_reason)
            case events.TurnComplete(turn):
                answer = turn.assistant_message
                return machine.turn_complete(answer.text(), bool(answer.tool_calls), turn)
            case events.Error():
                return machine.error(event.error)
        raise not_a_variant(WireStreamEvent, event)


def _error_of(output: accumulator.Output) -> WireError:
    match output:
        case accumulator.Reported(WireError() as error):
            # The same error is raised again and again, and its traceback would grow each time.
            return error.with_traceback(None)
        case accumulator.Cut(message) | accumulator.Malformed(message):
            return WireError(WireErrorKind.STREAM, message)
    raise AssertionError(f"not a failure: {output}")
