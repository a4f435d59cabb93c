"""Finds literals that every match must hold near its start.

`str.find` passes over text ten times as fast as a test of each character, so a lexer looks for
these first.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.tree import Capture, Choice, Node, Repeat, Series

_MOST_LITERALS = 24
_FURTHEST = 32
_RARE_LENGTH = 3
_LONGEST_LITERAL = 12


class Anchors(NamedTuple):
    literals: frozenset[str]
    reach: int
    """A match's first `reach` characters hold a whole literal."""


_ANYWHERE = Anchors(frozenset([""]), _FURTHEST)


def anchors(trees: Iterable[Node]) -> Anchors:
    literals, reach = _any_of([_best(node) for node in trees])
    needed = (one for one in literals if not any(x != one and x in one for x in literals))
    return Anchors(frozenset(needed), reach)


def _best(node: Node) -> Anchors:
    """Rare literals, then few of them, then early ones."""

    def merit(one: Anchors) -> tuple[int, int]:
        return min([_RARE_LENGTH, *map(len, one.literals)]), -len(one.literals)

    return max(_candidates(node), key=merit, default=_ANYWHERE)


def _candidates(node: Node) -> Iterator[Anchors]:
    lead, items = 0, _flat(node)
    for number, item in enumerate(items):
        if lead > _FURTHEST:
            return
        literals, reach = _own(item, items[number + 1 : number + _LONGEST_LITERAL])
        if "" not in literals and lead + reach <= _FURTHEST:
            yield Anchors(literals, lead + reach)
        lead += tree.longest(item)


def _own(item: Node, following: list[Node]) -> Anchors:
    match item:
        case tree.Symbols() if literal := _literal([item, *following]):
            return Anchors(frozenset([literal]), len(literal))
        case tree.Symbols(ranges) if sum(b - a + 1 for a, b in ranges) <= _MOST_LITERALS:
            return Anchors(frozenset(chr(c) for a, b in ranges for c in range(a, b + 1)), 1)
        case Choice(options):
            return _any_of([_best(option) for option in options])
        case Repeat(repeated, least) if least:
            return _best(repeated)
    return _ANYWHERE


def _any_of(options: list[Anchors]) -> Anchors:
    literals = frozenset[str]().union(*(one.literals for one in options))
    if "" in literals or len(literals) > _MOST_LITERALS:
        return _ANYWHERE
    return Anchors(literals, max((one.reach for one in options), default=1))


def _literal(items: list[Node]) -> str:
    """The characters with which these must begin."""
    text = ""
    for item in items:
        match item:
            case tree.Symbols(((low, high),)) if low == high:
                text += chr(low)
            case _:
                break
    return text


def _flat(node: Node) -> list[Node]:
    if isinstance(node, Series | Capture):
        return [item for part in tree.parts(node) for item in _flat(part)]
    return [node]
