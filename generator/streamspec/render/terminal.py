"""A sink that shows all four channels in a terminal, or writes them plainly to a pipe."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Self

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from streamspec.controls import without_controls
from streamspec.render.styles import BannerLook, Look, MarkdownLook

_LONGEST_LINE = 2000
"""A longer one is shown as several, since a highlighter can be slow on a long line."""
_RESTYLED_PER_CHARACTER = 8
"""How many characters of an open line may be styled again for each one that arrives."""
_EMOJI_LENGTH = 16
"""How far back a character can change the width of those before it."""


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

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._line = _OpenLine(console)

    def write(self, look: Look, text: str) -> None:
        codes: list[str] = []
        *ended, rest = text.split("\n")
        for piece in ended:
            codes += self._end_line(look, self._fit(look, piece, codes))
        if rest := self._fit(look, rest, codes):
            codes.append(self._line.grow(look, rest))
        self._send("".join(codes))

    def _fit(self, look: Look, piece: str, codes: list[str]) -> str:
        """End each line that the piece would make too long, and return what is left of it."""
        start = 0
        while (end := start + _LONGEST_LINE - len(self._line.text)) < len(piece):
            codes += self._end_line(look, piece[start:end])
            start = end
        return piece[start:]

    def _end_line(self, look: Look, piece: str) -> tuple[str, str]:
        line, self._line = self._line, _OpenLine(self._console)
        return line.end(look, piece), "\n"


class _OpenLine:
    """A line as it stands on the screen. Each method returns the codes that bring it up to date.

    Styling the whole line for each piece would take quadratic time. So a piece is only added to
    the last row, unless it may change the style and the line has earned a restyling by growing.
    """

    def __init__(self, console: Console) -> None:
        self._console = console
        self.text = ""
        self._rows: list[str] = []
        self._last_row = Text()
        self._room = -1
        """The columns that are left in the last row."""
        self._is_stale = True
        self._earned = 0

    def grow(self, look: Look, piece: str) -> str:
        before, self.text = self.text, self.text + piece
        self._earned += _RESTYLED_PER_CHARACTER * len(piece)
        # What a mark means can depend on the character after it.
        self._is_stale = self._is_stale or look.may_restyle(before[-1:] + piece)
        if self._is_stale and self._earned >= len(self.text):
            self._is_stale, self._earned = False, self._earned - len(self.text)
            return self._repaint([], look.styled(self.text))
        if before.endswith(" ") and not self._last_row.plain.endswith(" "):
            piece = f" {piece}"  # Wrapping took the space off a full row.
        tail = self._last_row.plain[-_EMOJI_LENGTH:]
        self._room -= cell_len(tail + piece) - cell_len(tail)
        if self._room < 0 or "\t" in piece:
            return self._repaint(self._rows[:-1], self._last_row + piece)
        self._last_row.append(piece)
        return self._codes([Text(piece, self._last_row.style)])

    def end(self, look: Look, piece: str) -> str:
        line = self.text + piece
        codes = self._repaint([], look.styled(line)) if line else ""
        look.passed(line)
        return codes

    def _repaint(self, kept: list[str], rest: Text) -> str:
        """Show the rows `kept` and then the `rest`, from the first row that has changed."""
        old, new = self._rows, kept + self._wrap(rest)
        self._rows = new
        if not old:
            return "\n".join(new)
        same = sum(takewhile(bool, map(str.__eq__, old[:-1], new[:-1])))
        first = max(same, len(old) - self._console.height)  # Higher rows have scrolled away.
        up = len(old) - 1 - first
        return "\r" + (f"\x1b[{up}A" if up else "") + "\x1b[J" + "\n".join(new[first:])

    def _wrap(self, text: Text) -> list[str]:
        # The last column stays free, because terminals disagree on the width of an emoji.
        width = max(self._console.width - 1, 2)
        rows = text.wrap(self._console, width, overflow="fold")
        self._last_row, self._room = rows[-1], width - rows[-1].cell_len
        return self._codes(rows).split("\n")

    def _codes(self, rows: Iterable[Text]) -> str:
        with self._console.capture() as capture:
            self._console.print(*rows, sep="\n", end="", soft_wrap=True)
        return capture.get()
