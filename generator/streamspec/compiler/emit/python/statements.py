"""Writes what a row does as lines of Python."""

from collections.abc import Iterator
from itertools import combinations, dropwhile

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row
from streamspec.compiler.model.terms import Emit, Expression, Statement
from streamspec.compiler.run.logic import implies


def appending(writer: Writer, row: Row, ending: str) -> list[str]:
    """For a method that is given the list of outputs."""
    if row.reject:
        return [f"raise {row.reject}(self.state, {literal(row.input)})"]
    lines = [line for statement in row.statements for line in _lines(writer, statement)]
    return [*lines, *_moving(row), ending]


def returning(writer: Writer, row: Row) -> list[str]:
    """For a method that returns its outputs. Most rows can do so without building a list."""
    if row.reject:
        return appending(writer, row, "")
    last = list(dropwhile(lambda one: not _has_outputs(one), row.statements))
    lone = [pair for one in last if len(pair := list(terms.guarded([one]))) == 1]
    guards = [(guard, one) for [(guard, one)] in lone if isinstance(one, Emit)]
    emits = [([*tests_for(writer, guard), *_conditions(writer, one)], one) for guard, one in guards]
    is_plain = not any(tests for tests, _ in emits)
    is_one_at_most = all(
        implies(a, terms.negation(b)) for (a, _), (b, _) in combinations(guards, 2)
    )
    if len(emits) < len(last) or not (is_plain or is_one_at_most):
        out = writer.local("out")
        return [f"{out} = []", *appending(writer, row, f"return {out}")]
    first = row.statements[: len(row.statements) - len(last)]
    lines = [*(line for one in first for line in _lines(writer, one)), *_moving(row)]
    if is_plain:
        return [*lines, f"return [{', '.join(_built(writer, emit) for _, emit in emits)}]"]
    for tests, emit in emits:
        lines += _under(tests, f"return [{_built(writer, emit)}]")
    return [*lines, "return []"]


def _has_outputs(statement: Statement) -> bool:
    return any(isinstance(part, Emit | terms.Send) for part in statement.walk())


def _moving(row: Row) -> list[str]:
    return [f"self.state = {literal(row.to)}"] if row.to else []


def _lines(writer: Writer, statement: Statement) -> Iterator[str]:
    match statement:
        case terms.Assign(name, given):
            yield f"self.{name} = {writer.value(given)}"
        case terms.Append(name, given):
            yield from _appended(writer, name, writer.value(given))
        case terms.Count():
            yield f"self.{statement}"
        case Emit():
            line = f"{writer.local('out')}.append({_built(writer, statement)})"
            yield from _under(_conditions(writer, statement), line)
        case terms.Effect(name, arguments):
            yield writer.ask(name, arguments)
        case terms.If():
            yield from _decision(writer, statement)
        case terms.Send():
            yield from _sending(writer, statement)
        case terms.Forget(children, key):
            yield writer.call(f"self._forget_{children}", (key,))


def _decision(writer: Writer, decision: terms.If) -> list[str]:
    then, otherwise = (
        [line for one in branch for line in _lines(writer, one)]
        for branch in (decision.then, decision.otherwise)
    )
    if not then:
        return _under([writer.test(terms.negation(decision.guard))], *otherwise) * bool(otherwise)
    lines = _under([writer.test(decision.guard)], *then)
    if otherwise and [type(one) for one in decision.otherwise] == [terms.If]:
        return [*lines, f"el{otherwise[0]}", *otherwise[1:]]
    return lines + ["else:"] * bool(otherwise) + [f"    {line}" for line in otherwise]


def _appended(writer: Writer, buffer: str, text: str) -> list[str]:
    if buffer not in writer.long_buffers:
        return [f"self.{buffer} += {text}"]
    shelving = _under([f"len(self._tail_{buffer}) > _PIECE"], f"self._shelve_{buffer}()")
    return [f"self._tail_{buffer} += {text}", *shelving]


def tests_for(writer: Writer, guard: Expression) -> list[str]:
    """Code that can be joined to further tests by `and`."""
    if isinstance(guard, terms.Logic) and guard.word == "or":
        return [f"({writer.test(guard)})"]
    return [] if guard == terms.TRUE else [writer.test(guard)]


def _under(tests: list[str], *lines: str) -> list[str]:
    return [f"if {' and '.join(tests)}:", *(f"    {line}" for line in lines)] if tests else [*lines]


def _sending(writer: Writer, send: terms.Send) -> Iterator[str]:
    name, child = send.children, writer.spec.children[send.children].spec
    out, one, key = map(writer.local, ("out", f"one_of_{name}", "key"))
    sending = f"{out} += {writer.call(f'{one}.{send.input}', send.arguments)}"
    keeping = f"self._keep_{name}({key}, {one})"
    if send.key is None:
        yield f"for {key}, {one} in list(self._open_{name}.items()):"
        yield from (f"    {sending}", f"    {keeping}")
        # A dict is walked past its deleted entries, so many broadcasts would take quadratic time.
        yield f"self._open_{name} = dict(self._open_{name})  # Sheds the gaps."
        return
    yield f"{key} = {writer.value(send.key)}"
    yield f"{one} = self.{name}.get({key}) or {writer.new_instance(child)}"
    yield sending
    targets = {row.to for row in child.rows() if row.input == send.input and row.to}
    if name not in writer.spec.broadcast_to:
        yield f"self.{name}[{key}] = {one}"
    elif any(child.states[target].final for target in targets):
        yield keeping
    else:
        yield from _under([f"{key} not in self.{name}"], keeping)


def _never_empty(text: Expression) -> bool:
    match text:
        case terms.Constant(constant=constant):
            return bool(constant)
        case terms.Join(pieces=pieces):
            return any(map(_never_empty, pieces))
        case terms.Escaped(operand=operand):
            return _never_empty(operand)
    return text == terms.TEXT


def _computed_piece(writer: Writer, emit: Emit) -> Expression | None:
    """The fragment, if it has to be computed before it can be tested."""
    if emit.fragment is None or _never_empty(piece := emit.arguments[emit.fragment]):
        return None
    return None if writer.value(piece).removeprefix("self.").isidentifier() else piece


def _conditions(writer: Writer, emit: Emit) -> list[str]:
    tests = []
    if piece := _computed_piece(writer, emit):
        tests.append(f"({writer.local('piece')} := {writer.value(piece)})")
    elif emit.fragment is not None and not _never_empty(emit.arguments[emit.fragment]):
        tests.append(writer.value(emit.arguments[emit.fragment]))
    return tests


def _built(writer: Writer, emit: Emit) -> str:
    arguments = list(map(writer.value, emit.arguments))
    if emit.fragment is not None and _computed_piece(writer, emit):
        arguments[emit.fragment] = writer.local("piece")
    return f"{emit.name}({', '.join(arguments)})"
