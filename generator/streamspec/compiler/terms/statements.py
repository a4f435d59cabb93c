"""What a row can do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from streamspec.compiler.terms.base import (
    Expression,
    Record,
    Scope,
    Term,
    values_of,
    written_call,
)
from streamspec.compiler.terms.values import (
    TRUE,
)

if TYPE_CHECKING:
    from streamspec.compiler.run import Run


@dataclass(frozen=True)
class Statement(Term):
    def apply(self, run: Run, scope: Scope) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Assign(Statement):
    variable: str
    given: Expression

    def apply(self, run: Run, scope: Scope) -> None:
        run.assign(self.variable, self.given.value(run, scope))

    def __str__(self) -> str:
        return f"{self.variable} = {self.given}"


@dataclass(frozen=True)
class Append(Statement):
    variable: str
    given: Expression
    only_if: Expression = TRUE
    is_implied: bool = False
    """No row says it: the buffer `collects` the output that follows."""

    def apply(self, run: Run, scope: Scope) -> None:
        if self.only_if.value(run, scope):
            run.assign(self.variable, run.values[self.variable] + self.given.value(run, scope))

    def __str__(self) -> str:
        return f"{self.variable} += {self.given}"


@dataclass(frozen=True)
class Count(Statement):
    variable: str
    by: int

    def apply(self, run: Run, scope: Scope) -> None:
        run.assign(self.variable, run.values[self.variable] + self.by)

    def __str__(self) -> str:
        return f"{self.variable} {'-' if self.by < 0 else '+'}= {abs(self.by)}"


@dataclass(frozen=True)
class Emit(Statement):
    name: str
    arguments: tuple[Expression, ...]
    fragment: int | None = None
    """Which argument, when empty, makes the output be skipped. It is computed first."""
    only_if: Expression = TRUE

    def apply(self, run: Run, scope: Scope) -> None:
        if not self.only_if.value(run, scope):
            return
        if (at := self.fragment) is None:
            run.log.events.append(Record(self.name, values_of(self.arguments, run, scope)))
        elif piece := self.arguments[at].value(run, scope):
            others = values_of(self.arguments[:at] + self.arguments[at + 1 :], run, scope)
            run.log.events.append(Record(self.name, (*others[:at], piece, *others[at:])))

    def __str__(self) -> str:
        return written_call(self.name, self.arguments)


@dataclass(frozen=True)
class Effect(Statement):
    name: str
    arguments: tuple[Expression, ...]
    only_if: Expression = TRUE

    def apply(self, run: Run, scope: Scope) -> None:
        if self.only_if.value(run, scope):
            run.log.events.append(Record(self.name, values_of(self.arguments, run, scope)))

    def __str__(self) -> str:
        return written_call(self.name, self.arguments)


@dataclass(frozen=True)
class Send(Statement):
    """An input for one keyed instance or, with no key, for all."""

    children: str
    key: Expression | None
    input: str
    arguments: tuple[Expression, ...]

    def apply(self, run: Run, scope: Scope) -> None:
        if self.key is None:
            keys = [key for key, one in run.instances[self.children].items() if not one.is_final]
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

    def apply(self, run: Run, scope: Scope) -> None:
        run.forget(self.children, self.key.value(run, scope))

    def __str__(self) -> str:
        return f"del {self.children}[{self.key}]"
