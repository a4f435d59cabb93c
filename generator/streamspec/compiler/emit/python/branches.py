"""Arranges rows as a flat run of `if` blocks, each of which returns or raises."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from streamspec.compiler.emit.escape import literal, printable
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row
from streamspec.compiler.model.terms import TRUE, Expression
from streamspec.compiler.run.logic import implies


@dataclass(frozen=True)
class Block:
    """Lines and further blocks, under a test if there is one."""

    test: str
    body: tuple["Block | str", ...]
    follows: bool = False
    """It is an `elif`."""


Body = tuple[Block | str, ...]


def citation(row: Row) -> str:
    """Heads a row's code. Tracing finds the rows by it."""
    guard = (
        f"if {row.written_if}: "
        if row.written_if and row.guard
        else "otherwise: " * (not row.guard)
    )
    return printable(f"# {row.at.brief}: {guard}{row.result or 'nothing'}")


def chain(writer: Writer, rows: tuple[Row, ...], lines: Callable[[Row], list[str]]) -> Body:
    """The rows of one state for one input. The last needs no test, since some row applies."""
    guards = []
    ruled_out: Expression = TRUE
    for row in rows[:-1]:
        assert row.guard
        guards.append(_simplified(row.guard, given=ruled_out))
        ruled_out = terms.all_of(ruled_out, terms.negation(row.guard))
    body: list[Block | str] = []
    known = dict(writer.known)
    for number, (row, guard) in enumerate(zip(rows, guards, strict=False)):
        first = _first_question(guard)
        asked = sum(part == first for later in guards[number:] for part in later.walk())
        if first and first not in known and asked > 1:
            body.append(
                f"{(name := _name_for(first, writer, known.values()))} = {writer.value(first)}"
            )
            known[first] = name
        body.append(Block(replace(writer, known=known).test(guard), (citation(row), *lines(row))))
    return (*body, citation(rows[-1]), *lines(rows[-1]))


def switch(subject: str, bodies: dict[str, Body]) -> Body:
    """One block for all the values that share a body. The last needs no test."""
    sharing: dict[Body, list[str]] = {}
    for value, body in bodies.items():
        sharing.setdefault(body, []).append(value)
    commonest = max(reversed(sharing), key=lambda body: len(sharing[body]))
    blocks = [
        Block(is_among(subject, values), body)
        for body, values in sharing.items()
        if body != commonest
    ]
    return (*blocks, *commonest)


def with_out_declared(writer: Writer, body: Body) -> Body:
    """Several branches may start a list of outputs, but mypy allows only one annotation."""
    out = writer.local("out")

    def starts_list(part: Block | str) -> bool:
        return (
            any(map(starts_list, part.body)) if isinstance(part, Block) else part == f"{out} = []"
        )

    return (f"{out}: list[Output]", *body) if any(map(starts_list, body)) else body


def is_among(subject: str, values: list[str]) -> str:
    if len(values) == 1:
        return f"{subject} == {literal(values[0])}"
    return f"{subject} in {literal(tuple(values))}"


def _simplified(guard: Expression, given: Expression) -> Expression:
    """Without the parts that earlier tests have settled."""
    if not isinstance(guard, terms.Logic):
        return guard
    if guard.word == "and":
        parts = [part for part in guard.operands if not implies(given, part)]
        return terms.all_of(*(_simplified(part, given) for part in parts))
    parts = [part for part in guard.operands if not implies(given, terms.negation(part))]
    return terms.any_of(*(_simplified(part, given) for part in parts))


def _first_question(guard: Expression) -> terms.Fact | terms.Member | terms.Matches | None:
    """What a guard computes first in any case, if that is worth keeping for a later guard."""
    while isinstance(guard, terms.Logic | terms.Not | terms.Compare | terms.OneOf):
        guard = next(part for part in guard.parts() if isinstance(part, Expression))
    return guard if isinstance(guard, terms.Fact | terms.Member | terms.Matches) else None


def _name_for(
    term: terms.Fact | terms.Member | terms.Matches, writer: Writer, used: Iterable[str]
) -> str:
    match term:
        case terms.Fact():
            name = f"{term.name}_here"
        case terms.Member():
            name = f"{term.children}_{term.variable.name}"
        case terms.Matches():
            name = f"{term.how}_{term.pattern.name}"
    while (name := writer.local(name)) in used:
        name += "_too"
    return name
