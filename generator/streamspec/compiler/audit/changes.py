"""Where two specs are written differently. It guides a comparison, and never decides one."""

from collections import Counter
from dataclasses import dataclass

from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec


@dataclass(frozen=True)
class Changes:
    places: frozenset[tuple[str, str]]
    """Each state and input whose rows differ."""
    variables: frozenset[str]
    """Those in a statement that only one of the specs has there."""


def changes(old: Spec, new: Spec) -> Changes:
    before, after = _table(old), _table(new)
    places, variables = set(), set[str]()
    for place in before.keys() | after.keys():
        one, other = before.get(place, ()), after.get(place, ())
        if one == other or list(map(_meaning, one)) == list(map(_meaning, other)):
            continue
        places.add(place)
        statements = Counter(statement for row in one for statement in row.statements)
        statements.subtract(statement for row in other for statement in row.statements)
        for part in (part for one, surplus in statements.items() if surplus for part in one.walk()):
            if isinstance(part, terms.Assign | terms.Append):
                variables.add(part.variable)
            elif isinstance(part, terms.Variable):
                variables.add(part.name)
    return Changes(frozenset(places), frozenset(variables))


def _table(spec: Spec) -> dict[tuple[str, str], tuple[Row, ...]]:
    states = spec.states.values()
    return {(state.name, input): rows for state in states for input, rows in state.rows.items()}


def _meaning(row: Row) -> tuple[str, ...]:
    return tuple(map(str, (row.guard, row.to, row.reject, row.peek, row.rescan, *row.statements)))
