"""Proves what can be proved of a loaded spec."""

from dataclasses import dataclass, replace

from streamspec.compiler.check.examples import example_faults
from streamspec.compiler.check.explore import Graph, explore
from streamspec.compiler.check.properties import property_faults
from streamspec.compiler.check.structure import live_rows, loop_faults, structure_faults
from streamspec.compiler.check.witnesses import Target, Witness, find_witnesses
from streamspec.compiler.faults import Faults
from streamspec.compiler.model.spec import Spec


@dataclass(frozen=True)
class Checked:
    spec: Spec
    graph: Graph
    witnesses: dict[Target, Witness]
    """A real run for each row, in each state where one was found."""

    @property
    def standing(self) -> str:
        """How far the spec's properties hold."""
        bounds = [f"{one.explore} {name}" for name, one in self.spec.children.items()]
        return f"proved up to {' and '.join(bounds)}" if bounds else "proved"

    @property
    def hold_back(self) -> int:
        """The most characters that a scanner can be holding."""
        states = self.spec.states.values()
        return max((p.hold_back for state in states for p in state.patterns), default=0)


def prove(spec: Spec) -> Graph:
    """Explore a spec and test its claims. Raises `SpecError` with all the faults found."""
    faults = Faults()
    for child in spec.machines[1:]:
        with faults.caught():
            prove(child)
    with faults.caught():
        graph = explore(spec)
        faults += structure_faults(spec, graph)
        faults += property_faults(graph)
        # An example would run into such a loop, and never come out.
        faults += list(loop_faults(spec, graph)) or example_faults(spec)
    faults.raise_any()
    return graph


def without_claims(spec: Spec) -> Spec:
    """For a spec that is being worked on: it is safe to run once this much is proved."""
    children = {n: replace(one, spec=without_claims(one.spec)) for n, one in spec.children.items()}
    return replace(spec, properties=(), examples=(), children=children)


def check(spec: Spec) -> Checked:
    """Prove a spec, and find the runs that test it."""
    graph, faults = prove(spec), Faults()
    live = live_rows(graph)
    witnesses = find_witnesses(spec, live)
    witnessed = {row.at for _, row in witnesses}
    for _, row in live:
        if row.at not in witnessed:
            faults.add(
                row.at, "found no real input that takes this row; if one does, add an example"
            )
    faults.raise_any()
    return Checked(spec, graph, witnesses)
