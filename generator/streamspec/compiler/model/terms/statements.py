"""What a row can do."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from streamspec.compiler.faults import Position
from streamspec.compiler.model.terms.base import (
    Expression,
    Machine,
    Record,
    Scope,
    Term,
    values_of,
    written_call,
)
from streamspec.compiler.model.terms.guards import all_of, negation
from streamspec.compiler.model.terms.values import TRUE


@dataclass(frozen=True)
class Written:
    """A statement as it stands in a file. It may be written out in many rows."""

    at: Position
    """Of the whole `do`, or the action's body."""
    line: int
    column: int
    node: ast.stmt = field(compare=False)


@dataclass(frozen=True)
class Statement(Term):
    actions: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    """Those that it was written out from, outermost first."""
    written: tuple[Written, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    """The call of each of those, and then the statement itself."""

    def apply(self, run: Machine, scope: Scope) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Assign(Statement):
    variable: str
    given: Expression

    def apply(self, run: Machine, scope: Scope) -> None:
        run.assign(self.variable, self.given.value(run, scope))

    def __str__(self) -> str:
        return f"{self.variable} = {self.given}"


@dataclass(frozen=True)
class Append(Statement):
    variable: str
    given: Expression
    is_implied: bool = False
    """No row says it: the buffer `collects` the output that follows."""

    def apply(self, run: Machine, scope: Scope) -> None:
        run.assign(self.variable, run.values[self.variable] + self.given.value(run, scope))

    def __str__(self) -> str:
        return f"{self.variable} += {self.given}"


@dataclass(frozen=True)
class Count(Statement):
    variable: str
    by: int

    def apply(self, run: Machine, scope: Scope) -> None:
        run.assign(self.variable, run.values[self.variable] + self.by)

    def __str__(self) -> str:
        return f"{self.variable} {'-' if self.by < 0 else '+'}= {abs(self.by)}"


@dataclass(frozen=True)
class Emit(Statement):
    name: str
    arguments: tuple[Expression, ...]
    fragment: int | None = None
    """Which argument, when empty, makes the output be skipped. It is computed first."""

    def apply(self, run: Machine, scope: Scope) -> None:
        if (at := self.fragment) is None:
            run.emit(Record(self.name, values_of(self.arguments, run, scope)))
        elif piece := self.arguments[at].value(run, scope):
            others = values_of(self.arguments[:at] + self.arguments[at + 1 :], run, scope)
            run.emit(Record(self.name, (*others[:at], piece, *others[at:])))

    def __str__(self) -> str:
        return written_call(self.name, self.arguments)


@dataclass(frozen=True)
class Effect(Statement):
    name: str
    arguments: tuple[Expression, ...]

    def apply(self, run: Machine, scope: Scope) -> None:
        run.emit(Record(self.name, values_of(self.arguments, run, scope)))

    def __str__(self) -> str:
        return written_call(self.name, self.arguments)


@dataclass(frozen=True)
class Send(Statement):
    """An input for one keyed instance or, with no key, for all."""

    children: str
    key: Expression | None
    input: str
    arguments: tuple[Expression, ...]

    def apply(self, run: Machine, scope: Scope) -> None:
        if self.key is None:
            keys = [key for key, one in run.keyed(self.children) if not one.is_final]
        else:
            keys = [self.key.value(run, scope)]
        for key in keys:
            run.route(self.children, key, self.input, values_of(self.arguments, run, scope))

    def __str__(self) -> str:
        receiver = self.children if self.key is None else f"{self.children}[{self.key}]"
        return written_call(f"{receiver}.{self.input}", self.arguments)


@dataclass(frozen=True)
class Forget(Statement):
    children: str
    key: Expression

    def apply(self, run: Machine, scope: Scope) -> None:
        run.forget(self.children, self.key.value(run, scope))

    def __str__(self) -> str:
        return f"del {self.children}[{self.key}]"


@dataclass(frozen=True)
class Drop(Statement):
    """Says that text is markup, and is meant to vanish. It does nothing."""

    given: Expression

    def apply(self, run: Machine, scope: Scope) -> None:
        pass

    def __str__(self) -> str:
        return f"drop({self.given})"


@dataclass(frozen=True)
class If(Statement):
    guard: Expression
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()
    at: Position | None = field(default=None, compare=False)
    """Where it is written, unless it stands for an `only_if`."""

    def apply(self, run: Machine, scope: Scope) -> None:
        for statement in self.then if self.guard.value(run, scope) else self.otherwise:
            statement.apply(run, scope)

    def __str__(self) -> str:
        then, otherwise = ("; ".join(map(str, some)) for some in (self.then, self.otherwise))
        return f"if {self.guard}: [{then}]" + f" else: [{otherwise}]" * bool(otherwise)


def only_if(guard: Expression, statement: Statement) -> Statement:
    return statement if guard == TRUE else If(guard, (statement,))


def guarded(
    statements: Iterable[Statement], under: Expression = TRUE
) -> Iterator[tuple[Expression, Statement]]:
    """Each statement that is no `If`, with the tests that lead to it, as they were when made."""
    for statement in statements:
        if isinstance(statement, If):
            yield from guarded(statement.then, all_of(under, statement.guard))
            yield from guarded(statement.otherwise, all_of(under, negation(statement.guard)))
        else:
            yield under, statement
