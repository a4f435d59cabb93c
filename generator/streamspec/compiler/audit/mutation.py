"""Tries a spec's examples and properties on its mutants.

Tests made from a table cannot catch a wrong table; only what its author claims about it can. So a
mutant is *killed* only by an example or a property. It is set aside as *invalid* if `check` would
refuse it without them, and as *equivalent* only if that is proved. Any other has *survived*.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from streamspec.compiler.audit.changes import changes
from streamspec.compiler.audit.equivalence import prove_alike
from streamspec.compiler.audit.mutants import Mutant, mutants
from streamspec.compiler.audit.observe import Observer
from streamspec.compiler.audit.search import Difference, Search
from streamspec.compiler.check import prove
from streamspec.compiler.check.examples import example_faults
from streamspec.compiler.check.explore import explore
from streamspec.compiler.check.properties import property_faults
from streamspec.compiler.check.structure import live_rows, loop_faults, structure_faults
from streamspec.compiler.check.witnesses import Target, Witness, find_witnesses
from streamspec.compiler.faults import Fault, SpecError
from streamspec.compiler.hosts import Stub
from streamspec.compiler.model import Example, Row, Spec
from streamspec.compiler.run import Run
from streamspec.compiler.table import table_faults
from streamspec.compiler.wary import Endless, Wary

_QUICK_SEARCH_STEPS = 300
_PROOF_STEPS = 40_000
_SEARCH_STEPS = 3_000


class Fate(StrEnum):
    example = "killed by an example"
    property = "killed by a property"
    survived = "survived"
    invalid = "invalid"
    equivalent = "equivalent"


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


def verdicts(spec: Spec, every_target: bool = False) -> Iterator[Verdict]:
    """Raises `SpecError` if the spec itself is faulty."""
    return map(_Trial(spec).verdict, mutants(spec, every_target))


class _Trial:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._live = spec, live_rows(prove(spec))
        self._observer = Observer(spec, spec)
        self._taken = [(example, _rows_taken(spec, example)) for example in spec.examples]

    def verdict(self, mutant: Mutant) -> Verdict:
        if mutant.rows and not any(row in mutant.rows for _, row in self._live):
            return Verdict(mutant, Fate.equivalent, "no run takes the row")
        try:
            for fate, fault in self._faults(mutant):
                return Verdict(mutant, fate, fault.message.partition("\n")[0])
        except SpecError as error:
            return Verdict(mutant, Fate.invalid, error.faults[0].message)
        return self._compared(mutant)

    def _faults(self, mutant: Mutant) -> Iterator[tuple[Fate, Fault]]:
        """The cheapest tests come first."""
        spec = replace(mutant.spec, examples=self._examples_for(mutant))
        untouched = spec.states.keys() - mutant.states
        yield from ((Fate.invalid, fault) for fault in table_faults(spec, unsure=untouched))
        try:
            yield from ((Fate.example, fault) for fault in example_faults(spec, Wary))
            spec = replace(spec, examples=())
        except Endless:
            pass  # The search for loops decides.
        graph = explore(spec)
        yield from ((Fate.invalid, fault) for fault in loop_faults(spec, graph))
        yield from ((Fate.example, fault) for fault in example_faults(spec))
        yield from ((Fate.invalid, fault) for fault in structure_faults(spec, graph))
        yield from ((Fate.property, fault) for fault in property_faults(graph))

    def _examples_for(self, mutant: Mutant) -> tuple[Example, ...]:
        return tuple(one for one, rows in self._taken if not mutant.rows or rows & mutant.rows)

    def _compared(self, mutant: Mutant) -> Verdict:
        comparison = self._spec, mutant.spec, self._observer, changes(self._spec, mutant.spec)
        leads = [
            witness
            for (state, row), witness in self._witnesses.items()
            if state in mutant.states and (row in mutant.rows or not mutant.rows)
        ]
        leads += map(Witness.of, self._examples_for(mutant))
        search = Search(*comparison)
        difference = search.follow(leads) or search.advance(_QUICK_SEARCH_STEPS)
        if not difference and prove_alike(*comparison, _PROOF_STEPS):
            return Verdict(mutant, Fate.equivalent, "no input can tell it from the spec")
        return Verdict(mutant, Fate.survived, "", difference or search.advance(_SEARCH_STEPS))

    @cached_property
    def _witnesses(self) -> dict[Target, Witness]:
        """Found once, and only if some mutant lasts this long."""
        return find_witnesses(self._spec, self._live)


def _rows_taken(spec: Spec, example: Example) -> set[Row]:
    run = Run(spec, Stub(), example.options)
    return {row for step in example.steps for _, row in run.send(step.step).rows}
