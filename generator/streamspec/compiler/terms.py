"""Guards, values and statements, as checked trees.

Each node says what it means (`value` or `apply`, against a `Run`) and how a spec writes it (`str`).
`scope` holds the fields of the input being handled.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from json.encoder import encode_basestring
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from streamspec.compiler.types import BOOL, OBJECT, READ_TEXT, STR, Type

if TYPE_CHECKING:
    from streamspec.compiler.patterns.pattern import Pattern
    from streamspec.compiler.run import Run

Scope = dict[str, Any]


class Broken(Exception):
    """A row did something that the language forbids."""


@dataclass(frozen=True, slots=True)
class Record:
    """An output, an effect or a record, with the values of its fields."""

    name: str
    values: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.values))})"


@dataclass(frozen=True)
class Term:
    def parts(self) -> Iterator[Term]:
        for field in vars(self).values():
            for part in field if isinstance(field, tuple) else (field,):
                if isinstance(part, Term):
                    yield part

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts():
            yield from part.walk()

    def with_parts(self: _Term, change: Callable[[Any], Any]) -> _Term:
        def changed(field: Any) -> Any:
            if isinstance(field, tuple):
                return tuple(map(changed, field))
            return change(field) if isinstance(field, Term) else field

        return replace(self, **{name: changed(field) for name, field in vars(self).items()})


_Term = TypeVar("_Term", bound=Term)


@dataclass(frozen=True)
class Expression(Term):
    type: Type

    def value(self, run: Run, scope: Scope) -> Any:
        raise NotImplementedError


def _values(arguments: tuple[Expression, ...], run: Run, scope: Scope) -> tuple[Any, ...]:
    return tuple([argument.value(run, scope) for argument in arguments]) if arguments else ()


def _call(name: str, arguments: tuple[object, ...]) -> str:
    return f"{name}({', '.join(map(str, arguments))})"


@dataclass(frozen=True)
class Constant(Expression):
    constant: Any

    def value(self, run: Run, scope: Scope) -> Any:
        return {} if self.type == OBJECT else self.constant

    def __str__(self) -> str:
        if self.type == OBJECT:
            return "{}"
        return str(self.constant) if self.type.kind == "enum" else repr(self.constant)


TRUE, FALSE = Constant(BOOL, True), Constant(BOOL, False)


@dataclass(frozen=True)
class Named(Expression):
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Variable(Named):
    """An option, register, buffer or slot, or `state`."""

    def value(self, run: Run, scope: Scope) -> Any:
        return run.values[self.name]


@dataclass(frozen=True)
class Field(Named):
    """A field of the input, a capture, or the `refused` of a property."""

    def value(self, run: Run, scope: Scope) -> Any:
        return scope[self.name]


@dataclass(frozen=True)
class Free(Named):
    """What the checker puts in place of an unknown: it takes each of `choices` in turn."""

    choices: tuple[Any, ...]

    def value(self, run: Run, scope: Scope) -> Any:
        if self.name not in scope:
            scope[self.name] = run.host.fact(self.name, (), self.choices)
        return scope[self.name]


@dataclass(frozen=True)
class Observed(Expression):
    """Whether an event has happened, in the run or in the step. No name means any output."""

    how: Literal["seen", "emitted"]
    event: str

    def value(self, run: Run, scope: Scope) -> Any:
        events = scope[self.how]
        return self.event in events if self.event else any(map(run.spec.all_outputs.get, events))

    def __str__(self) -> str:
        return f"{self.how}({self.event})"


@dataclass(frozen=True)
class Attribute(Named):
    def value(self, run: Run, scope: Scope) -> Any:
        guard = run.spec.states[run.state].attributes.get(self.name, FALSE)
        return guard.value(run, scope)


@dataclass(frozen=True)
class Member(Expression):
    """A variable of one keyed instance."""

    children: str
    key: Expression
    variable: Variable

    def value(self, run: Run, scope: Scope) -> Any:
        return run.instance(self.children, self.key.value(run, scope)).values[self.variable.name]

    def __str__(self) -> str:
        return f"{self.children}[{self.key}].{self.variable}"


@dataclass(frozen=True)
class Every(Expression):
    children: str
    guard: Expression

    def value(self, run: Run, scope: Scope) -> Any:
        return all(self.guard.value(one, {}) for one in run.instances[self.children].values())

    def __str__(self) -> str:
        return _call("every", (self.children, self.guard))


@dataclass(frozen=True)
class AnyIn(Expression):
    """Whether some keyed instance is in a state."""

    children: str
    state: str

    def value(self, run: Run, scope: Scope) -> Any:
        return any(one.state == self.state for one in run.instances[self.children].values())

    def __str__(self) -> str:
        return _call("any_in", (self.children, self.state))


@dataclass(frozen=True)
class Unary(Expression):
    operand: Expression


@dataclass(frozen=True)
class Not(Unary):
    def value(self, run: Run, scope: Scope) -> Any:
        return not self.operand.value(run, scope)

    def __str__(self) -> str:
        loose = isinstance(self.operand, Logic | Compare | OneOf)
        return f"not ({self.operand})" if loose else f"not {self.operand}"


@dataclass(frozen=True)
class Empty(Unary):
    def value(self, run: Run, scope: Scope) -> Any:
        return not self.operand.value(run, scope)

    def __str__(self) -> str:
        return f"empty({self.operand})"


@dataclass(frozen=True)
class Escaped(Unary):
    def value(self, run: Run, scope: Scope) -> Any:
        return encode_basestring(self.operand.value(run, scope))[1:-1]

    def __str__(self) -> str:
        return f"escaped({self.operand})"


@dataclass(frozen=True)
class Present(Unary):
    """A `key?` used as a `key`; exploration shows that it is never `None` there."""

    def value(self, run: Run, scope: Scope) -> Any:
        if (key := self.operand.value(run, scope)) is None:
            raise Broken(f"'{self.operand}' can be None here")
        return key

    def __str__(self) -> str:
        return str(self.operand)


@dataclass(frozen=True)
class Matches(Unary):
    how: Literal["matches", "starts"]
    pattern: Pattern

    @property
    def test(self) -> Callable[[str], object]:
        regex = self.pattern.compiled
        return regex.fullmatch if self.how == "matches" else regex.match

    def value(self, run: Run, scope: Scope) -> Any:
        return self.test(self.operand.value(run, scope)) is not None

    def __str__(self) -> str:
        return _call(self.how, (self.operand, self.pattern.name))


@dataclass(frozen=True)
class OneOf(Unary):
    choices: tuple[Constant, ...]

    def value(self, run: Run, scope: Scope) -> Any:
        return self.operand.value(run, scope) in [choice.constant for choice in self.choices]

    def __str__(self) -> str:
        return _call(f"{self.operand} in ", self.choices)


@dataclass(frozen=True)
class Full(Expression):
    buffer: str

    def value(self, run: Run, scope: Scope) -> Any:
        limit = run.spec.variables[self.buffer].limit
        reached = limit is not None and len(run.values[self.buffer]) >= limit
        return reached or run.host.fact("full", (self.buffer,), BOOL.values)

    def __str__(self) -> str:
        return f"full({self.buffer})"


@dataclass(frozen=True)
class Logic(Expression):
    word: Literal["and", "or"]
    operands: tuple[Expression, ...]

    def value(self, run: Run, scope: Scope) -> Any:
        deciding = self.word == "or"
        for operand in self.operands:
            if operand.value(run, scope) is deciding:
                return deciding
        return not deciding

    def __str__(self) -> str:
        operands = (f"({one})" if isinstance(one, Logic) else str(one) for one in self.operands)
        return f" {self.word} ".join(operands)


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "is": operator.is_,
    "is not": operator.is_not,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Compare(Expression):
    left: Expression
    sign: str
    right: Expression

    def value(self, run: Run, scope: Scope) -> Any:
        return COMPARISONS[self.sign](self.left.value(run, scope), self.right.value(run, scope))

    def __str__(self) -> str:
        left, right = (
            f"({side})" if isinstance(side, Logic | Compare | OneOf | Not) else side
            for side in (self.left, self.right)
        )
        return f"{left} {self.sign} {right}"


@dataclass(frozen=True)
class Join(Expression):
    pieces: tuple[Expression, ...]

    def value(self, run: Run, scope: Scope) -> Any:
        return "".join(_values(self.pieces, run, scope))

    def __str__(self) -> str:
        return " + ".join(map(str, self.pieces))


@dataclass(frozen=True)
class Applied(Expression):
    name: str
    arguments: tuple[Expression, ...]

    def __str__(self) -> str:
        return _call(self.name, self.arguments)


@dataclass(frozen=True)
class Fact(Applied):
    def value(self, run: Run, scope: Scope) -> Any:
        return run.host.fact(self.name, _values(self.arguments, run, scope), self.type.values)


@dataclass(frozen=True)
class Function(Applied):
    def value(self, run: Run, scope: Scope) -> Any:
        arguments = _values(self.arguments, run, scope)
        return run.host.function(self.name, arguments, self.type)


@dataclass(frozen=True)
class Build(Applied):
    def value(self, run: Run, scope: Scope) -> Any:
        return Record(self.name, _values(self.arguments, run, scope))


def negation(guard: Expression) -> Expression:
    if isinstance(guard, Constant):
        return FALSE if guard.constant else TRUE
    return guard.operand if isinstance(guard, Not) else Not(BOOL, guard)


def all_of(*guards: Expression) -> Expression:
    return _logic("and", guards, neutral=TRUE)


def any_of(*guards: Expression) -> Expression:
    return _logic("or", guards, neutral=FALSE)


def _logic(
    word: Literal["and", "or"], guards: tuple[Expression, ...], neutral: Expression
) -> Expression:
    operands: list[Expression] = []
    for guard in guards:
        if isinstance(guard, Logic) and guard.word == word:
            operands += guard.operands
        elif guard == negation(neutral):
            return guard
        elif guard != neutral:
            operands.append(guard)
    if len(operands) > 1:
        return Logic(BOOL, word, tuple(operands))
    return operands[0] if operands else neutral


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
            run.log.events.append(Record(self.name, _values(self.arguments, run, scope)))
        elif piece := self.arguments[at].value(run, scope):
            others = _values(self.arguments[:at] + self.arguments[at + 1 :], run, scope)
            run.log.events.append(Record(self.name, (*others[:at], piece, *others[at:])))

    def __str__(self) -> str:
        return _call(self.name, self.arguments)


@dataclass(frozen=True)
class Effect(Statement):
    name: str
    arguments: tuple[Expression, ...]
    only_if: Expression = TRUE

    def apply(self, run: Run, scope: Scope) -> None:
        if self.only_if.value(run, scope):
            run.log.events.append(Record(self.name, _values(self.arguments, run, scope)))

    def __str__(self) -> str:
        return _call(self.name, self.arguments)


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
            run.route(self.children, key, self.input, _values(self.arguments, run, scope))

    def __str__(self) -> str:
        receiver = self.children if self.key is None else f"{self.children}[{self.key}]"
        return _call(f"{receiver}.{self.input}", self.arguments)


@dataclass(frozen=True)
class Forget(Statement):
    children: str
    key: Expression

    def apply(self, run: Run, scope: Scope) -> None:
        run.forget(self.children, self.key.value(run, scope))

    def __str__(self) -> str:
        return f"del {self.children}[{self.key}]"


TEXT = Field(READ_TEXT, "text")
HELD = Field(STR, "held")
