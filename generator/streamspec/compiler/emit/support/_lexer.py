"""Finds the patterns of one state of a scanner."""

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Final

from ._anchors import _anchors
from ._automaton import _Automaton, _Match, _Step
from ._patterns import _Pattern, _whole

_Run = Callable[[Any, str], list[Any] | None]
_Rows = dict[str, Any]
"""The methods of a state: for its patterns, by priority, and for `text`, `text+` and `eof`."""

_SHORT: Final = 128
_FEW_STARTS: Final = 10
_FORESIGHT: Final = 3
# `re` keeps a record of each repeat.
_MOST_SKIPPED: Final = 1_000


class _Lexer:
    __slots__ = (
        "_anchors",
        "_patterns",
        "_skipping",
        "passing",
        "routes",
        "rows",
        "run",
        "start",
        "starts",
        "state",
        "stops",
    )

    def __init__(self, state: str, rows: _Rows, patterns: dict[str, _Pattern]) -> None:
        self.state, self.rows = state, rows
        self._patterns = [
            one for name in rows if (one := patterns.get(name)) and one.tree().can_match()
        ]
        self._anchors: tuple[list[str], int] | None = None
        self._skipping: Any = None
        start = self.start = _Automaton([one.start() for one in self._patterns]).start
        self.starts = frozenset(start.classes)
        """If there is a `run`, every match begins with one of these."""
        begins_anyhow = any(place.node.is_negated for place, _ in start.threads)
        self.run: _Run | None = None if begins_anyhow else rows.get("text+")
        """Takes a run of plain text and gives its outputs, or `None` if it cannot take it all."""
        is_quick = self.run is not None and len(self.starts) <= _FEW_STARTS
        self.stops = tuple(self.starts) if is_quick else ("",)
        """A text that holds none of these is one run. Looking for each beats asking the set."""
        self.passing: Any = None
        """The same, for a run that holds matches which do what plain text does."""
        self.routes: dict[str, _Lexer] = {}
        """Where each such match leads."""

    def run_end(self, text: str, at: int, limit: int) -> int:
        """In a long text: where a match may first begin that ends the run, or else `limit`."""
        find = self._past_passing if self in self.routes.values() else self._near_anchor
        while at < limit:
            at, stop = find(text, at, limit)
            while at < stop:
                if text[at] in self.starts:
                    step = self.start.following(text[at : at + _SHORT])
                    if step.match is not None or not step.is_settled:
                        return at
                at += 1
        return limit

    def _near_anchor(self, text: str, at: int, limit: int) -> tuple[int, int]:
        """The next stretch in which a match may begin. Windows double, to find a near one soon."""
        if self._anchors is None:
            self._anchors = _anchors([one.tree() for one in self._patterns])
        literals, reach = self._anchors
        width = _SHORT + reach
        while True:
            nearest = edge = min(at + width, limit)
            for literal in literals:
                found = text.find(literal, at, nearest + len(literal))
                nearest = found if 0 <= found < nearest else nearest
            if nearest < edge or edge == limit:
                at = max(at, nearest - reach + 1)
                return at, min(at + reach, limit)
            at, width = edge - reach, width * 2

    def _past_passing(self, text: str, at: int, limit: int) -> tuple[int, int]:
        """Such matches, like the escapes in a string, are too many to stop at each."""
        if self._skipping is None:
            plain = f"[^{re.escape(''.join(self.starts))}]*"
            harmless = "|".join(self._harmless(self.start, []))
            self._skipping = re.compile(f"{plain}(?:(?:{harmless}){plain}){{0,{_MOST_SKIPPED}}}")
        at = self._skipping.match(text, at, limit).end()
        return at, min(at + 1, limit)

    def _harmless(self, step: _Step, read: list[str]) -> Iterator[str]:
        """Expressions for what a few characters show to be no match, or one that passes."""
        alike: dict[int, str] = {}
        for character, number in step.classes.items():
            alike[number] = alike.get(number, "") + character
        tests = {f"[{re.escape(some)}]": some[0] for some in alike.values()}
        if read:
            other = next(one for one in map(chr, count()) if one not in step.classes)
            tests[f"[^{re.escape(''.join(step.classes))}]" if alike else "(?s:.)"] = other
        for test, character in tests.items():
            after, path = step.following(character), [*read, test]
            if not after.is_settled:
                yield from self._harmless(after, path) if len(path) < _FORESIGHT else ()
            elif after.match is None or self.routes.get(after.match.name) is self:
                size = after.match.size if after.match else 1
                yield f"{''.join(path[:size])}(?={''.join(path[size:])})"

    def last(self, tail: str) -> _Match | None:
        """No more text will come, so a match at the start of the tail counts."""
        is_cut = False
        for pattern in self._patterns:
            step = pattern.walk(tail)
            is_cut_before, is_cut = is_cut, is_cut or not step.is_settled
            if is_cut and (whole := _whole(step, tail)):
                return whole
            # A fallback that looks ahead tells where another pattern broke off. A cut is no break.
            if step.matches_at_end() and not (is_cut_before and pattern.tree().looks_ahead()):
                return step.matches_at_end()[0]
        return None
