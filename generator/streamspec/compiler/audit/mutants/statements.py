"""Slips in statements. One in an action, or in a state's `entry`, is in every row that runs it."""

import ast
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from streamspec.compiler.audit.mutants.mutant import Mutant, Operator, with_rows
from streamspec.compiler.faults import Position
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec
from streamspec.compiler.model.terms import Constant, Expression, Statement, Term, Written
from streamspec.compiler.model.types import INT, OBJECT

_Edit = Callable[[Any], Iterable[Statement]]
"""What takes the place of each statement that a written one has become."""
_Slips = Iterator[tuple[Operator, str, _Edit]]


class _Owner(NamedTuple):
    """A row or a definition."""

    at: Position
    title: str
    state: str = ""


def statement_mutants(spec: Spec) -> Iterator[Mutant]:
    uses: dict[Written, dict[Row, list[Statement]]] = {}
    for row in spec.rows():
        for statement in (term for term in row.terms() if isinstance(term, Statement)):
            for written in statement.written:
                uses.setdefault(written, {}).setdefault(row, []).append(statement)
    owners = _owners(spec)
    for written, by_row in uses.items():
        at, title, state = owners[bisect_right(owners, written.at, key=lambda one: one.at) - 1]
        parts = [part for some in by_row.values() for one in some for part in one.walk()]
        for operator, change, edit in _slips(spec, written, parts):
            make = partial(_made, spec, by_row, written, edit)
            yield Mutant(at, operator, f"{title}: {change}", make, state)


def _owners(spec: Spec) -> list[_Owner]:
    """In the order of the files."""
    owners: dict[Position, _Owner] = {}
    for name, state in spec.states.items():
        for row in state.all_rows():
            for at in (clause.at for clause in row.clauses):
                owners.setdefault(at, _Owner(at, row.label if at == row.at else row.input, name))
    for one in spec.definitions:
        title = one.name if one.kind in ("action", "guard") else f"{one.name} {one.kind}"
        owners[one.at] = _Owner(one.at, title)
    return sorted(owners.values())


def _made(spec: Spec, rows: Iterable[Row], written: Written, edit: _Edit) -> Spec:
    def edited(statements: Iterable[Statement]) -> Iterator[Statement]:
        for one in statements:
            if written in one.written:
                yield from edit(one)
            elif isinstance(one, terms.If):
                then, otherwise = tuple(edited(one.then)), tuple(edited(one.otherwise))
                yield replace(one, then=then, otherwise=otherwise)
            else:
                yield one

    new = {row: replace(row, statements=tuple(edited(row.statements))) for row in rows}
    return with_rows(spec, spec.states, new)


def _slips(spec: Spec, written: Written, parts: list[Term]) -> _Slips:
    """`parts` are all the terms that it has become."""
    node = written.node
    if isinstance(node, ast.If):
        test = ast.unparse(node.test)
        yield "flip", f"take `if {test}` as true", lambda one: one.then
        if node.orelse:
            yield "flip", f"take `if {test}` as false", lambda one: one.otherwise
        return
    if all(isinstance(part, terms.Drop) for part in parts if isinstance(part, Statement)):
        return
    code = ast.unparse(node)
    yield "drop", f"drop `{code}`", lambda _: ()
    for change, edit in (*_wrong_signs(spec, node, parts), *_wrong_values(node, parts)):
        yield "statement", f"{change} in `{code}`", edit


def _wrong_signs(spec: Spec, node: ast.stmt, parts: list[Term]) -> Iterator[tuple[str, _Edit]]:
    if isinstance(node, ast.Expr):
        return
    match next(part for part in reversed(parts) if isinstance(part, Statement)):
        case terms.Append():
            yield "= for +=", _each(terms.Append, lambda s: terms.Assign(s.variable, s.given))
        case terms.Count():
            yield "the other sign", _each(terms.Count, lambda s: replace(s, by=-s.by))
        case terms.Assign(name, given) if spec.variables[name].role == "buffer":
            if not isinstance(given, Constant):
                yield "+= for =", _each(terms.Assign, lambda s: terms.Append(s.variable, s.given))


def _wrong_values(node: ast.stmt, parts: list[Term]) -> Iterator[tuple[str, _Edit]]:
    """Of an action, the call answers for the arguments and the body for the rest."""
    value = getattr(node, "value", node)
    words = {ast.unparse(one).strip("'") for one in ast.walk(value) if isinstance(one, ast.expr)}
    if "drop" in words:
        return
    if "escaped" in words:
        yield "no escaped()", _each(terms.Escaped, lambda term: term.operand)
    values = (part for part in parts if isinstance(part, terms.Named | terms.Member | Constant))
    for word, term in {str(term): term for term in values if str(term) in words}.items():
        if (wrong := _another(term)) is not None:
            yield f"{wrong} for {word}", _each(type(term), partial(_replaced, word, wrong))


def _another(term: Expression) -> Expression | None:
    """The next choice, or data left blank. Literal text is left alone, and so are keys."""
    type = term.type
    if type.kind == "bool":
        return terms.negation(term)
    if isinstance(term, Constant):
        if term.constant in type.values and len(type.values) > 1:
            return Constant(type, type.values[type.values.index(term.constant) - 1])
        return Constant(type, term.constant + 1) if type == INT else None
    if type.kind == "key" or (type.kind == "record" and not type.optional):
        return None
    return Constant(type, None if type == OBJECT else "" if type.is_text else type.first)


def _replaced(word: str, wrong: Expression, term: Expression) -> Expression:
    return wrong if str(term) == word else term


def _each(kind: type, change: Callable[[Any], Term]) -> _Edit:
    def changed(term: Any) -> Any:
        term = term.with_parts(changed)
        return change(term) if isinstance(term, kind) else term

    return lambda statement: [changed(statement)]
