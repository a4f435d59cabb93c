"""Server-sent events: bytes cut anywhere go in, and whole events come out."""

import codecs
import io
from collections.abc import Iterator
from typing import TypeAlias

from streamspec.reply.errors import ProviderError

MAX_EVENT = 64 * 2**20
"""Characters in one event. The largest real ones hold a generated image, of a few million."""
MAX_LINES = 100_000

_FIELDS = ("data", "event", "id", "retry")


Event: TypeAlias = tuple[str, str]
"""An event's name and its data."""


class SseReader:
    """Each character is looked at once, however finely the input is cut."""

    def __init__(self) -> None:
        # The standard has bytes that are not UTF-8 read as U+FFFD.
        text = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._decoder = io.IncrementalNewlineDecoder(text, translate=True)
        self._unended = io.StringIO()
        self._name = ""
        self._data: list[str] = []
        self._stray: list[str] = []
        self._size = 0

    def push(self, data: bytes) -> Iterator[Event]:
        """The name and data of each event that these bytes complete. Take all before the next."""
        return self._read(self._decoder.decode(data))

    def finish(self) -> Iterator[Event]:
        """The events that only the end of the body completes. See also `rest`."""
        return self._read(self._decoder.decode(b"", final=True))

    def rest(self) -> tuple[Event, str]:
        """After `finish`: the event that lacks its blank line, and lines that are not SSE."""
        line = self._unended.getvalue()
        if not any(field.startswith(line) for field in _FIELDS):
            self._take(line)
        return (self._name, "\n".join(self._data)), "\n".join(self._stray)

    def _read(self, text: str) -> Iterator[Event]:
        *lines, tail = text.split("\n")
        if lines and self._unended.tell():
            lines[0] = self._unended.getvalue() + lines[0]
            self._unended = io.StringIO()
        data = self._data
        for line in lines:
            if not line:
                if data:
                    if self._size > MAX_EVENT:
                        raise _too_large()
                    yield self._name, "\n".join(data)
                    data.clear()
                    self._stray.clear()
                    self._size = 0
                self._name = ""
            # The two usual lines are spared a call.
            elif line[:6] == "data: " and not data:
                data.append(line[6:])
                self._size += len(line)
            elif line[:7] == "event: ":
                self._name = line[7:]
            else:
                self._take(line)
        self._unended.write(tail)
        if self._size + self._unended.tell() > MAX_EVENT:
            raise _too_large()

    def _take(self, line: str) -> None:
        field, _, value = line.partition(":")
        if field == "event":
            self._name = value.removeprefix(" ")
        elif field == "data":
            self._keep(self._data, value.removeprefix(" "), len(line))
        elif field and field not in _FIELDS:
            self._keep(self._stray, line, len(line))

    def _keep(self, lines: list[str], line: str, size: int) -> None:
        lines.append(line)
        self._size += size
        if len(lines) > MAX_LINES:
            raise _too_large()


def _too_large() -> ProviderError:
    return ProviderError(
        f"a server-sent event is over the limit of {MAX_EVENT:,} characters or {MAX_LINES:,} lines"
    )
