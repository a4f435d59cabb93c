"""Reduces a spec to a finite one that can do all that the real one can.

Text becomes a flag, "not empty". Whatever depends on data (a fact, a field, a pattern test) becomes
`Free`, and takes every value. A variable that no guard or property depends on is dropped.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Property, Row, Spec
from streamspec.compiler.model.terms import FALSE, TRUE, Expression, Free, Scope, Statement, Term
from streamspec.compiler.model.types import BOOL, INT, KEY, Type
from streamspec.compiler.patterns import tree


@dataclass(frozen=True)
class Opaque(Expression):
    """Data. All that is left of it is the duty to show that its keys are not `None`."""

    keys: tuple[Expression, ...]
    result: Expression = FALSE

    def value(self, run: terms.Machine, scope: Scope) -> Any:
        for key in self.keys:
            key.value(run, scope)
        return self.result.value(run, scope)


@dataclass(frozen=True)
class Unseen(Statement):
    """A change that nothing observes. It must still come after any refusal."""

    data: Expression

    def apply(self, run: terms.Machine, scope: Scope) -> None:
        self.data.value(run, scope)


class Slice:
    """`tracked` names the variables, fields and functions that matter, across the whole family."""

    def __init__(self, spec: Spec) -> None:
        self._labels = count()
        self._watched = set(_watched(spec))
        self.origin: dict[Row, Row] = {}
        self.tracked = {
            name
            for member in spec.machines
            for name, variable in member.variables.items()
            if variable.type.kind in ("range", "key")
        }
        while True:
            known = len(self.tracked)
            self.spec = self._sliced(spec, spec.properties)
            if len(self.tracked) == known:
                break

    def ignores(self, statement: Statement, spec: Spec) -> bool:
        """Whether no guard and no property depends on a statement of `spec`."""
        return isinstance(self._statement(statement, spec), Unseen)

    def _sliced(self, spec: Spec, claims: tuple[Property, ...] = ()) -> Spec:
        rows = {row: self._row(row, spec) for row in spec.rows()}
        self.origin |= {sliced: row for row, sliced in rows.items()}
        states = {
            name: replace(
                state,
                rows={
                    input: tuple(map(rows.__getitem__, some)) for input, some in state.rows.items()
                },
                attributes={
                    n: self._finite(g) for n, g in state.attributes.items() if n in self.tracked
                },
            )
            for name, state in spec.states.items()
        }
        properties = tuple(
            replace(one, guard=self._finite(one.guard), given=self._finite(one.given))
            for one in claims
        )
        return replace(
            spec,
            states=states,
            properties=properties,
            children={n: replace(c, spec=self._sliced(c.spec)) for n, c in spec.children.items()},
            variables={
                name: replace(one, initial=False) if one.type.is_text else one
                for name, one in spec.variables.items()
                if name in self.tracked
            },
        )

    def _row(self, row: Row, spec: Spec) -> Row:
        statements = self._seen(row.statements, spec)
        guard = None if row.guard is None else self._finite(row.guard)
        return replace(row, guard=guard, statements=statements)

    def _seen(self, statements: tuple[Statement, ...], spec: Spec) -> tuple[Statement, ...]:
        """With children every change stays, since a refusal must come before it."""
        sliced = (self._statement(statement, spec) for statement in statements)
        return tuple(one for one in sliced if spec.children or one != Unseen(Opaque(BOOL, ())))

    def _statement(self, statement: Statement, spec: Spec) -> Statement:
        match statement:
            case terms.Assign(name, given) if name in self.tracked:
                return terms.Assign(name, self._as(spec.variables[name].type, given, later=True))
            case terms.Append(name, given) if name in self.tracked:
                added = self._filled(given, later=True)
                return terms.Assign(name, terms.any_of(terms.Variable(BOOL, name), added))
            case terms.Count(name) if spec.variables[name].type.kind == "range":
                return statement
            case terms.Emit(name, arguments, fragment) if name in self._watched:
                piece = TRUE if fragment is None else self._filled(arguments[fragment], later=True)
                return terms.Emit(name, (piece, self._opaque(statement)), 0)
            case terms.Effect(name) if name in self._watched:
                return terms.Effect(name, (self._opaque(statement),))
            case terms.If(guard, then, otherwise):
                then, otherwise = self._seen(then, spec), self._seen(otherwise, spec)
                if then or otherwise:
                    return terms.If(self._finite(guard, later=True), then, otherwise)
            case terms.Send(children, key, input, arguments):
                fields = spec.children[children].spec.inputs[input].fields
                arguments = tuple(
                    self._as(type, given, later=True)
                    if name in self.tracked
                    else self._opaque(given)
                    for (name, type), given in zip(fields.items(), arguments, strict=True)
                )
                return terms.Send(children, key and self._finite(key, later=True), input, arguments)
            case terms.Forget(children, key):
                return terms.Forget(children, self._finite(key, later=True))
        return Unseen(self._opaque(statement))

    def _as(self, type: Type, term: Expression, later: bool) -> Expression:
        if type.is_text:
            return self._filled(term, later)
        return (
            self._finite(term, later) if type.values or type.kind == "key" else self._opaque(term)
        )

    def _opaque(self, term: Term, result: Expression = FALSE) -> Expression:
        keys = tuple(self._finite(one) for one in term.walk() if isinstance(one, terms.Present))
        return Opaque(result.type, keys, result) if keys or result is FALSE else result

    def _free(self, term: Expression, choices: tuple[Any, ...], later: bool) -> Expression:
        """A question has one answer in a step, unless a statement may have changed its subject."""
        label = str(term)
        self.tracked.add(label.partition("(")[0])
        changing = terms.Variable | terms.Full
        if any(
            isinstance(part, terms.Function) or (later and isinstance(part, changing))
            for part in term.walk()
        ):
            label += f"#{next(self._labels)}"
        return self._opaque(term, Free(term.type, label, choices))

    def _finite(self, term: Expression, later: bool = False) -> Expression:
        """`later` is true in a statement, and false in a guard."""
        match term:
            case terms.Variable(name=name) | terms.Attribute(name=name):
                self.tracked.add(name)
                return term
            case terms.Field(type, name) if type.kind == "key" or name == "refused":
                return term
            case terms.Function(type) if type == KEY:
                return replace(term, arguments=())
            case terms.Field() | terms.Fact() | terms.Function() | terms.Full():
                return self._free(term, term.type.values, later)
            case terms.Compare(left=left, right=right) if INT in (left.type, right.type):
                return self._free(term, BOOL.values, later)
            case terms.Empty(operand=operand):
                return terms.negation(self._filled(operand, later))
            case terms.Matches(operand=operand, pattern=pattern):
                filled = self._filled(operand, later)
                test = self._free(term, BOOL.values, later)
                return terms.all_of(filled, test) if tree.shortest(pattern.tree) else test
        return term.with_parts(lambda part: self._finite(part, later))

    def _filled(self, text: Expression, later: bool) -> Expression:
        """Whether a text is not empty."""
        match text:
            case _ if text.type.kind == "enum" or text == terms.TEXT:
                return TRUE
            case terms.Constant(constant=constant):
                return TRUE if constant else FALSE
            case terms.Join(pieces=pieces):
                return terms.any_of(*(self._filled(piece, later) for piece in pieces))
            case terms.Escaped(operand=operand):
                return self._filled(operand, later)
            case terms.Variable() | terms.Member():
                return self._finite(text, later)
        return self._free(text, BOOL.values, later)


def _watched(spec: Spec) -> Iterator[str]:
    """The events that some property looks at."""
    for claim in spec.properties:
        yield from claim.sequence.watched if claim.sequence else ()
        for event in observed(claim.guard.walk()):
            yield from [event] if event else spec.all_outputs


def observed(parts: Iterable[Term]) -> Iterator[str]:
    return (part.event for part in parts if isinstance(part, terms.Observed))
