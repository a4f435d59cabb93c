"""Matches patterns with no backtracking, by an automaton that is built as text walks it.

It outlives the text, so it knows only the classes and the literals that the patterns spell.
"""

from collections import defaultdict
from functools import lru_cache
from typing import Final

from ._syntax import _Node

_Marks = tuple[tuple[_Node, int], ...]
"""The edges of captures that have been passed, each with its distance from the start."""
_Thread = tuple["_Place", _Marks]

_MATCHED: Final = _Node([])
# An automaton starts afresh when it has grown to about so many bytes.
_MOST_BYTES: Final = 2_000_000
_STEP_BYTES: Final = 600
_ENTRY_BYTES: Final = 70


class _Place:
    """A point in a pattern: `node` comes next, `done` times so far, and then `rest`.

    Counted repeats make for very many places, so each is made when text first leads to it.
    """

    __slots__ = ("_forks", "_tests", "done", "name", "node", "rest")

    def __init__(self, name: str, node: _Node, rest: "_Place | None", done: int = 0) -> None:
        self.name, self.node, self.done = name, node, done
        self.rest: _Place = rest or self
        self._forks: list[_Place] = []
        self._tests: dict[_Place, tuple[_Node, ...]] = {}

    def forks(self) -> list["_Place"]:
        """The ways into a group and past it, the preferred one first."""
        if not self._forks:
            node, done, forks = self.node, self.done + 1, []
            after = _Place(self.name, node, self.rest, done) if done < node.most else self.rest
            for series in node.options:
                place = after
                for item in reversed(series):
                    place = _Place(self.name, item, place)
                forks.append(place)
            self._forks = [*forks, self.rest] if self.done >= node.least else forks
        return self._forks

    def threads(self, marks: _Marks, at: int) -> list[_Thread]:
        """Where the forks lead: to tests of the next character, and perhaps to the match."""
        if not self.node.options and self.node is not _MATCHED:
            return [(self, marks)]
        if not self._tests:
            seen: dict[_Place, tuple[_Node, ...]] = {}
            pending: list[tuple[_Place, tuple[_Node, ...]]] = [(self, ())]
            while pending:
                place, passed = pending.pop()
                if place not in seen:
                    node = place.node
                    seen[place] = (*passed, node) if node.capture or node is _MATCHED else passed
                    if node.options:
                        pending += [(fork, seen[place]) for fork in reversed(place.forks())]
            self._tests = {place: seen[place] for place in seen if not place.node.options}
        return [
            (place, marks + tuple([(mark, at) for mark in passed]) if passed else marks)
            for place, passed in self._tests.items()
        ]


class _Match:
    __slots__ = ("name", "size", "spans")

    def __init__(self, name: str, marks: _Marks) -> None:
        self.name, self.size = name, marks[-1][1]
        self.spans: dict[str, slice] = defaultdict(_no_span)
        """A repeated capture keeps its last text. Of several with one name, the first filled."""
        edges: dict[tuple[int, str], list[int]] = {}
        for mark, at in marks:
            if mark.capture:
                edges.setdefault(mark.capture, []).append(at)
        for capture in sorted(edges):
            start, end = edges[capture][-2:]
            if start < end:
                self.spans.setdefault(capture[1], slice(start, end))


def _no_span() -> slice:
    return slice(0)


