"""A sink that shows all four channels in a terminal, or writes them plainly to a pipe."""

from itertools import takewhile
from typing import Self

from rich.console import Console

from streamspec.controls import without_controls
from streamspec.render.styles import BannerLook, Look, MarkdownLook

_LONGEST_LINE = 2000
"""A line is styled afresh as it grows, so a longer one is shown as several."""


class TerminalSink:
    """Streamed markdown, highlighted code, dim thinking, coloured banners and red notices.

    Text shows as it arrives. In a pipe or under `NO_COLOR` it is written as it is, with no escape
    codes. Either way the model's control characters are spelled out. Use the sink in a `with`
    statement, or call `close`, to end the last line.
    """

    def __init__(self, console: Console | None = None) -> None:
        console = console or Console()
        is_styled = console.is_terminal and console.color_system and not console.no_color
        self._page = _StyledPage(console) if is_styled else _PlainPage(console)
        self._encoding = console.encoding
        self._visible, self._think = MarkdownLook(), Look("dim italic")
        self._tool, self._error = BannerLook(), Look("red")
        self._look: Look = self._visible
        self._line_is_open = False
        self._carriage_return = ""

    def visible_text(self, text: str) -> None:
        self._write(self._visible, text)

    def think_text(self, text: str) -> None:
        self._write(self._think, text)

    def tool_text(self, text: str) -> None:
        self._write(self._tool, text)

    def error_text(self, text: str) -> None:
        self._write(self._error, text)

    def close(self) -> None:
        """End the line, if one is open."""
        if self._line_is_open:
            self._write(self._look, "\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, look: Look, text: str) -> None:
        if look is not self._look:
            if self._line_is_open and look is self._tool:
                text = text.removeprefix("\n")  # The banner's own break would be a second one.
            self.close()  # Channels never share a line.
            self._look = look
        if text:
            self._line_is_open = not text.endswith("\n")
            text = self._carriage_return + text
            # It may be the first half of a CRLF.
            self._carriage_return = "\r" if text.endswith("\r") else ""
            encoded = text.removesuffix("\r").encode(self._encoding, "backslashreplace")
            self._page.write(look, without_controls(encoded.decode(self._encoding)))


class _PlainPage:
    def __init__(self, console: Console) -> None:
        self._console = console

    def write(self, look: Look, text: str) -> None:
        self._send(text)

    def _send(self, text: str) -> None:
        self._console.file.write(text)
        self._console.file.flush()


class _StyledPage(_PlainPage):
    """Repaints the open line, since a later character can change how its earlier ones look."""

    _line = ""
    _rows: tuple[str, ...] = ()
    """The open line as it stands on the screen."""

    def write(self, look: Look, text: str) -> None:
        *whole, self._line = (
            line[at : at + _LONGEST_LINE]
            for line in (self._line + text).split("\n")
            for at in range(0, len(line) or 1, _LONGEST_LINE)
        )
        codes: list[str] = []
        for line in whole:
            codes += self._repaint(look, line), "\n"
            self._rows = ()
            look.passed(line)
        self._send("".join(codes) + self._repaint(look, self._line))

    def _repaint(self, look: Look, line: str) -> str:
        """The codes that rewrite the line from the first of its rows that has changed."""
        if not line:
            return ""
        old, new = self._rows, self._wrap(look, line)
        self._rows = new
        if not old:
            return "\n".join(new)
        same = sum(takewhile(bool, map(str.__eq__, old[:-1], new[:-1])))
        first = max(same, len(old) - self._console.height)  # Higher rows have scrolled away.
        up = len(old) - 1 - first
        return "\r" + (f"\x1b[{up}A" if up else "") + "\x1b[J" + "\n".join(new[first:])

    def _wrap(self, look: Look, line: str) -> tuple[str, ...]:
        console = self._console
        # The last column stays free, because terminals disagree on the width of an emoji.
        rows = look.styled(line).wrap(console, max(console.width - 1, 2), overflow="fold")
        with console.capture() as capture:
            console.print(*rows, sep="\n", end="", soft_wrap=True)
        return tuple(capture.get().split("\n"))
