"""Frames from a stream in any form that users have it: SSE bytes or text, dicts, or SDK chunks."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from streamspec.providers import failures, plain
from streamspec.providers.frames import DONE, FrameReader, is_chunk
from streamspec.providers.sse import Event, SseReader
from streamspec.reply.errors import ProviderError

_WIRES_WITH_TYPES = ("anthropic", "openai_responses")


class Intake:
    """Frames come lazily, so a fault is raised only once the frames before it have been taken."""

    def __init__(self, wire: str) -> None:
        self._wire = wire
        self._sse = SseReader()
        self._json = FrameReader()
        self._count = 0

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
        yield from self._frames(self._sse.finish())
        (name, data), stray = self._sse.rest()
        yield from self._read_in_full(name, data, ended=False)
        if failure := failures.stray_failure(stray, alone=not (self._count or data or name)):
            raise failure
        if not self._count:
            raise failures.eventless(name + data)

    def _adopted(self, chunk: Any) -> Iterator[Any]:
        yield self._counted(self._json.adopt(chunk))

    def _frames(self, events: Iterable[Event]) -> Iterator[Any]:
        read_plain, reader = plain.READERS.get(self._wire), self._json
        for name, data in events:
            # The first frame says what the stream is, so it is read in full.
            if read_plain and self._count and not reader.halves:
                try:
                    frame = read_plain(data)
                except msgspec.MsgspecError:
                    pass
                else:
                    self._count += 1
                    yield frame
                    continue
            yield from self._read_in_full(name, data, ended=True)

    def _read_in_full(self, name: str, data: str, ended: bool) -> Iterator[Any]:
        """An event that lacks its blank line counts if its JSON is whole."""
        try:
            frame = self._json.parse(data)
        except ValueError as error:
            frame = data.strip()
            if not frame or not (ended or frame == DONE):
                return
            # Other text is a keep-alive or the like, but this was content.
            if frame.startswith("{"):
                raise ProviderError(f"event {self._count + 1} is not JSON: {error}") from None
        # The event's name counts where its data does not say what it is.
        if name == "error" and not failures.report_in(frame):
            frame = {"error": frame or name}
        elif name and self._wire in _WIRES_WITH_TYPES and type(frame) is dict:
            frame.setdefault("type", name)
        yield self._counted(frame)

    def _counted(self, frame: Any) -> Any:
        self._count += 1
        if self._count == 1 and (failure := failures.mismatch(frame, self._wire)):
            raise failure
        return frame
