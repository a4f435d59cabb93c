"""Repairs the bytes of a response's body.

`SseReader` gives what events mean. A relay must also give back how they were written, comments,
ids and line ends included, so it keeps each event's lines.
"""

import re

from streamspec.providers.failures import ReportedError, report_in
from streamspec.providers.fields import Json
from streamspec.providers.frames import DONE, FrameReader
from streamspec.providers.repairing import wires
from streamspec.providers.repairing.reader import Options
from streamspec.providers.repairing.repairer import Received, Repairer
from streamspec.providers.sse import MAX_EVENT
from streamspec.reply.errors import ProviderError, Truncated
from streamspec.wire import encoding

_BLANK_LINES = (b"\n", b"\r\n", b"\r")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_USUAL_EVENT = re.compile(rb"(?:event:[^\r\n]*+\n)?data:([^\r\n]*+)\n\n")


class BodyRelay:
    """Bytes cut anywhere go in, and whole events come out."""

    def __init__(self, options: Options, wire: type[Repairer] | None = None) -> None:
        self._options = options
        self._frames = FrameReader()
        self._unended = bytearray()
        self._event = bytearray()
        """The lines of the event so far, as they came."""
        self._data: list[bytes] = []
        self._out: list[bytes] = []
        self.repairer = wire(options) if wire else None
        self.withholding = False
        """Whether the latest event did not pass as it came."""

    @property
    def failed(self) -> bool:
        """The client has been sent an error of ours, which nothing follows."""
        return bool(self.repairer and self.repairer.failure)

    def push(self, data: bytes) -> list[bytes]:
        if not isinstance(data, bytes | bytearray):
            raise wires.UnknownWire(f"a stream of bytes and {type(data).__name__}")
        if self.failed:
            return []
        try:
            # Most reads bring one whole event and no more.
            may_be_usual = not (self._unended or self._event or len(data) > MAX_EVENT)
            if may_be_usual and (usual := _USUAL_EVENT.fullmatch(data)):
                self._relay(bytes(data), _text(usual[1]))
                return self._taken()
            for line in self._lines(data):
                self._read(line)
            if len(self._unended) + len(self._event) > MAX_EVENT:
                raise ProviderError(f"an event is over the limit of {MAX_EVENT:,} bytes")
        except ProviderError as error:
            return self.fail(error)
        return self._taken()

    def finish(self) -> list[bytes]:
        if self.failed:
            return []
        if not self.repairer and not self._data:
            return [whole_body(bytes(self._event + self._unended), self._options)]
        try:
            self._read_last_event()
        except ProviderError as error:
            return self.fail(error)
        if not self.repairer:
            raise wires.UnknownWire("a body with no JSON event")
        self._send(self.repairer.close())
        return self._taken()

    def fail(self, error: ProviderError) -> list[bytes]:
        """End the stream with this error, unless it has ended."""
        if not self.repairer:
            raise error
        self._send(self.repairer.fail(error))
        self._unended.clear()
        self._event.clear()
        self._data.clear()
        return self._taken()

    def _lines(self, data: bytes) -> list[bytes]:
        if self._unended:
            ends_line = b"\n" in data or b"\r" in data or self._unended.endswith(b"\r")
            self._unended += data
            if not ends_line:
                return []
            data = bytes(self._unended)
            self._unended.clear()
        lines = bytes(data).splitlines(keepends=True)
        # A CR may be half of a line end.
        if lines and not data.endswith(b"\n"):
            self._unended += lines.pop()
        return lines

    def _read(self, line: bytes) -> None:
        if line in _BLANK_LINES:
            self._event += line
            self._dispatch()
            return
        if len(self._data) == 1 and line.startswith((b"data:", b"event:")) and self._is_whole():
            # Some servers part their events with one line end.
            self._event += b"\n"
            self._dispatch()
        self._event += line
        field, _, value = line.removeprefix(_BYTE_ORDER_MARK).partition(b":")
        if field == b"data":
            self._data.append(value)

    def _read_last_event(self) -> None:
        if self._unended:
            self._read(bytes(self._unended))
        if self._data and not self._is_whole():
            raise Truncated("the upstream's stream stopped inside an event")
        if self._event:
            # An event that follows must not run into this one.
            self._event += b"\n" if self._event.endswith(b"\n") else b"\n\n"
            self._dispatch()

    def _is_whole(self) -> bool:
        data = _text(b"".join(self._data))
        return data == DONE or _parsed(data, FrameReader()) is not None

    def _dispatch(self) -> None:
        event, data = bytes(self._event), _text(b"".join(self._data))
        self._event.clear()
        self._data.clear()
        self._relay(event, data)

    def _relay(self, event: bytes, data: str) -> None:
        joins_halves = bool(self._frames.halves)
        if (frame := _parsed(data, self._frames)) is None:
            self._pass(event, data)
            return
        if not (joins_halves or self._frames.halves):
            frame = Received.of(frame, event)
        self.repairer = self.repairer or wires.of_frame(frame)(self._options)
        frames = self.repairer.push(frame)
        self.withholding = not frames or frames[-1] is not frame
        self._send(frames)

    def _pass(self, event: bytes, data: str) -> None:
        """An event with no frame: a comment, the end, or an error that clients would not see."""
        if data == DONE and self.repairer and self.repairer.ENDS_AT_DONE:
            self._send(self.repairer.close(announced=True))
        elif not data and (report := _stray_report(_text(event))):
            self.repairer = self.repairer or wires.of_frame({"error": report})(self._options)
            raise ReportedError(report)
        elif not (self.repairer or data or _is_sse(event)):
            raise wires.UnknownWire(f"a body that begins {event[:40]!r}")
        if not self.failed:
            self._out.append(event)

    def _send(self, frames: list[Json]) -> None:
        for frame in frames:
            self._out.append(frame.origin if isinstance(frame, Received) else _written(frame))

    def _taken(self) -> list[bytes]:
        out, self._out = self._out, []
        return [b"".join(out)] if out else []


def whole_body(body: bytes, options: Options) -> bytes:
    """The body of a response that was not streamed. It is a `TypeError` if it is of no wire."""
    document = _parsed(_text(body), FrameReader())
    if document is None:
        if not body.strip():
            raise Truncated("the stream stopped before its first event")
        raise wires.UnknownWire(f"a body that begins {body[:40]!r}")
    repaired = wires.of_document(document)(options).whole(document)
    return body if repaired is document else encoding.dumps(repaired).encode()


def _text(data: bytes) -> str:
    return data.removeprefix(_BYTE_ORDER_MARK).decode(errors="replace").strip()


def _parsed(text: str, reader: FrameReader) -> Json | None:
    try:
        return reader.parse(text) if text.startswith("{") else None
    except ValueError:
        return None


def _is_sse(event: bytes) -> bool:
    fields = (b":", b"event", b"id", b"retry", b"data")
    return not event.strip() or event.removeprefix(_BYTE_ORDER_MARK).startswith(fields)


def _stray_report(text: str) -> object:
    if text.startswith("error:"):
        said = text.removeprefix("error:").strip()
        document = _parsed(said, FrameReader())
        return report_in(document) or document or said
    return report_in(_parsed(text, FrameReader()))


def _written(frame: Json) -> bytes:
    # Anthropic's client goes by an event's name, which on either wire with names is its type.
    name = frame.get("type")
    head = f"event: {name}\n" if isinstance(name, str) and name.isprintable() else ""
    return f"{head}data: {encoding.dumps(frame)}\n\n".encode()
