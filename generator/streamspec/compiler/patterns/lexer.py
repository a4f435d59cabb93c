"""Joins a state's patterns into the expressions by which generated code reads text.

Patterns that begin alike share their beginning, so that it is compiled and matched only once.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import TypeVar

from streamspec.compiler.patterns import regex, tree
from streamspec.compiler.patterns.automaton import Progress
from streamspec.compiler.patterns.pattern import Pattern

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Tier:
    """Patterns of which at most one can match at a place."""

    unfinished: str
    """Matches, to the end of the text, what more text could extend to a match."""
    whole: str
    """Its last group is named after the pattern that matched."""


@dataclass(frozen=True)
class Lexer:
    start: str
    """Matches wherever a pattern might."""
    tiers: list[Tier]
    """Fallbacks come after what they yield to."""
    first: tree.Ranges
    """The characters that a match can begin with."""
    core: str = ""
    """Like `start`, without the patterns' optional beginnings, if that is quicker to search for."""
    lead: int = 0
    """How far before its core a match can start."""


def lexer(patterns: tuple[Pattern, ...]) -> Lexer:
    plain = Lexer(
        regex.start(pattern.tree for pattern in patterns),
        [Tier(_unfinished(tier), _whole(tier)) for tier in _tiers(patterns)],
        _first([pattern.tree for pattern in patterns]),
    )
    cores: list[tree.Node] = [
        tree.Series(tuple(dropwhile(_is_optional, _flat(p.tree)))) for p in patterns
    ]
    if _is_one_character(plain.first) or not _is_one_character(_first(cores)):
        return plain
    lead = max(
        tree.longest(p.tree) - tree.longest(core) for p, core in zip(patterns, cores, strict=True)
    )
    return replace(plain, core=regex.start(cores), lead=lead)


def _first(trees: list[tree.Node]) -> tree.Ranges:
    return tree.merged(span for span, _ in Progress.of(trees).branches)


def _is_optional(node: tree.Node) -> bool:
    return not tree.shortest(node)


def _is_one_character(ranges: tree.Ranges) -> bool:
    """`re` finds a single character three times as fast as one of several."""
    return len(ranges) == 1 and ranges[0][0] == ranges[0][1]


def _tiers(patterns: tuple[Pattern, ...]) -> list[list[Pattern]]:
    tiers: list[list[Pattern]] = [[]]
    for pattern in patterns:
        if any(map(pattern.yields_to, tiers[-1])):
            tiers.append([])
        tiers[-1].append(pattern)
    return tiers


def _unfinished(tier: list[Pattern]) -> str:
    shared = _factored([_flat(p.tree) for p in tier], regex.whole, tree.Series, tree.Choice)
    return regex.could_be_unfinished(shared) + regex.unfinished(shared) + r"\Z"


def _whole(tier: list[Pattern]) -> str:
    texts = []
    for pattern in tier:
        groups = iter(pattern.groups)
        items = [regex.whole(item, groups) for item in _flat(pattern.tree)]
        texts.append([*items, f"(?P<{pattern.name}>)"])
    return _factored(texts, str, "".join, lambda options: f"(?:{'|'.join(options)})")


def _flat(node: tree.Node) -> list[tree.Node]:
    if isinstance(node, tree.Series):
        return [item for part in node.items for item in _flat(part)]
    return [node]


def _factored(
    rows: list[list[_Item]],
    key: Callable[[_Item], Hashable],
    series: Callable[[tuple[_Item, ...]], _Item],
    choice: Callable[[tuple[_Item, ...]], _Item],
) -> _Item:
    shared = 0
    while all(len(row) > shared for row in rows) and len({key(row[shared]) for row in rows}) == 1:
        shared += 1
    forks: dict[Hashable, list[list[_Item]]] = {}
    for row in rows:
        forks.setdefault(key(row[shared]) if len(row) > shared else None, []).append(row[shared:])
    if len(forks) == 1:
        return series(tuple(rows[0]))
    options = tuple(_factored(fork, key, series, choice) for fork in forks.values())
    return series((*rows[0][:shared], choice(options)))
