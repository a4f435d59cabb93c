"""Proves a spec's own claims on its graph, or finds the shortest run that breaks one."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import TypeVar

from streamspec.compiler.check.counterexample import described_run
from streamspec.compiler.check.explore import MAX_STEPS, Edge, Graph
from streamspec.compiler.check.slicing import observed
from streamspec.compiler.faults import Fault, fault
from streamspec.compiler.model.spec import Property
from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.automaton import Progress

_Memory = TypeVar("_Memory", bound=Hashable)
_Events = tuple[str, ...]


def property_faults(graph: Graph) -> Iterator[Fault]:
    for claim in graph.sliced.spec.properties:
        if reason := _PROVERS[claim.kind](graph, claim):
            yield Fault(claim.at, f"the property '{claim.name}' is false: {reason}")


def _search(
    graph: Graph,
    claim: Property,
    start: _Memory,
    remember: Callable[[_Memory, _Events], _Memory],
    is_bad: Callable[[int, _Memory], bool],
) -> str:
    """Follows every run together with what a claim remembers of its events."""
    entered_by: dict[tuple[int, _Memory], tuple[Edge, _Memory] | None]
    entered_by = {(node, start): None for node in graph.starts}
    pending, remember = list(entered_by), cache(remember)
    for node, memory in pending:
        if is_bad(node, memory):
            path = []
            while step := entered_by[node, memory]:
                edge, memory = step
                path.append(edge)
                node = edge.source
            return f"the shortest run that breaks it{described_run(graph, path[::-1], node)}"
        for edge in graph.edges[node]:
            if (following := (edge.target, remember(memory, edge.events))) not in entered_by:
                entered_by[following] = edge, memory
                pending.append(following)
        if len(pending) > MAX_STEPS:
            raise fault(claim.at, f"this takes more than {MAX_STEPS:,} steps to prove")
    return ""


def _always(graph: Graph, claim: Property) -> str:
    watched = frozenset(observed(claim.guard.walk()))
    return _search(
        graph,
        claim,
        frozenset[str](),
        lambda seen, events: seen | watched.intersection(events),
        lambda node, seen: False in graph.outcomes(claim.guard, node, seen=seen),
    )


def _goals(graph: Graph, claim: Property) -> list[int]:
    return [node for node in range(len(graph.runs)) if True in graph.outcomes(claim.guard, node)]


def _reachable(graph: Graph, claim: Property) -> str:
    return "" if _goals(graph, claim) else "no run makes it true"


def _can_reach(graph: Graph, claim: Property) -> str:
    sources: list[list[int]] = [[] for _ in graph.runs]
    for edge in graph.all_edges():
        sources[edge.target].append(edge.source)
    pending = _goals(graph, claim)
    stuck = set(range(len(graph.runs))).difference(pending)
    for node in pending:
        rescued = stuck.intersection(sources[node])
        stuck -= rescued
        pending += rescued
    if not stuck:
        return ""
    run = described_run(graph, graph.path_to(min(stuck)), min(stuck))
    return f"it cannot become true after this run{run}"


def monitored(claim: Property) -> tree.Node:
    """What the events of a whole run are matched against."""
    assert claim.sequence
    if claim.kind != "never":
        return claim.sequence.tree
    anything = tree.Repeat(tree.Symbols(((0, len(claim.sequence.watched)),)), 0, None)
    return tree.Series((anything, claim.sequence.tree, anything))


def _sequence(graph: Graph, claim: Property) -> str:
    assert claim.sequence
    symbols = {event: symbol for symbol, event in enumerate(claim.sequence.watched)}

    def advance(progress: Progress, events: _Events) -> Progress:
        for event in events:
            progress = progress.after(symbols[event]) if event in symbols else progress
        return progress

    def is_bad(node: int, progress: Progress) -> bool:
        if claim.kind == "never":
            return progress.accepts
        return progress.is_dead or (
            claim.whole and graph.runs[node].is_final and not progress.accepts
        )

    return _search(graph, claim, Progress.of([monitored(claim)]), advance, is_bad)


def _after(graph: Graph, claim: Property) -> str:
    watched = frozenset(observed(claim.guard.walk()))

    @cache
    def applies(node: int) -> bool:
        return True in graph.outcomes(claim.given, node)

    @cache
    def fails(node: int, events: _Events, refused: bool) -> bool:
        return False in graph.outcomes(claim.guard, node, emitted=events, refused=refused)

    is_vacuous = True
    for edge in graph.all_edges():
        if edge.row.input in claim.inputs and not edge.row.rescan and applies(edge.source):
            is_vacuous = False
            if fails(edge.target, edge.events if watched else (), bool(edge.refused)):
                path = [*graph.path_to(edge.source), edge]
                return f"the shortest run that breaks it{described_run(graph, path)}"
    return "it speaks of a step that no run takes" * is_vacuous


_PROVERS = {
    "always": _always,
    "reachable": _reachable,
    "can_reach": _can_reach,
    "order": _sequence,
    "never": _sequence,
    "after": _after,
}
