"""Wrong copies of a spec. Each differs by one slip that an author could make in the YAML."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from streamspec.compiler.faults import Position
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec, State
from streamspec.compiler.model.terms import Expression, Statement

Operator = Literal["retarget", "drop", "flip"]
Rows = tuple[Row, ...]

# With every state as a target, retargets would outnumber the rest and decide the score alone.
_TARGETS_A_ROW = 3


@dataclass(frozen=True)
class Mutant:
    at: Position
    operator: Operator
    change: str
    spec: Spec
    states: frozenset[str]
    """Those that differ from the original's."""
    rows: frozenset[Row]
    """The original's rows that were replaced."""
    dropped: Statement | None = None


def mutants(spec: Spec, every_target: bool = False) -> list[Mutant]:
    """In the order of the spec's lines."""
    written: dict[Position, list[tuple[State, Row]]] = {}
    choices: dict[tuple[Position, ...], Rows] = {}
    for state in spec.states.values():
        for rows in state.rows.values():
            if len(rows) > 1:
                choices.setdefault(_places(rows), rows)
            for row in rows:
                written.setdefault(row.at, []).append((state, row))
    found = [
        *(one for uses in written.values() for one in _retargets(spec, uses, every_target)),
        *(one for (_, row), *_ in written.values() for one in _drops(spec, row)),
        *(one for rows in choices.values() for one in _flips(spec, rows)),
        *_attribute_flips(spec),
    ]
    return sorted(found, key=lambda mutant: mutant.at)


def _retargets(spec: Spec, uses: list[tuple[State, Row]], every_target: bool) -> Iterator[Mutant]:
    """The likeliest slips come first: no `to`, a neighbouring row's, then the next state's name."""
    state, row = uses[0]
    if row.reject or all(user.final for user, _ in uses):
        return
    names = list(spec.states)
    following = names.index(row.to or state.name) + 1
    neighbours = sorted(state.all_rows(), key=lambda other: abs(other.at.line - row.at.line))
    targets = [None, *(other.to for other in neighbours), *names[following:], *names[:following]]

    def destinations(to: str | None) -> tuple[str, ...]:
        return tuple(to or user.name for user, _ in uses)

    distinct = {destinations(row.to): row.to}
    for to in targets:
        distinct.setdefault(destinations(to), to)
    for to in list(distinct.values())[1 : None if every_target else 1 + _TARGETS_A_ROW]:
        change = f"go to {to}" if to else f"drop `to: {row.to}`"
        yield _of_row(spec, row, "retarget", change, lambda _, to=to: {"to": to})  # type: ignore[misc]


def _drops(spec: Spec, row: Row) -> Iterator[Mutant]:
    def without(number: int, row: Row) -> dict[str, Any]:
        return {"statements": row.statements[:number] + row.statements[number + 1 :]}

    for number, statement in enumerate(row.statements):
        if all(getattr(one, "is_implied", False) for _, one in terms.guarded([statement])):
            continue
        mutant = _of_row(spec, row, "drop", f"drop `{statement}`", partial(without, number))
        yield replace(mutant, dropped=statement)
    if row.reject:
        yield _of_row(spec, row, "drop", f"drop `reject: {row.reject}`", lambda _: {"reject": None})
    if row.peek:
        yield _of_row(spec, row, "drop", "drop `peek`", lambda _: {"peek": False})
    if row.rescan:
        yield _of_row(spec, row, "drop", "drop `rescan`", lambda _: {"rescan": None})


def _flips(spec: Spec, choice: Rows) -> Iterator[Mutant]:
    """To negate one guard alone would leave a gap, so the rows for an input change together."""

    def mutant(row: Row, change: str, edit: Callable[[Rows], Rows]) -> Mutant:
        def edited(rows: Rows) -> Rows:
            return edit(rows) if _places(rows) == _places(choice) else rows

        return _mutant(spec, row, "flip", change, edited)

    for number, (row, other) in enumerate(pairwise(choice)):
        yield mutant(row, f"swap guards with {other.at.brief}", partial(_swapped, number))
    tests = {test: row for row in reversed(choice) if row.guard for test in _tests(row.guard)}
    if len(tests) > 1:
        for test, row in tests.items():
            yield mutant(row, f"negate `{test}`", partial(_with_negated, test))


def _swapped(number: int, rows: Rows) -> Rows:
    one, other = rows[number : number + 2]
    pair = replace(other, guard=one.guard), replace(one, guard=other.guard)
    return (*rows[:number], *pair, *rows[number + 2 :])


def _with_negated(test: Expression, rows: Rows) -> Rows:
    return tuple(
        replace(row, guard=_negated(test, row.guard)) if row.guard else row for row in rows
    )


def _tests(guard: Expression) -> list[Expression]:
    if isinstance(guard, terms.Not):
        return _tests(guard.operand)
    if isinstance(guard, terms.Logic):
        return [test for operand in guard.operands for test in _tests(operand)]
    return [guard]


def _negated(test: Expression, guard: Expression) -> Expression:
    if guard == test:
        return terms.negation(guard)
    is_compound = isinstance(guard, terms.Not | terms.Logic)
    return guard.with_parts(partial(_negated, test)) if is_compound else guard


def _attribute_flips(spec: Spec) -> Iterator[Mutant]:
    for name, state in spec.states.items():
        for attribute, guard in state.attributes.items():
            flipped = state.attributes | {attribute: terms.negation(guard)}  # type: ignore[operator]
            states = {**spec.states, name: replace(state, attributes=flipped)}
            change = f"{name}: negate the attribute `{attribute}`"
            mutated = replace(spec, states=states)
            yield Mutant(state.at, "flip", change, mutated, frozenset([name]), frozenset())


def _places(rows: Rows) -> tuple[Position, ...]:
    return tuple(row.at for row in rows)


def _of_row(
    spec: Spec, row: Row, operator: Operator, change: str, edit: Callable[[Row], dict[str, Any]]
) -> Mutant:
    """A written row changes for all its inputs, and in all the states that share it."""

    def edited(rows: Rows) -> Rows:
        return tuple(replace(one, **edit(one)) if one.at == row.at else one for one in rows)

    return _mutant(spec, row, operator, change, edited)


def _mutant(
    spec: Spec, row: Row, operator: Operator, change: str, edit: Callable[[Rows], Rows]
) -> Mutant:
    changed, replaced = {}, set[Row]()
    for name, state in spec.states.items():
        if any(one.at == row.at for one in state.all_rows()):
            table = {input: edit(rows) for input, rows in state.rows.items()}
            changed[name] = replace(state, rows=table)
            replaced |= set(state.all_rows()) - set(changed[name].all_rows())
    mutated = replace(spec, states={**spec.states, **changed})
    title = f"{row.label}: {change}"
    return Mutant(row.at, operator, title, mutated, frozenset(changed), frozenset(replaced))
