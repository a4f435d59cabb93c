"""Arranges rows as a flat run of `if` blocks, each of which returns or raises."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from streamspec.compiler.emit.escape import literal, printable
from streamspec.compiler.emit.python.expressions import Instance, Writer
from streamspec.compiler.emit.python.statements import returning
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, condition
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
_Question = Instance | terms.Fact | terms.Matches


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
    return _chain(writer, rows, lambda _, row: lines(row))


def returning_chain(writer: Writer, rows: tuple[Row, ...]) -> Body:
    """For a method that returns its outputs. Its rows use the instances that its guards found."""

    def lines(asking: Writer, row: Row) -> list[str]:
        known = dict(writer.known)
        known.update(item for item in asking.known.items() if isinstance(item[0], Instance))
        return returning(replace(writer, known=known), row, condition(row, rows))

    return _chain(writer, rows, lines)


def _chain(
    writer: Writer, rows: tuple[Row, ...], lines: Callable[[Writer, Row], list[str]]
) -> Body:
    guards = []
    ruled_out: Expression = TRUE
    for row in rows[:-1]:
        assert row.guard
        guards.append(_simplified(row.guard, given=ruled_out))
        ruled_out = terms.all_of(ruled_out, terms.negation(row.guard))
    body: list[Block | str] = []
    for number, (row, guard) in enumerate(zip(rows, guards, strict=False)):
        for term in _worth_keeping(guard, guards[number:]):
            if term not in writer.known:
                body.append(f"{(name := _name_for(term, writer))} = {writer.value(term)}")
                writer = replace(writer, known={**writer.known, term: name})
        body.append(Block(writer.test(guard), (citation(row), *lines(writer, row))))
    return (*body, citation(rows[-1]), *lines(writer, rows[-1])) if rows else ()


def switch(subject: str, bodies: dict[str, Body]) -> Body:
    """One block for all the values that share a body. The last needs no test, and an empty one
    stands for a value that never comes.
    """
    sharing: dict[Body, list[str]] = {}
    for value, body in bodies.items():
        if body:
            sharing.setdefault(body, []).append(value)
    if not sharing:
        return ()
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
        if isinstance(part, Block):
            return any(map(starts_list, part.body))
        return part.lstrip().startswith(f"{out} = [")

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


def _worth_keeping(guard: Expression, all_left: list[Expression]) -> Iterator[_Question]:
    """The instances that a guard reads, and what it asks first if that is asked again."""
    members = (term for term in guard.walk() if isinstance(term, terms.Member))
    instances = (Instance.of(member.children, member.key) for member in members)
    yield from (instance for instance in instances if instance.is_steady)
    while isinstance(guard, terms.Logic | terms.Not | terms.Compare | terms.OneOf):
        guard = next(part for part in guard.parts() if isinstance(part, Expression))
    asked = sum(part == guard for later in all_left for part in later.walk())
    if isinstance(guard, terms.Fact | terms.Matches) and asked > 1:
        yield guard


def _name_for(term: _Question, writer: Writer) -> str:
    match term:
        case Instance():
            return writer.name_for(term)
        case terms.Fact():
            name = f"{term.name}_here"
        case terms.Matches():
            name = f"{term.how}_{term.pattern.name}"
    while (name := writer.local(name)) in writer.known.values():
        name += "_too"
    return name
