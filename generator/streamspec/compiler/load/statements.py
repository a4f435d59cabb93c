"""Turns a row's `do` into statements, expanding actions where they are used."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from streamspec.compiler.faults import Faults, fault
from streamspec.compiler.load.code import Code
from streamspec.compiler.load.document import Items, Table, Text
from streamspec.compiler.load.expressions import Reader
from streamspec.compiler.load.names import Names
from streamspec.compiler.model import terms
from streamspec.compiler.model.terms import Statement
from streamspec.compiler.model.types import KEY, STR

MAX_ACTION_DEPTH = 8
MAX_STATEMENTS = 200


@dataclass(frozen=True)
class Action:
    parameters: list[str]
    body: list[tuple[Code, ast.stmt]]


def parsed(texts: Items) -> list[tuple[Code, ast.stmt]]:
    return [(code, node) for code in map(Code, texts) for node in code.statements()]


def read_actions(
    section: Table, names: Names, broken: set[str], faults: Faults
) -> dict[str, Action]:
    actions = {}
    for head, body in section.items():
        name = head.partition("(")[0].strip()
        with faults.caught():
            names.claim(Text.of(name, head.at), "an action", "call")
            actions[name] = Action(_parameters(head), parsed(body))
            if not actions[name].body:
                raise fault(head.at, f"the action {name!r} has no statements")
        if name not in actions or not actions[name].body:
            actions.pop(name, None)
            broken.add(name)
    return actions


def _parameters(head: Text) -> list[str]:
    match Code(head).expression():
        case ast.Name():
            return []
        case ast.Call(ast.Name(), arguments, []):
            parameters = [node.id for node in arguments if isinstance(node, ast.Name)]
            if len(set(parameters)) == len(arguments):
                return parameters
    raise fault(head.at, "an action is declared as name(parameter, ...)")


@dataclass(frozen=True)
class Expander:
    actions: dict[str, Action]

    def expand(self, reader: Reader, node: ast.stmt) -> list[Statement]:
        statements = list(islice(self._read(reader, node, ()), MAX_STATEMENTS + 1))
        if len(statements) > MAX_STATEMENTS:
            raise reader.code.fault(node, f"this expands to more than {MAX_STATEMENTS} statements")
        return statements

    def _read(
        self, reader: Reader, node: ast.stmt, callers: tuple[str, ...]
    ) -> Iterator[Statement]:
        match node:
            case ast.Expr(ast.Call(ast.Name(name)) as call) if name in self.actions:
                if name in callers or len(callers) == MAX_ACTION_DEPTH:
                    why = "uses itself" if name in callers else "is nested too deeply"
                    raise reader.code.fault(call, f"the action {name!r} {why}")
                action = self.actions[name]
                reader.check_arity(call, name, action.parameters)
                _check_simple(reader, call, nested=bool(callers))
                bound = {p: (reader, a) for p, a in zip(action.parameters, call.args, strict=True)}
                for code, inner in action.body:
                    inside = replace(reader, code=code, bound=bound)
                    yield from self._read(inside, inner, (*callers, name))
            case ast.Expr(ast.Call(ast.Name(name)) as call):
                yield from self._call(reader, call, name)
            case ast.Expr(ast.Call(ast.Attribute(receiver, input)) as call):
                yield _send(reader, call, receiver, input)
            case ast.Assign([target], given):
                name = reader.name(target, "variable", reader.spec.variables)
                yield terms.Assign(name, reader.value(given, reader.spec.variables[name].type))
            case ast.AugAssign(_, ast.Add() | ast.Sub()):
                yield _change(reader, node)
            case ast.Delete([ast.Subscript(children, key)]):
                group = reader.name(children, "children", reader.spec.children)
                yield terms.Forget(group, reader.value(key, KEY))
            case ast.Expr(ast.Name(name)):
                raise reader.code.fault(node, f"this does nothing; did you mean '{name}()'?")
            case _:
                message = f"the language has no such statement: {ast.unparse(node):.80}"
                raise reader.code.fault(node, message)

    def _call(self, reader: Reader, call: ast.Call, name: str) -> list[Statement]:
        spec = reader.spec
        if output := spec.all_outputs.get(name):
            emit = terms.Emit(name, reader.arguments(call, output), output.fragment)
            guard = _only_if(reader, output.only_if if name in spec.outputs else "")
            return [*_collecting(reader, call, emit, guard), terms.only_if(guard, emit)]
        effects = {name: one for name, one in spec.functions.items() if not one.gives}
        if name in effects:
            effect = terms.Effect(name, reader.arguments(call, effects[name]))
            return [terms.only_if(_only_if(reader, effects[name].only_if), effect)]
        if name in spec.host_methods:
            raise reader.code.fault(call, f"the result of {name!r} is not used")
        known = [*spec.outputs, *effects, *self.actions]
        raise reader.missing(call, "output, effect or action", name, known)


def _collecting(
    reader: Reader, call: ast.Call, emit: terms.Emit, guard: terms.Expression
) -> Iterator[Statement]:
    if emit.fragment is None:
        return
    piece = emit.arguments[emit.fragment]
    for name, buffer in reader.spec.variables.items():
        if buffer.collects == emit.name:
            for part in piece.walk():
                if isinstance(part, terms.Function) or part == terms.Variable(STR, name):
                    raise reader.code.fault(call, f"{name!r} collects this, so store {part} first")
            only_if = terms.all_of(guard, _only_if(reader, buffer.only_if))
            yield terms.only_if(only_if, terms.Append(name, piece, is_implied=True))


def _only_if(reader: Reader, written: str) -> terms.Expression:
    if not isinstance(written, Text):
        return terms.TRUE
    return replace(reader.on(written), fields={}, bound={}).guard()


def _check_simple(reader: Reader, call: ast.Call, nested: bool) -> None:
    """Repeating a parameter at each level of actions would make them expand exponentially."""
    for argument in call.args if nested else ():
        uses = [n for n in ast.walk(argument) if isinstance(n, ast.Name) and n.id in reader.bound]
        if len(uses) > 2:
            raise reader.code.fault(argument, "an argument may use at most two parameters")


def _change(reader: Reader, node: ast.AugAssign) -> Statement:
    name = reader.name(node.target, "variable", reader.spec.variables)
    variable, sign = reader.spec.variables[name], 1 if isinstance(node.op, ast.Add) else -1
    if variable.role == "buffer" and sign > 0:
        append = terms.Append(name, reader.value(node.value, STR))
        return terms.only_if(_only_if(reader, variable.only_if), append)
    match node.value:
        case ast.Constant(int(by)) if variable.type.kind in ("range", "int") and by < 1 << 63:
            if not variable.type.optional:
                return terms.Count(name, sign * by)
    raise reader.code.fault(node, "a buffer takes '+= text'; a range or an int, '+= 1' or '-= 1'")


def _send(reader: Reader, call: ast.Call, receiver: ast.expr, input: str) -> Statement:
    key = None
    if isinstance(receiver, ast.Subscript):
        key = reader.value(receiver.slice, KEY)
        receiver = receiver.value
    group = reader.name(receiver, "children", reader.spec.children)
    child = reader.spec.children[group].spec
    if input not in child.inputs:
        raise reader.missing(call, f"input of {child.name}", input, child.inputs)
    return terms.Send(group, key, input, reader.arguments(call, child.inputs[input]))
