"""The runs that take every branch of a spec's generated code. They become its tests."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from streamspec.compiler.check.graph import Graph
from streamspec.compiler.check.structure import live_rows
from streamspec.compiler.check.witnesses import MARK, Search, Target, Witness
from streamspec.compiler.faults import Fault, Faults, Position
from streamspec.compiler.lower import is_streaming, lower
from streamspec.compiler.lower.terms import Perform, Routine, Statements, is_broadcast
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec
from streamspec.compiler.model.terms import Expression, Record, Statement
from streamspec.compiler.model.types import BOOL

_ADVICE = "if one does, add an example"


@dataclass(frozen=True)
class Cases:
    lowered: Spec
    """What the code is generated from."""
    rows: Mapping[Target, Witness] = field(default_factory=dict)
    """A real run for each row, in each state where one was found."""
    branches: tuple[tuple[str, Witness], ...] = ()
    """The same for each answer to each test inside the rows, with its description."""
    doubts: tuple[Fault, ...] = ()
    """The branches that are generated although no run was found for them."""


def find_cases(spec: Spec, graph: Graph) -> Cases:
    """Raises `SpecError` for each row that no real input was found for, in any state."""
    lowered = lower(spec, {target: graph.branches.get(target, ()) for target in live_rows(graph)})
    probing, live = _Probing(lowered.spec), set(live_rows(graph))
    loaded = {
        (state, probing.rows[row]): (state, origin)
        for (state, row), origin in lowered.origin.items()
        if (state, origin) in live
    }
    goals: dict[Hashable, bool] = {t: is_streaming(t[1], spec.states[t[0]]) for t in loaded}
    goals |= {branch: branch.is_streaming for branch in probing.branches}
    found = Search(probing.spec, spec, goals).found

    faults, doubts = Faults(), []
    taken = {row for state, row in loaded if (state, row) in found}
    witnessed = {row.at for row in taken}
    for state, row in loaded:
        if row.at not in witnessed:
            faults.add(row.at, f"found no real input that takes this row; {_ADVICE}")
        elif row not in taken:
            doubts.append(
                Fault(
                    row.at,
                    f"found no real input that takes this row in the state '{state}'; {_ADVICE}",
                )
            )
    faults.raise_any()
    for branch in probing.branches:
        if branch not in found and (
            replace(branch, answer=not branch.answer) in found or not branch.is_test
        ):
            doubts.append(Fault(branch.at, f"found no real input that makes {branch}; {_ADVICE}"))
    return Cases(
        lowered.spec,
        {origin: found[target] for target, origin in loaded.items() if target in found},
        tuple((f"{one} ({one.at.brief})", found[one]) for one in probing.branches if one in found),
        tuple(dict.fromkeys(doubts)),
    )


@dataclass(frozen=True)
class _Branch:
    number: int
    answer: bool
    at: Position = field(compare=False)
    guard: Expression = field(compare=False)
    place: str = field(compare=False)
    is_streaming: bool = field(compare=False)
    is_test: bool = field(compare=False)
    """Otherwise it is the body of a broadcast's loop."""

    def __str__(self) -> str:
        return f"`{self.guard}` {str(self.answer).lower()}{self.place}"


@dataclass(frozen=True, eq=False)
class _Probe(terms.Unary):
    """A guard that leaves a mark of its answer among the events."""

    marks: Mapping[bool, Record]

    def value(self, run: terms.Machine, scope: terms.Scope) -> Any:
        answer = bool(self.operand.value(run, scope))
        run.emit(self.marks[answer])
        return answer


class _Probing:
    """A copy of a lowered spec, with a probe on each test."""

    def __init__(self, spec: Spec) -> None:
        self._plain, self._routines = spec, dict[Routine, Routine]()
        self.branches: list[_Branch] = []
        self.rows: dict[Row, Row] = {}
        states = {}
        for name, state in spec.states.items():
            for row in (row for row in state.all_rows() if row not in self.rows):
                place = f" for {row.input} in the state '{name}'"
                statements = self._probed(row.statements, row.at, place, is_streaming(row, state))
                self.rows[row] = replace(row, statements=statements)
            rows = {input: tuple(self.rows[r] for r in some) for input, some in state.rows.items()}
            states[name] = replace(state, rows=rows)
        self.spec = replace(spec, states=states)

    def _probed(
        self, statements: Statements, at: Position, place: str, streams: bool
    ) -> Statements:
        def probe(guard: Expression, where: Position, is_test: bool) -> _Probe:
            number = len(self.branches)
            both = [
                _Branch(number, a, where, guard, place, streams, is_test) for a in (True, False)
            ]
            self.branches += both if is_test else both[:1]
            return _Probe(BOOL, guard, {one.answer: Record(MARK, (one,)) for one in both})

        def probed(one: Statement) -> Statement:
            match one:
                case terms.If(guard, then, otherwise, written_at):
                    test = probe(guard, written_at or at, is_test=True)
                    return terms.If(test, tuple(map(probed, then)), tuple(map(probed, otherwise)))
                case terms.Send(children) if is_broadcast(one):
                    any_open = terms.any_of(*self._open_states(children))
                    return terms.If(probe(any_open, at, is_test=False), (one,), (one,))
                case Perform(routine, arguments):
                    if routine not in self._routines:
                        body = self._probed(routine.body, at, "", streams=False)
                        self._routines[routine] = replace(routine, body=body)
                    return Perform(self._routines[routine], arguments)
            return one

        return tuple(map(probed, statements))

    def _open_states(self, children: str) -> Iterator[Expression]:
        states = self._plain.children[children].spec.states
        return (terms.AnyIn(BOOL, children, n) for n, state in states.items() if not state.final)
