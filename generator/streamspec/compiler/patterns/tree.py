"""The tree of a regular expression. Nodes compare by identity, so they hash quickly."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

LAST_CHARACTER = 0x10FFFF
END = LAST_CHARACTER + 1
"""The end of input, which a negative lookahead accepts as if it were a character."""

Ranges = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Symbols:
    ranges: Ranges


@dataclass(frozen=True, eq=False)
class Ahead:
    """Tests the next symbol and leaves it unread."""

    ranges: Ranges


@dataclass(frozen=True, eq=False)
class Series:
    items: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Choice:
    items: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Repeat:
    item: Node
    least: int
    most: int | None
    """`None` only in a property's sequence."""


@dataclass(frozen=True, eq=False)
class Capture:
    name: str
    item: Node


Node = Symbols | Ahead | Series | Choice | Repeat | Capture


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    result: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if result and low <= result[-1][1] + 1:
            result[-1] = (result[-1][0], max(high, result[-1][1]))
        else:
            result.append((low, high))
    return tuple(result)


def complement(ranges: Ranges, last: int = LAST_CHARACTER) -> Ranges:
    lows = [0, *(high + 1 for _, high in ranges)]
    highs = [*(low - 1 for low, _ in ranges), last]
    return tuple((low, high) for low, high in zip(lows, highs, strict=True) if low <= high)


@lru_cache(maxsize=1 << 14)
def intersection(one: Ranges, other: Ranges) -> Ranges:
    pairs = ((max(a, c), min(b, d)) for a, b in one for c, d in other)
    return tuple((low, high) for low, high in pairs if low <= high)


@lru_cache(maxsize=1 << 14)
def contains(ranges: Ranges, symbol: int) -> bool:
    return any(low <= symbol <= high for low, high in ranges)


def parts(node: Node) -> tuple[Node, ...]:
    match node:
        case Series(items) | Choice(items):
            return items
        case Repeat(item=item) | Capture(item=item):
            return (item,)
    return ()


@lru_cache(maxsize=1 << 14)
def shortest(node: Node) -> int:
    """The length of the shortest match."""
    match node:
        case Symbols():
            return 1
        case Choice(items):
            return min(map(shortest, items))
        case Repeat(item, least):
            return least * shortest(item)
    return sum(map(shortest, parts(node)))


@lru_cache(maxsize=1 << 14)
def longest(node: Node) -> int:
    """How many characters it may take to settle a match, lookahead included."""
    match node:
        case Symbols() | Ahead():
            return 1
        case Choice(items):
            return max(map(longest, items))
        case Repeat(item, _, most):
            return (most or 0) * longest(item)
    return sum(map(longest, parts(node)))


def looks_ahead(node: Node) -> bool:
    return isinstance(node, Ahead) or any(map(looks_ahead, parts(node)))


def capture_names(node: Node) -> list[str]:
    """In the order of their opening brackets, with repeats."""
    own = [node.name] if isinstance(node, Capture) else []
    return own + [name for part in parts(node) for name in capture_names(part)]


def certain_captures(node: Node) -> list[str]:
    """Those that take part in every match."""
    own = [node.name] if isinstance(node, Capture) else []
    inside = parts(node) if isinstance(node, Series | Capture) else ()
    return own + [name for part in inside for name in certain_captures(part)]


@lru_cache(maxsize=1 << 14)
def can_match(node: Node) -> bool:
    """False for an absent marker, and for what cannot do without one."""
    match node:
        case Symbols(ranges):
            return bool(ranges)
        case Choice(items):
            return any(map(can_match, items))
        case Repeat(least=0):
            return True
    return all(map(can_match, parts(node)))
