"""What is proved of every spec from its graph: nothing is dead, broken or endless."""

from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from streamspec.compiler.check.branches import dead_branches
from streamspec.compiler.check.counterexample import described_run
from streamspec.compiler.check.graph import Edge, Graph
from streamspec.compiler.faults import Fault
from streamspec.compiler.model.spec import Row, Spec


def live_rows(graph: Graph) -> list[tuple[str, Row]]:
    """Each row that can be taken, with each state that takes it."""
    pairs = ((move.state, move.row) for move in graph.moves)
    return list(dict.fromkeys(pairs))


def broken_rows(graph: Graph) -> Iterator[Fault]:
    for row, (edge, problem) in graph.broken.items():
        run = described_run(graph, [*graph.path_to(edge.source), edge])
        yield Fault(row.at, f"{problem}. The shortest such run:{run}")


def structure_faults(spec: Spec, graph: Graph) -> Iterator[Fault]:
    yield from broken_rows(graph)
    dead = (*_dead(spec, graph), *dead_branches(graph))
    yield from (fault for fault in dead if fault.at.file not in spec.parts)


def _dead(spec: Spec, graph: Graph) -> Iterator[Fault]:
    live = live_rows(graph)
    reached, taken = {state for state, _ in live}, {row.at for _, row in live}
    offered = {(state, row.input) for state, row in live}
    for state in spec.states.values():
        if state.name not in reached:
            yield Fault(state.at, f"no run reaches the state '{state.name}'")
            continue
        for row in state.all_rows():
            # Every state must have a row for the end, even one that is only entered by a peek.
            is_demanded = (
                row.input in spec.required_inputs and (state.name, row.input) not in offered
            )
            if row.at not in taken and not is_demanded:
                yield Fault(row.at, "no run takes this row")


def loop_faults(spec: Spec, graph: Graph) -> Iterator[Fault]:
    if not spec.is_scanner:
        return
    if circle := _circle(graph, lambda edge: edge.row.peek):
        yield _endless("peek", graph, circle)
    while_ending = [
        [
            e
            for e in edges
            if e.row.input not in spec.inputs and (e.row.input != "eof" or e.row.rescan)
        ]
        for edges in graph.edges
    ]
    by_target: dict[int, list[Edge]] = {}
    for edge in graph.all_edges():
        if edge.row.rescan:
            by_target.setdefault(edge.target, []).append(edge)
    # One rescan leads to another through any text; only a circle of such hops has no end.
    hops = {start: _rescans_from(start, while_ending) for start in by_target}
    try:
        TopologicalSorter(
            {start: {e.target for e in edges} for start, edges in hops.items()}
        ).prepare()
    except CycleError as error:
        yield _endless("rescan", graph, [by_target[node][0] for node in error.args[1][1:]])


def _rescans_from(start: int, edges: list[list[Edge]]) -> list[Edge]:
    pending, seen, rescans = [start], {start}, []
    for node in pending:
        for edge in edges[node]:
            if edge.row.rescan:
                rescans.append(edge)
            elif edge.target not in seen:
                seen.add(edge.target)
                pending.append(edge.target)
    return rescans


def _circle(graph: Graph, counts: Callable[[Edge], bool]) -> list[Edge]:
    between = {(edge.source, edge.target): edge for edge in graph.all_edges() if counts(edge)}
    sorter = TopologicalSorter[int]()
    for source, target in between:
        sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError as error:
        nodes = error.args[1]
        return [between[pair] for pair in pairwise(nodes)]
    return []


def _endless(what: str, graph: Graph, circle: list[Edge]) -> Fault:
    states = " -> ".join(edge.move.state for edge in [*circle, circle[0]])
    return Fault(circle[0].row.at, f"this {what} can repeat for ever: {states}")