class _Step:
    """A state of the automaton: all the ways in which `depth` characters have been read."""

    __slots__ = (
        "after",
        "automaton",
        "classes",
        "depth",
        "ends",
        "is_settled",
        "jumps",
        "match",
        "spelled",
        "threads",
    )

    def __init__(
        self, automaton: "_Automaton", depth: int, spelled: int, threads: tuple[_Thread, ...]
    ) -> None:
        self.automaton, self.depth, self.threads = automaton, depth, threads
        self.spelled = spelled
        """How many of the last characters stand literally in a pattern."""
        self.jumps: dict[str, _Step] = {}
        """Where pieces of such literals lead, since a tag is mostly cut in the same places."""
        matches = [one for one in threads if one[0].node is _MATCHED]
        self.match = _Match(matches[0][0].name, matches[0][1]) if matches else None
        """The best so far."""
        self.is_settled = len(matches) == len(threads)
        classes, count = _classes(frozenset([place.node.listed for place, _ in threads]))
        self.classes = classes
        """Characters that all its tests treat alike have one number, and the unlisted have 0."""
        self.after: list[_Step | None] = [None] * count
        self.ends: list[_Match] | None = None

    def following(self, text: str) -> "_Step":
        """Reads until more would change nothing, or there is no more."""
        step = self
        for character in text:
            step = step.after[step.classes.get(character, 0)] or step._learn(character)
            if step.is_settled:
                break
        if step.spelled >= len(text) == step.depth - self.depth and text not in self.jumps:
            self.jumps[text] = step
            self.automaton.grow(_ENTRY_BYTES + len(text))
        return step

    def _learn(self, character: str) -> "_Step":
        tests = [place.node for place, _ in self.threads]
        is_spelled = any(one.listed == {character} and not one.is_negated for one in tests)
        spelled = self.spelled + 1 if is_spelled else 0
        step = self.automaton.step(self.depth + 1, spelled, self._threads_after(character))
        self.after[self.classes.get(character, 0)] = step
        return step

    def matches_at_end(self) -> list[_Match]:
        """If no more text comes. The preferred one is first."""
        if self.ends is None:
            ended = self._threads_after("")
            self.ends = [_Match(at.name, marks) for at, marks in ended if at.node is _MATCHED]
        return self.ends

    def _threads_after(self, character: str) -> tuple[_Thread, ...]:
        """The best first. A match ends the patterns that yield to it, but not its own threads."""
        threads: list[_Thread] = []
        seen: set[_Place] = set()
        winner = None
        for place, marks in self.threads:
            if winner is not None and place.name != winner:
                break
            following = []
            if place.node is _MATCHED:
                following = [(place, marks)] if winner is None or not character else []
            elif place.node.passes(character):
                following = place.rest.threads(marks, self.depth + (not place.node.looks))
            for thread in following:
                if thread[0].node is _MATCHED:
                    winner = place.name
                elif thread[0] in seen:
                    continue
                seen.add(thread[0])
                threads.append(thread)
        return tuple(threads)


class _Automaton:
    """`starts` are those of its patterns, by priority."""

    __slots__ = ("_size", "_steps", "start")

    def __init__(self, starts: list[_Place]) -> None:
        self._steps: dict[object, _Step] = {}
        self._size = 0
        self.start = _Step(self, 0, 0, tuple([one for at in starts for one in at.threads((), 0)]))

    def step(self, depth: int, spelled: int, threads: tuple[_Thread, ...]) -> _Step:
        key = (depth, spelled, threads) if threads else (0, 0, threads)
        if (known := self._steps.get(key)) is None:
            known = self._steps[key] = _Step(self, key[0], key[1], threads)
            self.grow(_STEP_BYTES + _ENTRY_BYTES * sum([1 + len(one[1]) for one in threads]))
        return known

    def grow(self, size: int) -> None:
        self._size += size
        if self._size > _MOST_BYTES:
            self._steps, self._size = {}, 0
            self.start.after, self.start.jumps = [None] * len(self.start.after), {}


@lru_cache(maxsize=4096)
def _classes(tests: frozenset[frozenset[str]]) -> tuple[dict[str, int], int]:
    """The small tests go first, so that a whole script's letters are seldom copied."""
    parts: list[frozenset[str]] = []
    numbers: dict[str, int] = {}
    for test in sorted(tests, key=len):
        halves = [half for part in parts for half in (part & test, part - test)]
        parts = [part for part in (*halves, test.difference(*parts)) if part]
    for number, part in enumerate(parts, 1):
        numbers |= dict.fromkeys(part, number)
    return numbers, len(parts) + 1
