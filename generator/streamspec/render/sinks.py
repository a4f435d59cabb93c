"""Where a renderer's text goes."""

from collections.abc import Callable
from io import StringIO
from typing import Protocol


class RenderSink(Protocol):
    """Takes the answer and the thinking, in pieces that are never empty.

    A sink may also have `tool_text`, for banners, and `error_text`, for notices. Without them
    notices go where banners go, and banners to `visible_text`.
    """

    def visible_text(self, text: str, /) -> object: ...

    def think_text(self, text: str, /) -> object: ...


class CollectingSink:
    """Keeps each of the four channels as one string."""

    def __init__(self) -> None:
        self._visible, self._think, self._tool, self._error = (StringIO() for _ in range(4))

    def visible_text(self, text: str) -> None:
        self._visible.write(text)

    def think_text(self, text: str) -> None:
        self._think.write(text)

    def tool_text(self, text: str) -> None:
        self._tool.write(text)

    def error_text(self, text: str) -> None:
        self._error.write(text)

    @property
    def visible(self) -> str:
        return self._visible.getvalue()

    @property
    def think(self) -> str:
        return self._think.getvalue()

    @property
    def tool(self) -> str:
        return self._tool.getvalue()

    @property
    def error(self) -> str:
        return self._error.getvalue()


Channel = Callable[[str], object]


class Screen:
    """A sink's four channels, and whether the line that they share is open."""

    def __init__(self, sink: RenderSink) -> None:
        try:
            self.visible: Channel = sink.visible_text
            self.think: Channel = sink.think_text
        except AttributeError as error:
            raise TypeError(f"a sink needs visible_text and think_text: {error}") from None
        self.tool: Channel = getattr(sink, "tool_text", self.visible)
        self.error: Channel = getattr(sink, "error_text", self.tool)
        self._last = "\n"

    def write(self, channel: Channel, text: str) -> None:
        self._last = text[-1]
        channel(text)

    def separate(self, channel: Channel, separator: str) -> None:
        """Write the separator unless the line is empty."""
        if self._last != "\n":
            self.write(channel, separator)
