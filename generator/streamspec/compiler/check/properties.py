"""Proves a spec's own claims on its graph, or finds the shortest run that breaks one."""

from collections.abc import Iterator

from streamspec.compiler.check.conservation import conserved
from streamspec.compiler.check.counterexample import described_run
from streamspec.compiler.check.graph import Graph, Move
from streamspec.compiler.check.search import Search
from streamspec.compiler.check.slicing import observed
from streamspec.compiler.faults import Fault
from streamspec.compiler.model.spec import Property
from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.automaton import Progress


def property_faults(graph: Graph) -> Iterator[Fault]:
    for claim in graph.sliced.spec.properties:
        if reason := _PROVERS[claim.kind](graph, claim):
            yield Fault(claim.at, f"the property '{claim.name}' is false: {reason}")


def _events(move: Move) -> tuple[str, ...]:
    return move.events if move.row.rescan else (move.refused or move.row.input, *move.events)


def _always(graph: Graph, claim: Property) -> str:
    watched, fails = frozenset(observed(claim.guard.walk())), graph.can_be(False, claim.guard)
    search = Search(
        graph,
        claim.at,
        frozenset[str](),
        lambda seen, move: [seen | watched.intersection(_events(move))],
    )
    return search.first(lambda node, seen: fails(node, seen=seen))


def _goals(graph: Graph, claim: Property) -> list[int]:
    return list(filter(graph.can_be(True, claim.guard), range(len(graph.packed))))


def _reachable(graph: Graph, claim: Property) -> str:
    return "" if _goals(graph, claim) else "no run makes it true"


def _can_reach(graph: Graph, claim: Property) -> str:
    sources: list[list[int]] = [[] for _ in graph.packed]
    for edge in graph.all_edges():
        sources[edge.target].append(edge.source)
    pending = _goals(graph, claim)
    stuck = set(range(len(graph.packed))).difference(pending)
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

    def advance(progress: Progress, move: Move) -> list[Progress]:
        for event in _events(move):
            progress = progress.after(symbols[event]) if event in symbols else progress
        return [progress]

    def is_bad(node: int, progress: Progress) -> bool:
        if claim.kind == "never":
            return progress.accepts
        return progress.is_dead or (claim.whole and graph.is_final(node) and not progress.accepts)

    return Search(graph, claim.at, Progress.of([monitored(claim)]), advance).first(is_bad)


def _after(graph: Graph, claim: Property) -> str:
    applies, fails = graph.can_be(True, claim.given), graph.can_be(False, claim.guard)
    is_vacuous = True
    for edge in graph.all_edges():
        if edge.row.input in claim.inputs and not edge.row.rescan and applies(edge.source):
            is_vacuous = False
            if fails(edge.target, emitted=_events(edge.move), refused=bool(edge.move.refused)):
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
    "conserves": conserved,
}
