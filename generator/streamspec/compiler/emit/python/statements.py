"""Writes what a row does as lines of Python."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from streamspec.compiler.emit.escape import literal, printable
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.routing import Router
from streamspec.compiler.lower.terms import Assume, Fused, Perform, Routine, is_never_empty
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row
from streamspec.compiler.model.terms import Emit, Expression, Statement


def citation(row: Row) -> str:
    """Begins a row's code. The audit finds the rows by it."""
    return printable(f"# {row.at.brief}{f': {row.name[:60]}' * bool(row.name)}")


def appending(writer: Writer, row: Row) -> list[str]:
    """For a method that is given the list of outputs."""
    if row.reject:
        return [f"raise {row.reject}(self.state, {literal(row.input)})"]
    return [*_lines(Router(writer), row.statements), *_moving(row)]


def returning(writer: Writer, row: Row, applies: Expression = terms.TRUE) -> list[str]:
    """For a method that returns its outputs. `applies` is known to hold."""
    if row.reject:
        return appending(writer, row)
    return list(_returning(Router(writer, applies), row.statements, _moving(row)))


def performing(writer: Writer, routine: Routine) -> list[str]:
    return list(_lines(Router(writer), routine.body))


def has_outputs(*statements: Statement) -> bool:
    return any(isinstance(part, Emit | terms.Send) for one in statements for part in one.walk())


def _moving(row: Row) -> list[str]:
    if row.peek:
        return [f"self._peek({literal(row.to) if row.to else 'self.state'})"]
    return [f"self.state = {literal(row.to)}"] if row.to else []


def _returning(router: Router, statements: Sequence[Statement], moving: list[str]) -> Iterator[str]:
    """Most rows can return their outputs without first naming a list."""
    quiet = list(takewhile(lambda one: not has_outputs(one), statements))
    yield from _lines(router, quiet)
    rest, out = statements[len(quiet) :], router.writer.local("out")
    certain = [one for one in takewhile(_is_certain, rest) if isinstance(one, Emit)]
    listed = f"[{', '.join(router.writer.call(one.name, one.arguments) for one in certain)}]"
    match rest[len(certain) :]:
        case []:
            yield from (*moving, f"return {listed}")
        case [terms.If(guard, then, otherwise) as decision] if not certain and not moving:
            yield from router.look_up(guard)
            lines = _returning(router.branch(guard), then, [])
            cited = [citation(decision.row)] if isinstance(decision, Fused) else []
            yield from _under(router.writer.test(guard), *cited, *lines)
            yield from _returning(router, otherwise, [])
        case [terms.Send(key=Expression()) as send, *later] if not certain:
            *before, call, after = router.send(send, as_own_list=True)
            if not (after or later or moving):
                yield from (*before, f"return {call}")
                return
            yield from (*before, f"{out} = {call}", *filter(None, [after]))
            yield from (*_lines(router, later), *moving, f"return {out}")
        case later:
            yield from (f"{out} = {listed}", *_lines(router, later), *moving, f"return {out}")


def _is_certain(statement: Statement) -> bool:
    """It is an output that is never skipped."""
    return isinstance(statement, Emit) and (
        statement.fragment is None or is_never_empty(statement.arguments[statement.fragment])
    )


def _lines(router: Router, statements: Sequence[Statement]) -> Iterator[str]:
    for statement in statements:
        yield from _written(router, statement)
        router.passed(statement)


def _written(router: Router, statement: Statement) -> Iterator[str]:
    writer = router.writer
    out = writer.local("out")
    match statement:
        case Assume(terms.Constant()):
            yield 'raise AssertionError("this was proved unreachable")'
        case Assume(guard):
            yield f"assert {writer.test(guard)}"
        case terms.Assign(name, terms.Constant(constant="")) if name in writer.long_buffers:
            yield f"self._{name}_pieces.clear()"
            yield from [f"self._{name}_size = 0"] * bool(writer.spec.variables[name].limit)
        case terms.Assign(name, given):
            yield f"self.{name} = {writer.value(given)}"
        case terms.Append(name, given):
            yield from _appended(writer, name, writer.value(given))
        case terms.Count():
            yield f"self.{statement}"
        case Emit(name, arguments, int(at)) if not _is_certain(statement):
            yield _unless_empty(writer, name, arguments, at)
        case Emit(name, arguments):
            yield f"{out}.append({writer.call(name, arguments)})"
        case terms.Effect(name, arguments):
            yield writer.ask(name, arguments)
        case Perform(routine, arguments):
            values = [*[out] * has_outputs(statement), *map(writer.value, arguments)]
            yield f"self.{writer.routine_name(routine)}({', '.join(values)})"
        case terms.If():
            yield from router.look_up(statement.guard)
            yield from _decision(router, statement)
        case terms.Send(key=None):
            yield from router.broadcast(statement)
        case terms.Send():
            *before, call, after = router.send(statement, as_own_list=False)
            yield from (*before, f"{out} += {call}", *filter(None, [after]))
        case terms.Forget():
            yield from router.forget(statement)


def _unless_empty(writer: Writer, output: str, arguments: tuple[Expression, ...], at: int) -> str:
    values = list(map(writer.value, arguments))
    piece, own = values[at], values[at].removeprefix("self.")
    if not own.isidentifier() or (own != piece and own in writer.long_buffers):
        piece = writer.local("piece")
        values[at] = f"{piece} := {values[at]}"
    return f"_emit({writer.local('out')}, {output}({', '.join(values)}), {piece})"


def _decision(router: Router, decision: terms.If) -> list[str]:
    writer = router.writer
    then, otherwise = (
        list(_lines(router.branch(), one)) for one in (decision.then, decision.otherwise)
    )
    if not then:
        return _under(writer.test(terms.negation(decision.guard)), *otherwise)
    lines = _under(writer.test(decision.guard), *then)
    if [type(one) for one in decision.otherwise] == [terms.If] and otherwise[0].startswith("if "):
        return [*lines, f"el{otherwise[0]}", *otherwise[1:]]
    return lines + ["else:"] * bool(otherwise) + [f"    {line}" for line in otherwise]


def _appended(writer: Writer, buffer: str, text: str) -> list[str]:
    if buffer not in writer.long_buffers:
        return [f"self.{buffer} += {text}"]
    counting = []
    if size := writer.sizes.get((buffer, text)):
        counting = [f"self._{buffer}_size = {size}"]
    elif writer.spec.variables[buffer].limit:
        piece = text if text.isidentifier() else writer.local("piece")
        counting = [f"self._{buffer}_size += len({piece})"]
        text = text if text == piece else f"{piece} := {text}"
    # A scanner compacts all its buffers now and then, which is cheaper.
    if writer.spec.is_scanner:
        return [f"self._{buffer}_pieces.append({text})", *counting]
    return [f"_append(self._{buffer}_pieces, {text})", *counting]


def _under(test: str, *lines: str) -> list[str]:
    return [f"if {test}:", *(f"    {line}" for line in lines)]
