"""Frames from a stream in any form that users have it: SSE bytes or text, dicts, or SDK chunks."""

from collections.abc import Iterable, Iterator
from typing import Any

from streamspec.providers import failures
from streamspec.providers.frames import DONE, FrameReader, is_chunk
from streamspec.providers.sse import Event, SseReader
from streamspec.reply.errors import ProviderError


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
        last, stray = self._sse.rest()
        yield from self._frames([last], whole=False)
        if failure := failures.stray_failure(stray, alone=not (self._count or last.data)):
            raise failure

    def _adopted(self, chunk: Any) -> Iterator[Any]:
        yield self._counted(self._json.adopt(chunk))

    def _frames(self, events: Iterable[Event], whole: bool = True) -> Iterator[Any]:
        """An event that is not `whole`, for want of its blank line, counts if its JSON is."""
        for name, data in events:
            try:
                frame = self._json.parse(data)
            except ValueError as error:
                frame = data.strip()
                if not frame or not (whole or frame == DONE):
                    continue
                # Other text is a keep-alive or the like, but this was content.
                if frame.startswith("{"):
                    raise ProviderError(f"event {self._count + 1} is not JSON: {error}") from None
            if name:
                frame = _named(frame, name)
            yield self._counted(frame)

    def _counted(self, frame: Any) -> Any:
        self._count += 1
        if self._count == 1 and (failure := failures.mismatch(frame, self._wire)):
            raise failure
        return frame


def _named(frame: Any, name: str) -> Any:
    """The event's name counts where its data does not say what it is."""
    if name == "error" and not failures.report_in(frame):
        return {"error": frame or name}
    if type(frame) is dict and "type" not in frame and name != "message":
        frame["type"] = name
    return frame
