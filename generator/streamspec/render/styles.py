"""How one line of each channel looks in a terminal."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, _TokenType
from pygments.util import ClassNotFound
from rich.syntax import Syntax
from rich.text import Text

# With entities and links off, no text can become a control character or hide an address.
_INLINE = MarkdownIt("zero").enable(["emphasis", "backticks"])
_EMPHASIS = {"*": "italic", "**": "bold"}
_MARKS = "*`#~"
_HEADING = re.compile(r" {0,3}#{1,6} ")
_FENCE = re.compile(r"\s*(?P<marks>`{3,}(?!.*`)|~{3,})\s*(?P<language>\S*)")
_HEAD = re.compile(r"🛠️ \S*")
_THEME = Syntax.get_theme("ansi_dark")


class Look:
    """One style for every line."""

    def __init__(self, style: str = "") -> None:
        self._style = style

    def styled(self, line: str) -> Text:
        """The line, which may still grow."""
        return Text(line, self._style)

    def passed(self, line: str) -> None:
        """The line is complete, and may bear on the next."""

    def may_restyle(self, ending: str) -> bool:
        """Whether a line's new ending can do more than lengthen it in its base style."""
        return False


class BannerLook(Look):
    """A coloured head, and under the head of an `edit` a red and green diff."""

    _in_edit = False

    def styled(self, line: str) -> Text:
        if self._in_edit and line.startswith(("- ", "+ ")):
            return Text(line, "red" if line[0] == "-" else "green")
        text = Text(line, "cyan")
        if head := _HEAD.match(line):
            text.stylize("bold", 0, head.end())
        return text

    def passed(self, line: str) -> None:
        if head := _HEAD.match(line):
            self._in_edit = head[0] == "🛠️ edit"

    def may_restyle(self, ending: str) -> bool:
        return True


class MarkdownLook(Look):
    """Emphasis, code spans, headings and highlighted fences. The rest stays as typed."""

    _fence = ""
    _code: "_Code | None" = None

    def styled(self, line: str) -> Text:
        if self._fence_on(line):
            return Text(line, "dim")
        return self._code.styled(line) if self._code else _inline(line)

    def passed(self, line: str) -> None:
        fence = self._fence_on(line)
        if fence and self._code:
            self._fence, self._code = "", None
        elif fence:
            self._fence, self._code = fence["marks"], _Code(fence["language"])
        elif self._code:
            self._code.passed(line)

    def may_restyle(self, ending: str) -> bool:
        return self._code is not None or any(mark in ending for mark in _MARKS)

    def _fence_on(self, line: str) -> re.Match[str] | None:
        found = _FENCE.match(line)
        if found and self._code:
            closes = found["marks"].startswith(self._fence) and not found["language"]
            return found if closes else None
        return found


def _inline(line: str) -> Text:
    text = Text(style="bold magenta" if _HEADING.match(line) else "")
    styles: list[str] = []
    for token in _INLINE.parseInline(line)[0].children or ():
        if token.type == "code_inline":
            text.append(token.content, " ".join([*styles, "cyan"]))
        elif token.markup not in _EMPHASIS:
            # Underscores stay, since they are more often part of a name such as `__init__`.
            text.append(token.content or token.markup, " ".join(styles))
        elif token.nesting > 0:
            styles.append(_EMPHASIS[token.markup])
        else:
            styles.pop()
    return text


class _Code(Look):
    """Lexes a line behind the one that opened a long string or comment, not the whole block."""

    def __init__(self, language: str) -> None:
        self._lexer = _lexer(language)
        self._opening = ""

    def styled(self, line: str) -> Text:
        text, start = Text(line), -len(self._opening)
        for kind, part in self._tokens(line):
            end = start + len(part)
            if end > 0:
                text.stylize(_THEME.get_style_for_token(kind), max(start, 0), end)
            start = end
        return text

    def passed(self, line: str) -> None:
        kinds = [kind for kind, _ in self._tokens(line)]
        is_open = bool(kinds) and not {String, Comment.Multiline}.isdisjoint(kinds[-1].split())
        self._opening = (self._opening or f"{line}\n") if is_open else ""

    def _tokens(self, line: str) -> list[tuple[_TokenType, str]]:
        return list(self._lexer.get_tokens(f"{self._opening}{line}\n"))


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)
