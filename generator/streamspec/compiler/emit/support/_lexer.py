"""Finds the patterns of a scanner's state, with an automaton that is built as text walks it."""

from bisect import bisect
from typing import Any, Final

from ._patterns import _MATCHED, _SHORT, _Pattern, _Place

# An automaton starts afresh when it has grown to about so many bytes.
_MOST_BYTES: Final = 2_000_000
_STATE_BYTES: Final = 450
_PLACE_BYTES: Final = 8
_STEP_BYTES: Final = 100


class _Token:
    """What begins a text. Only one with a `shortcut` has a run, which is all that is decided."""

    __slots__ = (
        "captures",
        "escaped",
        "name",
        "run",
        "run_size",
        "shortcut",
        "size",
        "state",
        "tail",
        "text",
    )

    run: str
    run_size: int
    escaped: str
    """The run, as it stands in a JSON string."""
    state: Any
    """Where the run leads."""
    tail: str
    """What follows it."""

    def __init__(self, name: str, text: str, captures: dict[str, str]) -> None:
        self.name = name
        """That of a pattern, or `text`. It is empty if only more text can tell."""
        self.text = text
        """The match, or the plain text. Plain text in a long chunk is left for `run` to find."""
        self.size = len(text)
        self.captures = captures
        self.shortcut: str | None = None


_NO_CAPTURES: Final[dict[str, str]] = {}
_PLAIN: Final = _Token("text", "", _NO_CAPTURES)
_UNDECIDED: Final = _Token("", "", _NO_CAPTURES)


class _Progress:
    """A state of the automaton: all the places that some text leads to."""

    __slots__ = ("after", "is_settled", "outranked", "places", "taken", "winner")

    def __init__(
        self, places: tuple[_Place, ...], outranked: tuple[_Place, ...], winner: str, taken: int
    ) -> None:
        self.places = places
        """Those that could give a better match than any so far, the best first."""
        self.outranked = outranked
        """Those that the pattern of the best match likes less. Text is held for them too."""
        self.winner = winner
        """The pattern that the last character has matched, if any."""
        self.taken = taken
        """1 if that character is part of the match, and 0 if a lookahead saw it."""
        self.is_settled = not places and not outranked
        self.after: dict[str, _Progress] = {}


class _Lexer:
    """`names` are by priority. Each match holds one of the `anchors`, in its first `reach`
    characters, so long text is searched for those alone.
    """

    __slots__ = (
        "_anchors",
        "_inert",
        "_known",
        "_names",
        "_patterns",
        "_reach",
        "_size",
        "_start",
        "_waiting",
    )

    def __init__(
        self, patterns: dict[str, _Pattern], names: list[str], anchors: list[str], reach: int
    ) -> None:
        self._patterns, self._names, self._anchors, self._reach = patterns, names, anchors, reach
        self._start: _Progress | None = None
        self._known: dict[object, _Progress] = {}
        self._size = 0
        self._inert: set[str] = set()
        """Characters that are known to begin no match."""
        self._waiting: tuple[str, _Progress, str, int] | None = None
        """The last undecided text, and how far it got, so that a long tail is read only once."""

    def first(self, text: str) -> _Token:
        """What begins a short text."""
        if text and self._inert.issuperset(text):
            return _Token("text", text, _NO_CAPTURES)
        if (token := self.match(text, 0)) is not _PLAIN:
            return token
        return _Token("text", text[: self._first_match(text, 1, len(text))], _NO_CAPTURES)

    def run(self, source: str, at: int, most: int) -> str:
        """The plain text that begins at `at`: up to `most` characters of it, but at least one."""
        end, limit = at + 1, min(at + most, len(source))
        while end < limit:
            end = self._skip(source, end, limit)
            stop = min(end + self._reach, limit)
            if (end := self._first_match(source, end, stop)) < stop:
                break
        return source[at:end]

    def _skip(self, source: str, at: int, limit: int) -> int:
        """No match begins before the result. Windows double, so a near match is found quickly."""
        width = _SHORT + self._reach
        while True:
            nearest = edge = min(at + width, limit)
            for anchor in self._anchors:
                found = source.find(anchor, at, nearest + len(anchor))
                nearest = found if 0 <= found < nearest else nearest
            if nearest < edge or edge == limit:
                return max(at, nearest - self._reach + 1)
            at, width = edge - self._reach, width * 2

    def _first_match(self, source: str, start: int, stop: int) -> int:
        """Where a match or an undecided tail first begins, or else `stop`."""
        for at in range(start, stop):
            if source[at] not in self._inert and self.match(source, at) is not _PLAIN:
                return at
        return stop

    def match(self, source: str, at: int) -> _Token:
        progress, name, length, known = self._start or self._afresh(), "", 0, 0
        waiting = self._waiting
        if waiting and source.startswith(waiting[0], at):
            tail, progress, name, length = waiting
            known = len(tail)
        for index in range(at + known, len(source)):
            character = source[index]
            progress = progress.after.get(character) or self._step(progress, character)
            if progress.winner:
                name, length = progress.winner, index + progress.taken - at
            if progress.is_settled:
                return self._token(name, source[at : at + length + 1], length) if name else _PLAIN
        self._waiting = source[at:], progress, name, length
        return _UNDECIDED

    def _token(self, name: str, seen: str, length: int) -> _Token:
        pattern = self._patterns[name]
        captures = pattern.read(seen).ends[length] if pattern.captures else _NO_CAPTURES
        return _Token(name, seen[:length], captures)

    def last(self, tail: str) -> _Token:
        """No more text will come, so a match at the start of the tail counts."""
        is_cut = False
        for name in self._names:
            reading = self._patterns[name].read(tail)
            is_cut_before, is_cut = is_cut, is_cut or reading.is_cut
            if is_cut and len(tail) in reading.ends:
                return _Token(name, tail, reading.ends[len(tail)])
            # A fallback that looks ahead tells where another pattern broke off. A cut is no break.
            if reading.ends and not (is_cut_before and self._patterns[name].looks_ahead()):
                length = next(iter(reading.ends))
                return _Token(name, tail[:length], reading.ends[length])
        return _UNDECIDED

    def _afresh(self) -> _Progress:
        self._known, self._size, self._inert, self._waiting = {}, 0, set(), None
        tests = [test for name in self._names for test in self._patterns[name].start().tests()]
        start = self._start = _Progress(tuple(tests), (), "", 0)
        return start

    def _step(self, before: _Progress, character: str) -> _Progress:
        if self._size > _MOST_BYTES:
            self._afresh()
        code, winner, taken = ord(character), "", 0
        places: dict[_Place, None] = {}
        others: list[_Place] = []
        for test in before.places:
            for place in test.rest.tests() if bisect(test.node.bounds, code) % 2 else []:
                if winner:
                    others.append(place)
                elif place.node is _MATCHED:
                    winner, taken = place.name, 0 if test.node.looks else 1
                else:
                    places[place] = None
        for test in before.outranked:
            others += test.rest.tests() if bisect(test.node.bounds, code) % 2 else []
        best = winner or (before.outranked[0].name if before.outranked else "")
        outranked = {one: None for one in others if one.name == best and one.node is not _MATCHED}
        key = tuple(places), tuple(outranked), winner, taken
        after = self._known.get(key)
        if after is None:
            after = self._known[key] = _Progress(*key)
            self._size += _STATE_BYTES + _PLACE_BYTES * (len(places) + len(outranked))
        self._size += _STEP_BYTES
        if before is self._start and after.is_settled and not winner:
            self._inert.add(character)
        before.after[character] = after
        return after


_NO_PATTERNS: Final = _Lexer({}, [], [], 1)
