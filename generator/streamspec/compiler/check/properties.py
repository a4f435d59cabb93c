"""Proves a spec's own claims on its graph, or finds the shortest run that breaks one."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from streamspec.compiler.check.conservation import conserved
from streamspec.compiler.check.graph import Graph, Move
from streamspec.compiler.check.search import Search
from streamspec.compiler.check.slicing import observed
from streamspec.compiler.check.steps import NOTHING, Events, Steps, Unread
from streamspec.compiler.faults import Fault, Position
from streamspec.compiler.model.spec import Property
from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.automaton import Progress

NEED_A_RUN = ("reachable", "can_reach")
_NEVER_TAKEN = "it speaks of a step that no run takes"


class _Step(NamedTuple):
    """Where a run stands towards the step that an `after` property is tested on."""

    unread: Unread = NOTHING
    """Of that step or, before it, of a `finish()`."""
    is_next: bool = False
    emitted: frozenset[str] | None = None
    """`None` before the step."""
    refused: bool = False


def property_faults(graph: Graph, only_safety: bool = False) -> Iterator[Fault]:
    for claim, reason in false_claims(graph, only_safety):
        yield Fault(claim.at, f"the property '{claim.name}' is false: {reason}")


def false_claims(graph: Graph, only_safety: bool = False) -> Iterator[tuple[Property, str]]:
    """With `only_safety`, just the claims that some run breaks: none needs a run to exist."""
    prover = _Prover(graph)
    for claim in graph.sliced.spec.properties:
        if only_safety and claim.kind in NEED_A_RUN:
            continue
        reason = prover.refutation(claim)
        if reason and not (only_safety and reason == _NEVER_TAKEN):
            yield claim, reason


def monitored(claim: Property) -> tree.Node:
    """What the events of a whole run are matched against."""
    assert claim.sequence
    if claim.kind != "never":
        return claim.sequence.tree
    anything = tree.Repeat(tree.Symbols(((0, len(claim.sequence.watched)),)), 0, None)
    return tree.Series((anything, claim.sequence.tree, anything))


class _Prover:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._spec = graph, graph.sliced.spec
        self._steps = Steps(self._spec)

    def refutation(self, claim: Property) -> str:
        match claim.kind:
            case "always":
                return self._always(claim)
            case "reachable":
                return "" if self._goals(claim) else "no run makes it true"
            case "can_reach":
                return self._can_reach(claim)
            case "order" | "never":
                return self._sequence(claim)
            case "after":
                return self._after(claim)
            case "conserves":
                return conserved(self._graph, claim)

    def _is_seen(self, node: int, unread: Unread) -> bool:
        """Whether a caller can look at the machine here."""
        return self._steps.are_rows or (self._graph.waiting[node] and not unread.is_ending)

    @cached_property
    def _runs(self) -> Search[Unread]:
        def remember(unread: Unread, move: Move) -> list[Unread]:
            return [left for left, _ in self._steps.calls(unread, move, places_eof=False)]

        return Search(self._graph, Position(self._spec.path), NOTHING, remember)

    @cached_property
    def _seen(self) -> list[int]:
        """The nodes that a caller can look at, nearest first."""
        return [node for node, unread in self._runs if self._is_seen(node, unread)]

    def _always(self, claim: Property) -> str:
        watched = frozenset(observed(claim.guard.walk()))
        fails = self._graph.can_be(False, claim.guard)
        if not watched:
            node = next(filter(fails, self._seen), None)
            return "" if node is None else self._runs.breach(node, NOTHING)
        Memory = tuple[Unread, frozenset[str]]

        def remember(memory: Memory, move: Move) -> list[Memory]:
            ways = self._steps.calls(memory[0], move, places_eof=False)
            return [(left, memory[1] | watched.intersection(events)) for left, events in ways]

        return Search(self._graph, claim.at, (NOTHING, frozenset[str]()), remember).first(
            lambda node, memory: self._is_seen(node, memory[0]) and fails(node, seen=memory[1])
        )

    def _goals(self, claim: Property) -> list[int]:
        return list(filter(self._graph.can_be(True, claim.guard), self._seen))

    def _can_reach(self, claim: Property) -> str:
        able = self._runs.leading_to(self._goals(claim), NOTHING)
        for node in self._seen:
            if node not in able:
                return f"it cannot become true after this run{self._runs.run_to(node, NOTHING)}"
        return ""

    def _sequence(self, claim: Property) -> str:
        assert claim.sequence
        graph, steps = self._graph, self._steps
        symbols = {event: symbol for symbol, event in enumerate(claim.sequence.watched)}
        ends_at_finish = claim.whole and not steps.are_rows
        Memory = tuple[Unread, Progress, bool]

        def remember(memory: Memory, move: Move) -> Iterator[Memory]:
            for left, events in steps.calls(memory[0], move, places_eof="eof" in symbols):
                progress = memory[1]
                for event in events:
                    progress = progress.after(symbols[event]) if event in symbols else progress
                yield left, progress, ends_at_finish and move.ends_text

        def is_bad(node: int, memory: Memory) -> bool:
            unread, progress, has_ended = memory
            if claim.kind == "never":
                return progress.accepts
            if progress.is_dead or progress.accepts or not claim.whole:
                return progress.is_dead
            return has_ended or (graph.is_final(node) and self._is_seen(node, unread))

        start = NOTHING, Progress.of([monitored(claim)]), False
        return Search(graph, claim.at, start, remember).first(is_bad)

    def _after(self, claim: Property) -> str:
        graph, steps, outputs = self._graph, self._steps, self._spec.all_outputs
        applies, fails = graph.can_be(True, claim.given), graph.can_be(False, claim.guard)
        named = set(observed(claim.guard.walk()))
        # `emitted()` cannot tell apart the outputs that have no mention of their own.
        others = [name for name in outputs if name not in named and "" in named]
        noted = {name: name for name in named} | dict.fromkeys(others, min(others, default=""))

        def going_on(step: _Step, unread: Unread, events: Events, move: Move) -> _Step:
            emitted = frozenset(noted[event] for event in events if event in noted)
            return _Step(unread, False, emitted.union(step.emitted or ()), bool(move.refused))

        def remember(step: _Step, move: Move) -> Iterator[_Step]:
            if step.is_next:
                for unread, events in steps.first(claim.inputs, step.unread, move):
                    yield going_on(step, unread, events, move)
            elif step.emitted is None:
                for unread, _ in steps.calls(step.unread, move, places_eof=False):
                    yield _Step(unread)
            elif step.unread != NOTHING and (left := steps.after(step.unread, move)) is not None:
                is_aside = move.row.input in self._spec.inputs
                yield step if is_aside else going_on(step, left, move.all_events, move)

        def arming(node: int, step: _Step) -> _Step | None:
            is_before = step.emitted is None and not step.is_next
            return _Step(step.unread, True) if is_before and applies(node) else None

        search, is_taken = Search(graph, claim.at, _Step(), remember, arming), False
        for node, step in search:
            if step.emitted is not None and step.unread.may_be_over:
                is_taken = True
                if fails(node, emitted=step.emitted, refused=step.refused):
                    return search.breach(node, step)
        return "" if is_taken else _NEVER_TAKEN
