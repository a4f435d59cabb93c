"""Server-sent events: bytes cut anywhere go in, and whole events come out."""

import io
import json
import re
from collections.abc import Iterator
from encodings import utf_8_sig
from typing import TypeAlias

from streamspec.providers.frames import DONE
from streamspec.reply.errors import ProviderError

MAX_EVENT = 64 * 2**20
"""Characters in one event. The largest real ones hold a generated image, of a few million."""
MAX_LINES = 100_000
STRAY = "\n"
"""No real event can have this name."""

_FIELDS = ("data", "event", "id", "retry")
_CUT_FIELDS = {field[:size] for field in _FIELDS for size in range(len(field) + 1)}
_USUAL_EVENT_OR_LINE = re.compile(r"(?:event: (.+)\n)?data: (.+)\n\n|(.*)\n")


Event: TypeAlias = tuple[str, str]
"""An event's name and its data."""


class SseReader:
    """Each character is looked at once, however finely the input is cut."""

    def __init__(self) -> None:
        # The standard has bytes that are not UTF-8 read as U+FFFD.
        text = utf_8_sig.IncrementalDecoder("replace")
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
        if line not in _CUT_FIELDS:
            self._take(line)
        return (self._name, "\n".join(self._data)), "\n".join(self._stray)

    def _read(self, text: str) -> Iterator[Event]:
        end = text.rfind("\n") + 1
        if end and self._unended.tell():
            text, self._unended = self._unended.getvalue() + text, io.StringIO()
            end = text.rfind("\n") + 1
        may_be_too_large = end > MAX_EVENT
        for name, data, line in _USUAL_EVENT_OR_LINE.findall(text, 0, end):
            if not data:
                yield from self._take(line)
            elif self._size or self._name or may_be_too_large:
                yield from self._take(f"event: {name}") if name else ()
                yield from self._take(f"data: {data}") + self._take("")
            else:
                yield name, data
        self._unended.write(text[end:])
        if self._size + self._unended.tell() > MAX_EVENT:
            raise _too_large()

    def _take(self, line: str) -> list[Event]:
        field, _, value = line.partition(":")
        if not line:
            return self._dispatch()
        if field == "event":
            self._name = value.removeprefix(" ")
        elif field == "data":
            self._keep(self._data, value.removeprefix(" "), len(line))
        elif _is_stray(field):
            self._keep(self._stray, line, len(line))
        return []

    def _dispatch(self) -> list[Event]:
        if self._size > MAX_EVENT:
            raise _too_large()
        name, self._name = self._name, ""
        if not self._data:
            return []
        event = name, "\n".join(self._data)
        self._data.clear()
        self._stray.clear()
        self._size = 0
        return [event]

    def _keep(self, lines: list[str], line: str, size: int) -> None:
        lines.append(line)
        self._size += size
        if len(lines) > MAX_LINES:
            raise _too_large()


class LenientReader(SseReader):
    """Also reads what servers send against the standard.

    Whole JSON ends its event without a blank line, a line named `error` is an event of that name,
    and a run of other lines that the standard ignores is an event named `STRAY`.
    """

    def finish(self) -> Iterator[Event]:
        yield from super().finish()
        line = self._unended.getvalue()
        if line not in _CUT_FIELDS:
            self._unended = io.StringIO()
            yield from self._take(line)

    def torn(self) -> str:
        """After `finish`: what has come of an event that the body ends in."""
        parts = self._name, *self._data, *self._stray, self._unended.getvalue()
        return "\n".join(filter(None, parts)) or "data:" * bool(self._data)

    def _take(self, line: str) -> list[Event]:
        field, _, value = line.partition(":")
        events = []
        if self._stray and (field == "error" or not _is_stray(field)):
            events.append((STRAY, "\n".join(self._stray)))
            self._stray.clear()
            self._size = sum(map(len, self._data))
        begins_another = field == "data" or _is_stray(field) or (field == "event" and self._name)
        if begins_another and len(self._data) == 1 and not self._stray and _is_whole(self._data[0]):
            events += self._dispatch()
        if field == "error":
            return [*events, ("error", value.strip())]
        return events + super()._take(line)


def _is_stray(field: str) -> bool:
    return bool(field) and field not in _FIELDS


def _is_whole(data: str) -> bool:
    try:
        return data.strip() == DONE or isinstance(json.loads(data), dict)
    except (ValueError, RecursionError):
        return False


def _too_large() -> ProviderError:
    return ProviderError(
        f"a server-sent event is over the limit of {MAX_EVENT:,} characters or {MAX_LINES:,} lines"
    )
