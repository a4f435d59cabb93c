"""Finds the patterns of a scanner's state."""

import re
from collections.abc import Callable
from typing import Final

_MOST_REMEMBERED: Final = 512
_LONG: Final = 256


class _Lexer:
    """The patterns of a state. Each expression is compiled when it is first needed."""

    __slots__ = (
        "_core",
        "_find",
        "_lead",
        "_looking",
        "_start",
        "_tiers",
        "match",
        "names",
        "undecided",
    )

    def __init__(
        self,
        names: set[str],
        start: str,
        tiers: list[tuple[str, str]],
        core: str = "",
        lead: int = 0,
        looking: tuple[str, ...] = (),
    ) -> None:
        self._looking = looking
        self.names = names
        self._start = start
        self._tiers = tiers
        """By priority, an expression for unfinished matches and one for whole ones."""
        self._core = core
        self._lead = lead
        self._find: Callable[[str, int], re.Match[str] | None] = self._first_find
        self.match: Callable[[str, int], re.Match[str] | None] = self._first_match
        """Its `lastgroup` names the pattern, or is `None` if only more text can tell."""
        self.undecided: set[str] = set()
        """Tails known to be unfinished. The same tags arrive in the same pieces again and again."""

    def _first_find(self, source: str, at: int) -> re.Match[str] | None:
        self._find = re.compile(self._start).search
        return self._find(source, at)

    def _first_match(self, source: str, at: int) -> re.Match[str] | None:
        if not re.compile(self._start).match(source, at):
            return None
        self.match = re.compile("|".join(map("|".join, self._tiers))).match
        return self.match(source, at)

    def match_last(self, source: str, at: int) -> re.Match[str] | None:
        """No more text will come, so a match at the start of the tail counts."""
        is_cut = False
        for unfinished, whole in self._tiers:
            found = re.compile(whole).fullmatch(source, at)
            if found:
                return found
            found = re.compile(whole).match(source, at)
            if found and not (is_cut and found.lastgroup in self._looking):
                return found
            is_cut = is_cut or re.compile(unfinished).match(source, at) is not None
        return None

    def remember(self, tail: str) -> None:
        if len(self.undecided) >= _MOST_REMEMBERED:
            self.undecided.clear()
        self.undecided.add(tail)

    def split(self, source: str) -> tuple[str, str]:
        """Plain text, and a tail that is too short to tell. Both are empty if there is more."""
        if len(source) > _LONG:
            return "", ""
        found = self._find(source, 0)
        if found is None:
            return source, ""
        return (source[: found.start()], found[0]) if found.lastindex else ("", "")

    def run_end(self, source: str, at: int) -> int:
        """Where the plain text that begins at `at` may end."""
        at += 1
        if self._core and len(source) - at > _LONG:
            core = re.compile(self._core).search(source, at)
            at = max(at, (core.start() if core else len(source)) - self._lead)
        found = self._find(source, at)
        return found.start() if found else len(source)


class _Pattern:
    """One that a guard tests. It is compiled when it is first needed."""

    __slots__ = ("_expression",)

    def __init__(self, expression: str) -> None:
        self._expression = expression

    def matches(self, text: str) -> bool:
        return re.fullmatch(self._expression, text) is not None

    def starts(self, text: str) -> bool:
        return re.match(self._expression, text) is not None


def _captured(found: re.Match[str], capture: str) -> str:
    """Empty if this spelling lacks it."""
    own = rf"{found.lastgroup}__[0-9]+_{capture}"
    texts = (text for group, text in found.groupdict().items() if text and re.fullmatch(own, group))
    return next(texts, "")


_NO_PATTERNS: Final = _Lexer(set(), "(?!)", [])
