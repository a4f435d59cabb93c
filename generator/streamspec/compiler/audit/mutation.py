"""Tries a spec's examples and properties on its mutants.

Tests made from a table cannot catch a wrong table; only what its author claims about it can. So a
mutant is *killed* only by an example or a property. It is set aside as *invalid* if `check` would
refuse it without them, and as *equivalent* only if that is proved. Any other has *survived*.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain

from streamspec.compiler.audit.changes import changes
from streamspec.compiler.audit.equivalence import Prover
from streamspec.compiler.audit.mutants import Mutant
from streamspec.compiler.audit.observe import Observer
from streamspec.compiler.audit.search import Difference, Search
from streamspec.compiler.check import prove
from streamspec.compiler.check.examples import example_faults
from streamspec.compiler.check.explore import explore
from streamspec.compiler.check.properties import property_faults
from streamspec.compiler.check.structure import live_rows, loop_faults, structure_faults
from streamspec.compiler.check.witnesses import Target, Witness, find_witnesses
from streamspec.compiler.faults import Fault, SpecError
from streamspec.compiler.load.table import table_faults
from streamspec.compiler.model.spec import Example, Row, Spec
from streamspec.compiler.run.interpreter import Run
from streamspec.compiler.run.loop_limit import EndlessLoop, LoopLimitedRun
from streamspec.compiler.run.stubs import Stub

_QUICK_SEARCH_STEPS = 200
_PROOF_STEPS = 15_000
_SEARCH_STEPS = 2_000


class Fate(StrEnum):
    example = "killed by an example"
    property = "killed by a property"
    survived = "survived"
    invalid = "invalid"
    equivalent = "equivalent"


Findings = Iterator[tuple[Fate, Iterator[Fault]]]


@dataclass(frozen=True)
class Verdict:
    mutant: Mutant
    fate: Fate
    reason: str = ""
    difference: Difference | None = None
    """For a survivor, an input that tells it from the spec, if one was found."""


@dataclass(frozen=True)
class Score:
    verdicts: list[Verdict]

    def count(self, *fates: Fate) -> int:
        return sum(verdict.fate in fates for verdict in self.verdicts)

    @property
    def killed(self) -> int:
        return self.count(Fate.example, Fate.property)

    @property
    def counted(self) -> int:
        return self.killed + self.count(Fate.survived)

    @property
    def percent(self) -> float:
        """Rounded down, so that 100 means all."""
        return 1000 * self.killed // self.counted / 10 if self.counted else 100.0


def verdicts(spec: Spec, chosen: Iterable[Mutant]) -> Iterator[Verdict]:
    """Raises `SpecError` if the spec itself is faulty."""
    return map(_Trial(spec).verdict, chosen)


class _Trial:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._graph = spec, prove(spec)
        self._live = live_rows(self._graph)
        self._observer = Observer(spec, spec)
        self._prover = Prover(spec, self._observer)
        self._taken = [(example, _rows_taken(spec, example)) for example in spec.examples]

    def verdict(self, mutant: Mutant) -> Verdict:
        """The cheapest tests come first, and exploration last."""
        if mutant.rows and not any(row in mutant.rows for _, row in self._live):
            return Verdict(mutant, Fate.equivalent, "no run takes the row")
        examples = tuple(one for one, rows in self._taken if not mutant.rows or rows & mutant.rows)
        spec = replace(mutant.spec, examples=examples)
        if verdict := _first(mutant, self._quick_faults(spec, mutant)):
            return verdict
        equivalent = Verdict(mutant, Fate.equivalent, "proved alike on every input")
        if self._prover.proves_at_once(spec):
            return equivalent
        edits = changes(self._spec, spec)
        search = Search(self._spec, spec, self._observer, edits)
        leads = [*self._witnesses_for(mutant), *map(Witness.of, examples)]
        difference = search.follow(leads) or search.advance(_QUICK_SEARCH_STEPS)
        if not difference and self._prover.proves(spec, edits.variables, _PROOF_STEPS):
            return equivalent
        return _first(mutant, self._explored_faults(spec, mutant)) or Verdict(
            mutant, Fate.survived, difference=difference or search.advance(_SEARCH_STEPS)
        )

    def _quick_faults(self, spec: Spec, mutant: Mutant) -> Findings:
        untouched = spec.states.keys() - mutant.states
        yield Fate.invalid, table_faults(spec, unsure=untouched)
        yield Fate.example, example_faults(spec, LoopLimitedRun)

    def _explored_faults(self, spec: Spec, mutant: Mutant) -> Findings:
        if not (mutant.dropped and self._graph.sliced.ignores(mutant.dropped, spec)):
            graph = explore(spec)
            yield Fate.invalid, chain(loop_faults(spec, graph), structure_faults(spec, graph))
            yield Fate.property, property_faults(graph)

    def _witnesses_for(self, mutant: Mutant) -> Iterator[Witness]:
        for (state, row), witness in self._witnesses.items():
            if state in mutant.states and (row in mutant.rows or not mutant.rows):
                yield witness

    @cached_property
    def _witnesses(self) -> dict[Target, Witness]:
        """Found once, and only if some mutant lasts this long."""
        return find_witnesses(self._spec, self._live)


def _first(mutant: Mutant, findings: Findings) -> Verdict | None:
    try:
        for fate, faults in findings:
            for fault in faults:
                return Verdict(mutant, fate, fault.message.partition("\n")[0])
    except SpecError as error:
        return Verdict(mutant, Fate.invalid, error.faults[0].message)
    except EndlessLoop:
        return Verdict(mutant, Fate.invalid, "an example goes round in it without end")
    return None


def _rows_taken(spec: Spec, example: Example) -> set[Row]:
    run = Run(spec, Stub(), example.options)
    return {row for step in example.steps for _, row in run.send(step.step).rows}
