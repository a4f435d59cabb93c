"""Where two specs are written differently. It guides a comparison, and never decides one."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec


@dataclass(frozen=True)
class Changes:
    places: frozenset[tuple[str, str]]
    """Each state and input whose rows differ."""
    variables: frozenset[str]
    """Those in a statement that only one of the specs has there."""
    statements: frozenset[terms.Statement]
    """Those statements."""
    only_statements: bool
    """The rows differ in nothing else."""


def changes(old: Spec, new: Spec) -> Changes:
    same = {name for name, state in old.states.items() if new.states.get(name) is state}
    before, after = _table(old, same), _table(new, same)
    places, statements, only_statements = set(), set[terms.Statement](), True
    for place in before.keys() | after.keys():
        one, other = before.get(place, ()), after.get(place, ())
        if _spelling(old, place[1]) != _spelling(new, place[1]):
            places.add(place)
        if one == other or list(map(_meaning, one)) == list(map(_meaning, other)):
            continue
        places.add(place)
        only_statements &= list(map(_keys, one)) == list(map(_keys, other))
        surplus = Counter(statement for row in one for statement in row.statements)
        surplus.subtract(statement for row in other for statement in row.statements)
        statements.update(statement for statement, count in surplus.items() if count)
    only_statements &= bool(statements)
    return Changes(
        frozenset(places), frozenset(_variables(statements)), frozenset(statements), only_statements
    )


def _variables(statements: Iterable[terms.Statement]) -> Iterator[str]:
    for part in (part for one in statements for part in one.walk()):
        if isinstance(part, terms.Assign | terms.Append):
            yield part.variable
        elif isinstance(part, terms.Variable):
            yield part.name


def _spelling(spec: Spec, input: str) -> str:
    return spec.patterns[input].text if input in spec.patterns else ""


def _table(spec: Spec, same: Container[str]) -> dict[tuple[str, str], tuple[Row, ...]]:
    states = (state for name, state in spec.states.items() if name not in same)
    return {(state.name, input): rows for state in states for input, rows in state.rows.items()}


def _keys(row: Row) -> tuple[str, ...]:
    return tuple(map(str, (row.guard, row.to, row.reject, row.peek, row.rescan)))


def _meaning(row: Row) -> tuple[str, ...]:
    return (*_keys(row), *map(str, row.statements))
