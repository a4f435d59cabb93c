"""A spec run on the `transitions` library, which chooses the rows and keeps the state.

It tests every guard as written, so it shares none of the shortcuts that generated code takes.
"""

from collections.abc import Callable
from functools import cache, partial

from transitions import Machine

from streamspec.compiler.model.spec import Row, Spec, Step, condition
from streamspec.compiler.model.terms import Expression, Scope
from streamspec.compiler.run.interpreter import Run
from streamspec.compiler.run.outcome import Outcome, outcome_of


class Reference(Run):
    __slots__ = ()

    def outcome(self, step: Step) -> Outcome:
        self.send(step)
        return outcome_of(self)

    def take(self, input: str, scope: Scope) -> Row:
        cursor, taken = _Cursor(self.state), len(self.log.rows)
        _machine(self.spec).events[input].trigger(cursor, self, scope)
        self.values["state"] = cursor.state
        return self.log.rows[taken][1]


class _Cursor:
    """The model whose state `transitions` moves."""

    def __init__(self, state: str) -> None:
        self.state = state


def _holds(guard: Expression, run: Run, scope: Scope) -> bool:
    return bool(guard.value(run, scope))


def _perform(row: Row, run: Run, scope: Scope) -> None:
    run.perform(row, scope)


@cache
def _machine(spec: Spec) -> Machine:
    machine = Machine([], list(spec.states), spec.initial, auto_transitions=False)
    add_rows(machine, spec, _holds, _perform)
    return machine


def add_rows(
    machine: Machine, spec: Spec, holds: Callable[..., bool], perform: Callable[..., None]
) -> None:
    """`holds` is given a guard and `perform` a row, each followed by the trigger's arguments."""
    for state in spec.states.values():
        for input, rows in state.rows.items():
            for row in reversed(rows):
                applies = partial(holds, condition(row, rows))
                machine.add_transition(
                    input, state.name, row.to, applies, before=partial(perform, row)
                )
