"""Slips in patterns and markers. One in a pattern is in all that are made of it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from streamspec.compiler.audit.mutants.mutant import Mutant
from streamspec.compiler.faults import Faults
from streamspec.compiler.load.formats import with_spelling
from streamspec.compiler.model.spec import Spec
from streamspec.compiler.model.terms import Matches
from streamspec.compiler.patterns import regex, tree
from streamspec.compiler.patterns.tree import Ahead, Choice, Node, Repeat, Series, Symbols

_NOTHING = Series(())
_ANYTHING = Symbols(((0, tree.LAST_CHARACTER),))


def pattern_mutants(spec: Spec) -> Iterator[Mutant]:
    used = {pattern.tree for state in spec.states.values() for pattern in state.patterns}
    used |= {term.pattern.tree for term in spec.terms() if isinstance(term, Matches)}
    in_use = {node for root in used for node in _possible_nodes(root)}
    # A pattern that only names another has the other's tree.
    patterns = sorted(spec.patterns.values(), key=lambda pattern: "{" not in pattern.written)
    names = {pattern.tree: pattern.name for pattern in patterns}
    for root, name in names.items():
        others = {node: other for node, other in names.items() if node is not root}
        for old, new, change in _slips(root, others):
            if old in in_use:
                make = partial(_made, spec, old, new)
                yield Mutant(spec.patterns[name].at, "pattern", f"{name}: {change}", make)


def _possible_nodes(node: Node) -> Iterator[Node]:
    if tree.can_match(node):
        yield node
        for part in tree.parts(node):
            yield from _possible_nodes(part)


def _slips(node: Node, others: Mapping[Node, str]) -> Iterator[tuple[Node, Node, str]]:
    def shown(part: Node) -> str:
        text = f"{{{others[part]}}}" if part in others else regex.written(part, others)
        return f"`{text.encode('unicode_escape').decode() if not text.isprintable() else text}`"

    match node:
        case Choice(items):
            for item in filter(tree.can_match, items):
                rest = tuple(other for other in items if other is not item)
                yield node, Choice(rest), f"drop the alternative {shown(item)}"
        case Repeat(item, 0) if tree.can_match(item):
            yield node, _NOTHING, f"drop {shown(node)}"
        case Repeat(item, least, most) if least != most:
            yield node, Repeat(item, least, least), f"only {least} of {shown(node)}"
        case Ahead():
            yield node, _NOTHING, f"drop {shown(node)}"
        case Symbols(ranges) if len(ranges) > 1 and tree.contains(ranges, tree.LAST_CHARACTER):
            yield node, _ANYTHING, f"any character for {shown(node)}"
        case Symbols(ranges) if len(ranges) > 1:
            yield node, Symbols(ranges[:-1]), f"drop the last range of {shown(node)}"
        case Series((*items, Symbols(((low, high),)))) if low == high and items:
            yield node, Series(tuple(items)), f"drop the last character of {shown(node)}"
    for part in tree.parts(node):
        if part not in others:
            yield from _slips(part, others)


def _made(spec: Spec, old: Node, new: Node) -> Spec:
    def changed(node: Node) -> Node:
        if node is old:
            return new
        parts = tuple(map(changed, tree.parts(node)))
        if parts == tree.parts(node):
            return node
        if isinstance(node, Series | Choice):
            return replace(node, items=parts)
        assert isinstance(node, Repeat | tree.Capture)
        return replace(node, item=parts[0])

    patterns = {
        name: one if (root := changed(one.tree)) is one.tree else replace(one, tree=root)
        for name, one in spec.patterns.items()
    }
    return with_spelling(spec, patterns, Faults())
