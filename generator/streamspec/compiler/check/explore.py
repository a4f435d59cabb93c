"""Walks every configuration of a sliced spec, breadth first, and records the graph.

A configuration is the state, the tracked variables, the instances and, after a peek, what is known
of the text. Keys are only ever compared, so they are renumbered in order of use.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from streamspec.compiler.check.liveness import dead_variables
from streamspec.compiler.check.peeks import Peeked, Peeks
from streamspec.compiler.check.slicing import Slice
from streamspec.compiler.faults import Position, fault
from streamspec.compiler.model.spec import Row, Spec
from streamspec.compiler.model.terms import Broken, Expression, Scope
from streamspec.compiler.run.interpreter import Rejected, Run
from streamspec.compiler.run.stubs import FIRST_NEW_KEY, Chooser

MAX_CONFIGURATIONS = 50_000
MAX_STEPS = 500_000


class Edge(NamedTuple):
    source: int
    target: int
    row: Row
    """As loaded, not as sliced."""
    events: tuple[str, ...]
    refused: str | None
    picks: tuple[tuple[str, Any], ...]
    """The values chosen for the fields and facts that the step read."""
    keys: tuple[int, ...]
    """What the keys of the target were called during the step."""


@dataclass
class Graph:
    sliced: Slice
    runs: list[Run] = field(default_factory=list)
    edges: list[list[Edge]] = field(default_factory=list)
    entered_by: list[Edge | None] = field(default_factory=list)
    """The last edge of a shortest path; `None` for a start."""
    broken: dict[Row, tuple[Edge, str]] = field(default_factory=dict)
    steps: int = 0

    @property
    def starts(self) -> list[int]:
        return [node for node, edge in enumerate(self.entered_by) if edge is None]

    def all_edges(self) -> Iterator[Edge]:
        for edges in self.edges:
            yield from edges

    def path_to(self, node: int) -> list[Edge]:
        path = []
        while edge := self.entered_by[node]:
            path.append(edge)
            node = edge.source
        return path[::-1]

    def outcomes(self, guard: Expression, node: int, **scope: Any) -> set[bool]:
        """What a guard can be in a configuration, over all answers of the host."""
        run = self.runs[node]
        host = run.host
        assert isinstance(host, Chooser)
        return {guard.value(run, dict(scope)) for _ in host.every_way()}


def explore(spec: Spec) -> Graph:
    return _Explorer(spec).graph


class _Explorer:
    def __init__(self, spec: Spec) -> None:
        self.graph = Graph(Slice(spec))
        self._spec, self._host = self.graph.sliced.spec, Chooser()
        self._nodes: dict[Hashable, int] = {}
        self._peeked: list[Peeked | None] = []
        self._peeks = Peeks(self._spec)
        self._resets = {
            state: {name: self._spec.variables[name].initial for name in names}
            for state, names in dead_variables(self._spec).items()
        }
        self._has_keys = bool(spec.children or spec.key_registers)
        self._key_fields = {
            input: [(name, type) for name, type in one.fields.items() if type.kind == "key"]
            for input, one in spec.inputs.items()
        }
        options = self._spec.options
        for values in product(*(option.type.values for option in options.values())):
            self._node(Run(self._spec, self._host, dict(zip(options, values, strict=True))), None)
        for node, run in enumerate(self.graph.runs):
            edges: dict[Hashable, Edge] = {}
            for input in self._peeks.inputs(self._spec.states[run.state], self._peeked[node]):
                for _ in self._host.every_way():
                    if edge := self._step(node, input):
                        edges.setdefault(edge[:5], edge)
            self.graph.edges.append(list(edges.values()))

    def _too_large(self, limit: str) -> Exception:
        advice = "use fewer or smaller registers, or explore fewer keys"
        return fault(
            Position(self._spec.path), f"the spec is too large to prove: {limit}; {advice}"
        )

    def _node(self, run: Run, peeked: Peeked | None) -> int:
        run.values.update(self._resets[run.state])
        instances = [
            (name, key, *one.values.values())
            for name, keyed in run.instances.items()
            for key, one in keyed.items()
        ]
        identity = (peeked, *run.values.values(), *instances)
        node = self._nodes.setdefault(identity, len(self._nodes))
        if node == len(self.graph.runs):
            if node == MAX_CONFIGURATIONS:
                raise self._too_large(f"it has more than {MAX_CONFIGURATIONS:,} configurations")
            self.graph.runs.append(run)
            self.graph.entered_by.append(None)
            self._peeked.append(peeked)
        return node

    def _step(self, source: int, input: str) -> Edge | None:
        graph, host = self.graph, self._host
        graph.steps += 1
        if graph.steps > MAX_STEPS:
            raise self._too_large(f"it takes more than {MAX_STEPS:,} steps")
        before = graph.runs[source]
        run, state, problem = before.copy(), self._spec.states[before.state], ""
        host.next_key, log = FIRST_NEW_KEY, run.log
        try:
            run.take(input, self._keys_for(input, run))
        except Rejected as rejection:
            log.refused = rejection.name
        except Broken as error:
            problem = str(error)
        if self._has_keys and not run.is_within_bounds:
            return None
        # Only a key that is None can break a step before a row has been chosen.
        taken = log.rows[0][1] if log.rows else state.rows[input][0]
        row = graph.sliced.origin[taken]
        events = [] if row.rescan else [log.refused or input]
        events += [event.name for event in log.events]
        keys = _renumber(run) if self._has_keys else ()
        is_new = len(graph.runs)
        peeked = self._peeks.after(state, row, self._peeked[source])
        target = source if problem else self._node(run, peeked)
        edge = Edge(source, target, row, tuple(events), log.refused, tuple(host.picks), keys)
        if target == is_new:
            graph.entered_by[target] = edge
        if problem:
            graph.broken.setdefault(row, (edge, problem))
        return edge

    def _keys_for(self, input: str, run: Run) -> Scope:
        scope: Scope = {}
        for name, type in self._key_fields.get(input, ()):
            known = list(dict.fromkeys([*run.keys_in_use(), *scope.values()]))
            keys = [key for key in known if key is not None]
            scope[name] = self._host.pick(name, (*keys, len(keys), *[None] * type.optional))
        return scope


def _renumber(run: Run) -> tuple[int, ...]:
    keys = run.keys_in_use()
    if keys != list(range(len(keys))):
        number: dict[int | None, Any] = {None: None, **{key: n for n, key in enumerate(keys)}}
        for name, keyed in run.instances.items():
            run.instances[name] = {number[key]: one for key, one in keyed.items()}
        for name in run.spec.key_registers:
            run.values[name] = number[run.values[name]]
    return tuple(keys)
