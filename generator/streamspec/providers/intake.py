"""Frames from a stream in any form that users have it: SSE bytes or text, dicts, or SDK chunks."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from streamspec.providers import failures
from streamspec.providers.frames import DONE, FrameReader, StrayLine, TornEvent, is_chunk
from streamspec.providers.sse import STRAY, Event, LenientReader
from streamspec.reply.errors import ProviderError
from streamspec.strict_json import MAX_DEPTH

_WIRES_WITH_TYPES = ("anthropic", "openai_responses")
# What the clients' `stream()` helpers derive from the provider's events, and yield between them.
_DERIVED_EVENTS = (
    *("content.", "refusal.", "tool_calls.", "logprobs."),
    *("text", "citation", "thinking", "signature", "input_json", "compaction"),
)
# A level of nesting takes two characters as an array, and five as an object.
_SHORT, _BRIEF = 2 * MAX_DEPTH, 5 * MAX_DEPTH
_decode_object = msgspec.json.Decoder(dict).decode


class Intake:
    """Frames come lazily, so a fault is raised only once the frames before it have been taken."""

    def __init__(self, wire: str) -> None:
        self._wire = wire
        self._sse = LenientReader()
        self._json = FrameReader()
        self._count = 0
        self._first_stray = ""

    def push(self, piece: Any) -> Iterator[Any]:
        if isinstance(piece, str):
            piece = piece.encode(errors="surrogatepass")
        if isinstance(piece, bytes | bytearray | memoryview):
            return self._frames(self._sse.push(bytes(piece)))
        if is_chunk(piece):
            return self._adopted(piece)
        raise TypeError(
            f"expected SSE bytes, a dict or a client's chunk object, not {type(piece).__name__}"
        )

    def finish(self) -> Iterator[Any]:
        """An event that lacks its blank line counts if its JSON is whole."""
        yield from self._frames(self._sse.finish())
        torn = self._sse.torn()
        if torn:
            (name, data), stray = self._sse.rest()
            count = self._count
            yield from self._read(name, data, is_ended=False)
            yield from self._strays(stray)
            if data and self._count > count:
                torn = ""
            elif stray and not (data or name):
                torn = stray if stray.lstrip().startswith("{") else ""
        if not self._count:
            is_stream = self._sse.rest()[0] != ("", "") or not self._first_stray
            raise (
                failures.eventless(torn) if is_stream else failures.not_a_stream(self._first_stray)
            )
        if torn:
            yield TornEvent(torn)

    def _adopted(self, chunk: Any) -> Iterator[Any]:
        name = None if isinstance(chunk, Mapping) else getattr(chunk, "type", None)
        if name == "chunk":
            chunk = chunk.chunk
        elif isinstance(name, str) and name.startswith(_DERIVED_EVENTS):
            return
        yield self._counted(self._json.adopt(chunk))

    def _frames(self, events: Iterable[Event]) -> Iterator[Any]:
        halves = self._json.halves
        for name, data in events:
            # Nearly every event is a shallow, valid object whose name adds nothing to it.
            if not halves and (
                (size := len(data)) < _SHORT
                or size + 3 * (arrays := data.count("[")) < _BRIEF
                or arrays + data.count("{") <= MAX_DEPTH
            ):
                try:
                    frame = _decode_object(data)
                except msgspec.MsgspecError:
                    pass
                else:
                    if not name or (name == frame.get("type") and name != "error"):
                        self._count += 1
                        yield frame if self._count > 1 else self._first(frame)
                        continue
            yield from self._strays(data) if name == STRAY else self._read(name, data, True)

    def _read(self, name: str, data: str, is_ended: bool) -> Iterator[Any]:
        try:
            frame = DONE if data == DONE else self._json.parse(data)
        except ValueError as error:
            frame = data.strip()
            if name != "error" and not (frame and (is_ended or frame == DONE)):
                return
            # Other text is a keep-alive or the like, but this was content.
            if frame.startswith("{") and name != "error":
                raise ProviderError(f"event {self._count + 1} is not JSON: {error}") from None
        # The event's name counts where its data does not say what it is.
        if name == "error" and not failures.report_in(frame):
            frame = {"error": frame or name}
        elif name and self._wire in _WIRES_WITH_TYPES and type(frame) is dict:
            frame.setdefault("type", name)
        yield self._counted(frame)

    def _strays(self, text: str) -> Iterator[Any]:
        """Lines that are not SSE. All of them or any one may be an error as bare JSON."""
        self._first_stray = self._first_stray or text.strip()
        lines = text.split("\n")
        for candidate in (text, *lines):
            if "error" in candidate and (report := failures.bare_report(candidate)):
                yield self._counted({"error": report})
                return
        yield from (StrayLine(line) for line in lines if line.strip())

    def _counted(self, frame: Any) -> Any:
        self._count += 1
        return frame if self._count > 1 else self._first(frame)

    def _first(self, frame: Any) -> Any:
        if failure := failures.mismatch(frame, self._wire):
            raise failure
        return frame
