"""Automata over trees, built only as far as they are walked.

A *rest* is what remains to be matched: a stack of nodes, and a state of the nondeterministic
automaton. Counted repeats make the full automata far too large to build, as libraries do.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import le

from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.tree import Ahead, Capture, Choice, Node, Ranges, Repeat, Series

_Counted = tuple[Repeat, int]
_Rest = tuple[Node | _Counted, ...]


@lru_cache(maxsize=1 << 16)
def _moves(start: _Rest) -> tuple[bool, tuple[tuple[Ranges, _Rest], ...]]:
    """Whether a rest may stop here, and where each symbol takes it."""
    accepts, moves = False, []
    pending, seen = [start], set[_Rest]()
    while pending:
        if (rest := pending.pop()) in seen:
            continue
        seen.add(rest)
        if not rest:
            accepts = True
            continue
        after = rest[1:]
        match rest[0]:
            case tree.Symbols(ranges) | Ahead(ranges):
                moves.append((ranges, after))
            case Series(items):
                pending.append((*items, *after))
            case Choice(items):
                pending += [(item, *after) for item in reversed(items)]
            case Capture(item=item):
                pending.append((item, *after))
            case Repeat() as repeat:
                pending.append(((repeat, 0), *after))
            case (repeat, done):
                if repeat.most is None or done < repeat.most:
                    more = min(done + 1, repeat.most or repeat.least)
                    pending.append((repeat.item, (repeat, more), *after))
                if done >= repeat.least:
                    pending.append(after)
    return accepts, tuple(moves)


class Progress:
    """A state of the deterministic automaton for several trees at once."""

    def __init__(self, rests: frozenset[_Rest], known: dict[frozenset[_Rest], Progress]) -> None:
        self._known = known
        self._next: dict[int, Progress] = {}
        self._moves = [move for rest in rests for move in _moves(rest)[1]]
        self.accepts = any(_moves(rest)[0] for rest in rests)
        self.can_go_on = bool(self._moves)
        self.is_dead = not rests

    @classmethod
    def of(cls, trees: Iterable[Node]) -> Progress:
        return cls(frozenset((node,) for node in trees), {})

    def after(self, symbol: int) -> Progress:
        if symbol not in self._next:
            rests = frozenset(rest for ranges, rest in self._moves if tree.contains(ranges, symbol))
            if rests not in self._known:
                self._known[rests] = Progress(rests, self._known)
            self._next[symbol] = self._known[rests]
        return self._next[symbol]

    @cached_property
    def branches(self) -> list[tuple[tuple[int, int], Progress]]:
        """The ranges of characters that keep a match possible, in order."""
        cuts = {cut for ranges, _ in self._moves for low, high in ranges for cut in (low, high + 1)}
        spans = pairwise(sorted({min(cut, tree.END) for cut in cuts}))
        branches = [((low, end - 1), self.after(low)) for low, end in spans]
        return [(span, progress) for span, progress in branches if not progress.is_dead]


@lru_cache(maxsize=1 << 16)
def _outline(rest: _Rest) -> tuple[Hashable, tuple[int, ...]]:
    """A rest without the counts of the repeats that may stop, and those counts."""
    spare = {at: one for at, one in enumerate(rest) if isinstance(one, tuple)}
    spare = {at: (repeat, done) for at, (repeat, done) in spare.items() if done >= repeat.least}
    outline = tuple((spare[at][0],) if at in spare else one for at, one in enumerate(rest))
    return outline, tuple(done for _, done in spare.values())


def _together(one: Node, other: Node) -> Iterator[tuple[_Rest, _Rest, str]]:
    """What is left of both after one text, shortest first.

    A pair that has only used up more of its repeats than an earlier one can match nothing new.
    """
    pending: list[tuple[_Rest, _Rest, str]] = [((one,), (other,), "")]
    seen = defaultdict[Hashable, list[tuple[int, ...]]](list)
    for left, right, text in pending:
        yield left, right, text
        right_moves = _moves(right)[1]
        for left_ranges, left_rest in _moves(left)[1]:
            for right_ranges, right_rest in right_moves:
                if shared := tree.intersection(left_ranges, right_ranges):
                    (a, a_counts), (b, b_counts) = _outline(left_rest), _outline(right_rest)
                    counts, earlier = a_counts + b_counts, seen[a, b]
                    if not any(all(map(le, fewer, counts)) for fewer in earlier):
                        earlier.append(counts)
                        pending.append((left_rest, right_rest, text + plainest(shared)))


def common_start(one: Node, other: Node) -> str | None:
    """The shortest text at whose start both could match, if there is any."""
    pairs = _together(one, other)
    return next((text for left, right, text in pairs if _moves(left)[0] or _moves(right)[0]), None)


def common_match(one: Node, other: Node) -> str | None:
    """The shortest text that is a whole match of both, if there is any."""
    pairs = _together(one, other)
    return next((text for left, right, text in pairs if _moves(left)[0] and _moves(right)[0]), None)


def distinction(one: Node, other: Node) -> str | None:
    """The shortest text that is a whole match of just one of them, if there is any."""
    start = Progress.of([one]), Progress.of([other])
    pending, seen = [(start, "")], {start}
    for (left, right), text in pending:
        if left.accepts != right.accepts:
            return text
        spans = [span for side in (left, right) for span, _ in side.branches]
        cuts = {cut for low, high in spans for cut in (low, high + 1)}
        for low, end in pairwise(sorted(cuts)):
            if (pair := (left.after(low), right.after(low))) not in seen:
                seen.add(pair)
                pending.append((pair, text + plainest(((low, end - 1),))))
    return None


@lru_cache(maxsize=1 << 12)
def plainest(ranges: Ranges) -> str:
    """A readable member of a class."""
    for character in "xa0 .\n":
        if tree.contains(ranges, ord(character)):
            return character
    return "" if ranges[0][0] == tree.END else chr(ranges[0][0])


def overhang(long: Node, short: Node) -> int:
    """How many symbols, up to two, a match of `long` can take past the end of one of `short`."""
    most = 0
    for left, right, _ in _together(long, short):
        if _moves(right)[0] and (left_moves := _moves(left)[1]):
            most = 1
            if any(_moves(rest)[1] for _, rest in left_moves):
                return 2
    return most
