"""A spec's named patterns."""

from ._automaton import _MATCHED, _Automaton, _Match, _Place, _Step
from ._syntax import _Node, _Syntax


class _Pattern:
    """It is parsed when it is first needed. It may refer to the `others` as `{name}`."""

    __slots__ = ("_automaton", "_others", "_start", "_syntax", "_text", "name")

    def __init__(self, text: str, name: str = "", others: dict[str, "_Pattern"] | None = None):
        self._text, self.name = text, name
        self._others: dict[str, _Pattern] = {} if others is None else others
        self._syntax: _Syntax | None = None
        self._start: _Place | None = None
        self._automaton: _Automaton | None = None

    def tree(self) -> _Node:
        return self._read().tree

    def start(self) -> _Place:
        """Every automaton that has this pattern shares the places that it leads to."""
        if self._start is None:
            self._start = _Place(self.name, self.tree(), _Place(self.name, _MATCHED, None))
        return self._start

    def _read(self) -> _Syntax:
        if self._syntax is None:
            self._syntax = _Syntax(self._text, lambda name: self._others[name]._read())
        return self._syntax

    def matches(self, text: str) -> bool:
        return _whole(self.walk(text), text) is not None

    def starts(self, text: str) -> bool:
        step = self.walk(text)
        return step.match is not None or bool(step.matches_at_end())

    def walk(self, text: str) -> _Step:
        if self._automaton is None:
            self._automaton = _Automaton([self.start()])
        start = self._automaton.start
        return start.jumps.get(text) or start.following(text)


def _whole(step: _Step, text: str) -> _Match | None:
    """The preferred match of all the text that has led to the step."""
    for match in step.matches_at_end():
        if match.size == len(text):
            return match
    return None


def _named(texts: dict[str, str]) -> dict[str, _Pattern]:
    patterns: dict[str, _Pattern] = {}
    for name, text in texts.items():
        patterns[name] = _Pattern(text, name, patterns)
    return patterns
