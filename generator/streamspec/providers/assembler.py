"""A provider's stream in, and reply events and one `Reply` out."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from contextlib import suppress
from typing import Any, Generic, TypeAlias

from streamspec.providers.conversion import Conversion, EventT, ToTurn, ToWire, Unconverted
from streamspec.providers.failures import source_failure
from streamspec.providers.frames import is_chunk
from streamspec.providers.intake import Intake
from streamspec.providers.recovering import RecoveringDecoder
from streamspec.providers.wires import wire_named
from streamspec.reply.driver import Driver
from streamspec.reply.errors import ProviderError
from streamspec.reply.events import ReplyEvent
from streamspec.reply.response import Reply
from streamspec.text.schemas import Tool
from streamspec.turn.events import StreamEvent
from streamspec.wire.events import WireStreamEvent

Source: TypeAlias = bytes | str | Iterable[Any] | AsyncIterable[Any]
"""A whole SSE body, or an iterable of anything that `Assembler.push` takes."""


class Assembler:
    """Assembles one streamed reply of a wire.

    With `recover_dsml`, DSML in the text becomes tool calls, and `tools` types their values.
    """

    def __init__(
        self, wire: str, *, recover_dsml: bool = False, tools: Iterable[Tool] | None = None
    ) -> None:
        parts = wire_named(wire)
        decoder = parts.decoder()
        self._wire = wire
        self._reply: Reply | None = None
        self._intake = Intake(wire)
        self._driver = Driver(
            RecoveringDecoder(decoder, list(tools or ())) if recover_dsml else decoder,
            provider=wire,
            reassembler=parts.document(),
            states_finish_reasons=parts.states_finish_reasons,
        )

    @property
    def wants_more(self) -> bool:
        """False once the reply has ended or failed. Later input is not read."""
        return self._driver.wants_frames

    def push(self, data: Any) -> list[ReplyEvent]:
        """Read SSE bytes cut anywhere, or one event as a dict or a client's chunk object.

        Returns the events that this settles. A `ProviderError` that has events before it is
        raised by the next call instead.
        """
        return self._driver.extend(self._intake.push(data) if self.wants_more else ())

    def close(self) -> list[ReplyEvent]:
        """Say that the input is over, and return the last events. `finish` gives the outcome."""
        events: list[ReplyEvent] = []
        with suppress(ProviderError):
            events += self._driver.extend(self._intake.finish())
            events += self._driver.finish()
        return events

    def finish(self) -> Reply:
        """The reply. Raises `Truncated` if it was cut short, or another `ProviderError`."""
        if self._reply is None:
            self.close()
            self._reply = self._driver.result()
        return self._reply

    def partial(self) -> Reply:
        """The reply as far as the events returned so far show it."""
        return self._driver.partial()

    def events(self, source: Source) -> "Events[ReplyEvent]":
        """Read a source as its events are taken. A failure is raised after the last of them."""
        return Events(self, source, Unconverted())

    def wire_events(self, source: Source, *, model: str) -> "Events[WireStreamEvent]":
        """Like `events`, for a `StreamAccumulator`. A failure is the last event."""
        return Events(self, source, ToWire(model, self._wire))

    def turn_events(self, source: Source) -> "Events[StreamEvent]":
        """Like `events`, for a `TurnRunner`. A failure is the last event."""
        return Events(self, source, ToTurn())

    def _break_off(self, error: Exception) -> None:
        def frames() -> Iterator[Any]:
            yield from ()
            raise source_failure(error) from error

        self._driver.extend(frames())


class Events(Generic[EventT]):
    """The events of one source. Use `for`, or `async for` if the source is asynchronous."""

    def __init__(
        self, assembler: Assembler, source: Source, conversion: Conversion[EventT]
    ) -> None:
        # A dict or a client's object is iterable too, but here it is an error or a whole reply.
        is_one_piece = isinstance(source, bytes | bytearray | memoryview | str) or is_chunk(source)
        self._source: Any = [source] if is_one_piece else source
        self._assembler = assembler
        self._conversion = conversion

    def __iter__(self) -> Iterator[EventT]:
        if not isinstance(self._source, Iterable) and isinstance(self._source, AsyncIterable):
            raise TypeError("the stream is asynchronous; use `async for` or `assemble_async`")
        pieces = iter(self._source)
        yield from self._conversion.opening()
        while self._assembler.wants_more:
            try:
                piece = next(pieces)
            except StopIteration:
                break
            except Exception as error:
                piece = error
            yield from self._step(piece)
        yield from self._last()

    async def __aiter__(self) -> AsyncIterator[EventT]:
        pieces = aiter(self._source)
        for event in self._conversion.opening():
            yield event
        while self._assembler.wants_more:
            try:
                piece = await anext(pieces)
            except StopAsyncIteration:
                break
            except Exception as error:
                piece = error
            for event in self._step(piece):
                yield event
        for event in self._last():
            yield event

    def _step(self, piece: Any) -> Iterator[EventT]:
        # `_last` meets the failure again.
        with suppress(ProviderError):
            if isinstance(piece, Exception):
                self._assembler._break_off(piece)
            else:
                yield from self._conversion.convert_all(self._assembler.push(piece))

    def _last(self) -> Iterator[EventT]:
        yield from self._conversion.convert_all(self._assembler.close())
        try:
            reply = self._assembler.finish()
        except ProviderError as error:
            yield from self._conversion.failure(error)
        else:
            yield from self._conversion.ending(reply)


def assemble(
    wire: str,
    body: bytes | str | Iterable[Any],
    *,
    recover_dsml: bool = False,
    tools: Iterable[Tool] | None = None,
) -> Reply:
    """The reply in a whole SSE body, or in an iterable of bytes, dicts or a client's chunks."""
    assembler = Assembler(wire, recover_dsml=recover_dsml, tools=tools)
    for _ in assembler.events(body):
        pass
    return assembler.finish()


async def assemble_async(
    wire: str,
    body: AsyncIterable[Any],
    *,
    recover_dsml: bool = False,
    tools: Iterable[Tool] | None = None,
) -> Reply:
    """`assemble`, for an asynchronous stream."""
    assembler = Assembler(wire, recover_dsml=recover_dsml, tools=tools)
    async for _ in assembler.events(body):
        pass
    return assembler.finish()
