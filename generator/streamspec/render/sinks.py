"""Where a renderer's text goes."""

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
