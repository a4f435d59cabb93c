"""Finds the variables that no longer matter in a state, since every row sets them before use."""

from collections.abc import Iterable

from streamspec.compiler import terms
from streamspec.compiler.model import Row, Spec


def dead_variables(spec: Spec) -> dict[str, set[str]]:
    """By state. Keys, and whatever a property or an attribute reads, matter everywhere."""
    guards = [guard for claim in spec.properties for guard in (claim.guard, claim.given)]
    guards += [guard for state in spec.states.values() for guard in state.attributes.values()]
    watched = _reads(guards).union(spec.key_registers)
    live = {name: set(watched) for name in spec.states}
    effects = {row: _uses_and_sets(row) for row in spec.rows()}
    is_growing = True
    while is_growing:
        is_growing = False
        for name, state in spec.states.items():
            for row in state.all_rows():
                uses, sets = effects[row]
                if not (needed := uses | (live[row.to or name] - sets)) <= live[name]:
                    live[name] |= needed
                    is_growing = True
    return {name: spec.variables.keys() - live[name] for name in spec.states}


def _reads(some: Iterable[terms.Term]) -> set[str]:
    return {part.name for one in some for part in one.walk() if isinstance(part, terms.Variable)}


def _uses_and_sets(row: Row) -> tuple[set[str], set[str]]:
    uses, sets = _reads([row.guard] if row.guard else []), set[str]()
    for statement in row.statements:
        counted = {statement.variable} if isinstance(statement, terms.Count) else set()
        uses |= (_reads([statement]) | counted) - sets
        if isinstance(statement, terms.Assign):
            sets.add(statement.variable)
    return uses, sets
