"""Which states stand inside which. A machine is only ever in one that has no children."""

from streamspec.compiler.faults import Faults, unknown
from streamspec.compiler.load.document import Table, Text

MAX_DEPTH = 8


class Hierarchy:
    def __init__(self, states: Table, faults: Faults) -> None:
        self._states, self._faults = states, faults
        self.lineage = {str(name): self._lineage(name) for name in states}
        """Each state, followed by its parents from the innermost outwards."""
        parents = {parent for lineage in self.lineage.values() for parent in lineage[1:]}
        self.leaves = tuple(name for name in self.lineage if name not in parents)
        self.inside = {
            parent: tuple(leaf for leaf in self.leaves if parent in self.lineage[leaf])
            for parent in self.lineage
            if parent in parents
        }

    def _lineage(self, name: Text) -> tuple[str, ...]:
        lineage = [str(name)]
        while (parent := self._states[lineage[-1]].get("parent")) is not None:
            if parent not in self._states:
                problem = unknown("state", parent, self._states)
            elif parent in lineage:
                problem = f"the state {parent!r} stands inside itself"
            elif len(lineage) > MAX_DEPTH:
                problem = f"states are nested more than {MAX_DEPTH} deep"
            else:
                lineage.append(str(parent))
                continue
            self._faults.add(parent.at, problem)
            return (str(name),)
        return tuple(lineage)

    def crossed(self, source: str, target: str) -> list[tuple[str, str]]:
        """The exits and entries on the way, in order."""
        old, new = self.lineage[source], self.lineage[target]
        exits = [(name, "exit") for name in old if name not in new]
        return exits + [(name, "entry") for name in reversed(new) if name not in old]

    def leaf_problem(self, name: str) -> str:
        """Why a machine cannot be in a state of this name, if it cannot."""
        if name in self.inside:
            return f"{name!r} is a parent; name one of its states: {', '.join(self.inside[name])}"
        return "" if name in self.lineage else unknown("state", name, self.leaves)
