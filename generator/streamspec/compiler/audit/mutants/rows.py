"""Slips in a row's own keys, in the guards of the rows for an input, and in attributes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from streamspec.compiler.audit.mutants.mutant import Mutant, Operator, Rows, with_rows, with_tables
from streamspec.compiler.faults import Position
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec, State
from streamspec.compiler.model.terms import Expression

_Uses = list[tuple[State, Row]]
"""A written row, for all its inputs and in all the states that share it."""

# With every state as a target, retargets would outnumber the rest and decide the score alone.
_TARGETS_A_ROW = 3


def row_mutants(spec: Spec, every_target: bool) -> Iterator[Mutant]:
    written: dict[Position, _Uses] = {}
    choices: dict[tuple[Position, ...], Rows] = {}
    for state in spec.states.values():
        for rows in state.rows.values():
            if len(rows) > 1:
                choices.setdefault(_places(rows), rows)
            for row in rows:
                written.setdefault(row.at, []).append((state, row))
    for uses in written.values():
        yield from _retargets(spec, uses, every_target)
        yield from _drops(spec, uses)
    for rows in choices.values():
        yield from _flips(spec, rows, written)
    yield from _attribute_flips(spec)


def _retargets(spec: Spec, uses: _Uses, every_target: bool) -> Iterator[Mutant]:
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

    distinct = {destinations(row.to)}
    for to in targets:
        if destinations(to) not in distinct and (every_target or len(distinct) <= _TARGETS_A_ROW):
            distinct.add(destinations(to))
            change = f"go to {to}" if to else f"drop `to: {row.to}`"
            yield _of_row(spec, uses, "retarget", change, to=to)


def _drops(spec: Spec, uses: _Uses) -> Iterator[Mutant]:
    row = uses[0][1]
    if row.reject:
        yield _of_row(spec, uses, "drop", f"drop `reject: {row.reject}`", reject=None)
    if row.peek:
        yield _of_row(spec, uses, "drop", "drop `peek`", peek=False)
    if row.rescan:
        yield _of_row(spec, uses, "drop", "drop `rescan`", rescan=None)


def _flips(spec: Spec, choice: Rows, written: dict[Position, _Uses]) -> Iterator[Mutant]:
    """To negate one guard alone would leave a gap, so the rows for an input change together."""

    def mutant(row: Row, change: str, edit: Callable[[Rows], Rows]) -> Mutant:
        def edited(rows: Rows) -> Rows:
            return edit(rows) if _places(rows) == _places(choice) else rows

        uses = written[row.at]
        states = list(dict.fromkeys(state.name for state, one in uses if one is row))
        make = partial(with_tables, spec, {state.name for state, _ in uses}, edited)
        return Mutant(row.at, "flip", f"{row.label}: {change}", make, states[0])

    for number, row in enumerate(choice[:-1]):
        yield mutant(row, "swap guards with the next row", partial(_swapped, number))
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
            yield Mutant(state.at, "flip", change, partial(replace, spec, states=states))


def _places(rows: Rows) -> tuple[Position, ...]:
    return tuple(row.at for row in rows)


def _of_row(spec: Spec, uses: _Uses, operator: Operator, change: str, **keys: Any) -> Mutant:
    def make() -> Spec:
        new = {row: replace(row, **keys) for _, row in uses}
        return with_rows(spec, {state.name for state, _ in uses}, new)

    state, row = uses[0]
    return Mutant(row.at, operator, f"{row.label}: {change}", make, state.name)
