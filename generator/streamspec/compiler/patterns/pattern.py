"""A named pattern, and the plain lexer by which the interpreter reads text."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from streamspec.compiler.faults import Position
from streamspec.compiler.patterns import regex, tree
from streamspec.compiler.patterns.automaton import Progress, common_start, plainest

_SAMPLE_TRIES = 24


@dataclass(frozen=True, eq=False)
class Pattern:
    name: str
    at: Position
    written: str
    tree: tree.Node
    fallback_of: frozenset[str] = frozenset()
    about: str = ""

    @cached_property
    def groups(self) -> dict[str, str]:
        """The capture that each group of `text` stands for. Alternatives may repeat a capture."""
        names = tree.capture_names(self.tree)
        return {f"{self.name}__{n}_{name}": name for n, name in enumerate(names, 1)}

    @cached_property
    def text(self) -> str:
        return regex.whole(self.tree, iter(self.groups))

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.text)

    @cached_property
    def hold_back(self) -> int:
        """The longest text that can be an unfinished match."""
        return tree.longest(self.tree) - 1

    @cached_property
    def looks_ahead(self) -> bool:
        return tree.looks_ahead(self.tree)

    def yields_to(self, other: Pattern) -> bool:
        to_all = "all" in self.fallback_of and "all" not in other.fallback_of
        return other.name in self.fallback_of or (to_all and self.name not in other.fallback_of)

    def fields(self, found: re.Match[str]) -> dict[str, str]:
        fields = {"text": found[0]}
        for group, capture in self.groups.items():
            fields[capture] = fields.get(capture) or found[group] or ""
        return fields

    @cached_property
    def samples(self) -> tuple[str, ...]:
        """Some short matches, shortest first, that differ in their choices."""
        chance = random.Random(0)
        texts = {_sample(self.tree, chance, n / _SAMPLE_TRIES) for n in range(_SAMPLE_TRIES)}
        return tuple(sorted(texts, key=lambda text: (len(text), text)))


def _sample(node: tree.Node, chance: random.Random, variety: float) -> str:
    match node:
        case tree.Symbols(ranges):
            return plainest(ranges)
        case tree.Choice(items):
            # `random()` is the one method that gives the same numbers in every Python.
            varied = chance.random() < variety
            return _sample(items[int(chance.random() * len(items)) * varied], chance, variety)
        case tree.Repeat(item, least, most):
            count = least + (least != most and chance.random() < variety)
            return "".join(_sample(item, chance, variety) for _ in range(count))
    return "".join(_sample(part, chance, variety) for part in tree.parts(node))


@lru_cache(maxsize=1 << 12)
def overlap(one: Pattern, other: Pattern) -> str | None:
    return common_start(one.tree, other.tree)


@lru_cache(maxsize=1 << 10)
def automaton(patterns: tuple[Pattern, ...]) -> Progress:
    return Progress.of(pattern.tree for pattern in patterns)


def is_unfinished(patterns: tuple[Pattern, ...], text: str, at: int) -> bool:
    progress = automaton(patterns)
    for index in range(at, len(text)):
        progress = progress.after(ord(text[index]))
        if not progress.can_go_on:
            return False
    return True


def next_input(
    patterns: tuple[Pattern, ...], text: str, at: int, ending: bool
) -> tuple[str, dict[str, str]] | None:
    """The input at `at` and its fields, or `None` if the rest of the text must be held."""
    if automaton(patterns).after(ord(text[at])).is_dead:
        return "text", {"text": text[at]}
    some_wait, is_cut = is_unfinished(patterns, text, at), False
    for pattern in patterns:
        waits = some_wait and is_unfinished((pattern,), text, at)
        if waits and not ending:
            return None
        found = pattern.compiled.fullmatch(text, at) if waits or is_cut else None
        # A fallback that looks ahead tells where another pattern broke off, and a cut is no break.
        if not found and not (is_cut and pattern.looks_ahead):
            found = pattern.compiled.match(text, at)
        if found:
            return pattern.name, pattern.fields(found)
        is_cut |= waits
    return None if is_cut else ("text", {"text": text[at]})
