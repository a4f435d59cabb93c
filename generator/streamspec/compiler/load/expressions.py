"""Turns guards and values into typed terms, checking each name against the declarations."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from streamspec.compiler.faults import SpecError, already_reported, unknown
from streamspec.compiler.load.code import Code
from streamspec.compiler.load.document import Text
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Signature, Spec
from streamspec.compiler.model.terms import Constant, Expression
from streamspec.compiler.model.types import ANY, BOOL, INT, KEY, OBJECT, OPTIONAL_KEY, STR, Type

Place = Literal["row", "property", "always", "then", "example"]

_SIGNS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
}
_BUILT_IN_ARITY = dict.fromkeys(("empty", "escaped", "full"), 1)
_BUILT_IN_ARITY |= dict.fromkeys(("matches", "starts", "every", "any_in"), 2)
_OBSERVERS: dict[str, Place] = {"seen": "always", "emitted": "then"}


@dataclass(frozen=True)
class Reader:
    """Reads one scalar."""

    spec: Spec
    broken: frozenset[str]
    code: Code
    place: Place = "row"
    fields: Mapping[str, Type] = field(default_factory=dict)
    bound: Mapping[str, tuple[Reader, ast.expr]] = field(default_factory=dict)
    """The arguments of the action being expanded, each with the reader of its caller."""
    in_guard: bool = False
    input: str = ""
    """What the row being read handles."""

    def on(self, text: Text) -> Reader:
        return replace(self, code=Code(text))

    def guard(self) -> Expression:
        return replace(self, in_guard=True).value(self.code.expression(), BOOL)

    def missing(self, node: ast.expr, what: str, name: str, known: Iterable[str]) -> SpecError:
        if name in self.broken:
            return already_reported()
        return self.code.fault(node, unknown(what, name, known))

    def value(self, node: ast.expr, wanted: Type) -> Expression:
        term = self._read(node, wanted)
        if wanted.kind in ("key", "int") and not wanted.optional and term.type == OPTIONAL_KEY:
            return terms.Present(KEY, term)
        if not wanted.accepts(term.type):
            hint = f"; write 'not empty({term})'" * (wanted == BOOL and term.type.is_text)
            raise self.code.fault(node, f"expected {wanted}, but {term} is {term.type}{hint}")
        return term

    def arguments(self, call: ast.Call, signature: Signature) -> tuple[Expression, ...]:
        self.check_arity(call, signature.name, list(signature.fields))
        return tuple(map(self.value, call.args, signature.fields.values()))

    def check_arity(self, call: ast.Call, name: str, fields: list[str]) -> None:
        if call.keywords or len(call.args) != len(fields):
            raise self.code.fault(call, f"expected {name}({', '.join(fields)}), given in order")

    def name(self, node: ast.expr, what: str, known: Iterable[str]) -> str:
        """A bare name of something declared."""
        if isinstance(node, ast.Name) and node.id in self.bound:
            caller, argument = self.bound[node.id]
            return caller.name(argument, what, known)
        if not isinstance(node, ast.Name) or node.id not in known:
            raise self.missing(node, what, ast.unparse(node), known)
        return node.id

    def _read(self, node: ast.expr, wanted: Type) -> Expression:
        match node:
            case ast.Name(name):
                return self._named(node, name, wanted)
            case ast.Constant(constant):
                return self._constant(node, constant, wanted)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return self._constant(node, -number, wanted)
            case ast.Dict([]):
                return Constant(OBJECT, None)
            case ast.UnaryOp(ast.Not(), operand):
                return terms.negation(self.value(operand, BOOL))
            case ast.BoolOp(word, operands):
                join = terms.all_of if isinstance(word, ast.And) else terms.any_of
                return join(*(self.value(operand, BOOL) for operand in operands))
            case ast.Compare(
                left, [ast.In() | ast.NotIn() as sign], [ast.Tuple() | ast.List() as x]
            ):
                among = self._among(left, x.elts)
                return among if isinstance(sign, ast.In) else terms.negation(among)
            case ast.Compare(left, [sign], [right]) if type(sign) in _SIGNS:
                return self._comparison(left, _SIGNS[type(sign)], right)
            case ast.BinOp(left, ast.Add(), right):
                return self._join([left, right])
            case ast.JoinedStr(pieces):
                return self._join(pieces)
            case ast.FormattedValue(value, -1, None):
                return self.value(value, STR)
            case ast.Attribute(ast.Subscript(children, key), name):
                return self._member(node, children, key, name)
            case ast.Call(ast.Name(name)):
                return self._call(node, name)
        raise self.code.fault(node, f"the language has no such expression: {ast.unparse(node):.80}")

    def _readable(self) -> dict[str, Expression]:
        spec = self.spec
        known: dict[str, Expression] = {"input": Constant(STR, self.input)} if self.input else {}
        known |= {name: terms.Variable(one.type, name) for name, one in spec.variables.items()}
        known |= {name: terms.Field(type, name) for name, type in self.fields.items()}
        if self.place != "row":
            known |= {name: terms.Attribute(BOOL, name) for name in spec.attributes}
            known["state"] = terms.Variable(spec.state_type, "state")
        if self.place == "then":
            known["refused"] = terms.Field(BOOL, "refused")
        return known

    def _named(self, node: ast.expr, name: str, wanted: Type) -> Expression:
        if name in self.bound:
            caller, argument = self.bound[name]
            return caller._read(argument, wanted)
        known, members = self._readable(), wanted.values if wanted.kind == "enum" else ()
        if name in members and not (name in known and wanted.accepts(known[name].type)):
            return Constant(wanted, name)
        if name in known:
            return known[name]
        if name in ("true", "false"):
            return Constant(BOOL, name == "true")
        raise self.missing(node, "variable, field or value", name, [*known, *members])

    def _constant(self, node: ast.expr, constant: object, wanted: Type) -> Expression:
        match constant:
            case bool():
                return Constant(BOOL, constant)
            case None if wanted.optional or wanted == ANY:
                return Constant(wanted, None)
            case str() | int() if wanted.kind in ("enum", "range"):
                if constant not in wanted.values:
                    raise self.missing(node, "value", str(constant), wanted.values)
                return Constant(wanted, constant)
            case str():
                return Constant(STR, constant)
            case int() if wanted.kind == "key" and self.place == "example":
                return Constant(KEY, constant)
            case int() if abs(constant) < 1 << 63:
                return Constant(INT, constant)
        raise self.code.fault(node, f"expected {wanted}, not this literal")

    def _comparable(self, node: ast.expr) -> Expression:
        term = self._read(node, ANY)
        if not (term.type.values or term.type.kind == "key" or self.place == "example"):
            advice = "use empty(), matches() or a fact" if term.type.is_text else "use a fact"
            raise self.code.fault(
                node, f"{term} is {term.type}, which cannot be compared; {advice}"
            )
        return term

    def _among(self, left: ast.expr, members: list[ast.expr]) -> Expression:
        operand = self._comparable(left)
        choices = [self.value(member, operand.type) for member in members]
        constants = tuple(one for one in choices if isinstance(one, Constant))
        if not choices or len(constants) < len(choices) or not operand.type.values:
            raise self.code.fault(left, "'in' takes a list of literal values of a finite type")
        return terms.OneOf(BOOL, operand, constants)

    def _comparison(self, left: ast.expr, sign: str, right: ast.expr) -> Expression:
        one = self._comparable(left)
        if sign.startswith("is") and ast.unparse(right) != "None":
            raise self.code.fault(right, "'is' only tests for None; to compare, write '=='")
        if sign[0] in "<>" and one.type.kind != "range":
            raise self.code.fault(left, f"only a range has an order, but {one} is {one.type}")
        if self.place == "example" and not one.type.values:
            return terms.Compare(BOOL, one, sign, self._read(right, ANY))
        other = self._read(right, one.type)
        if other.type.kind != one.type.kind:
            raise self.code.fault(right, f"cannot compare {one.type} with {other.type}")
        if other == Constant(OPTIONAL_KEY, None):
            sign = {"==": "is", "!=": "is not"}.get(sign, sign)
        if one.type == BOOL and isinstance(other, Constant):
            return one if other.constant == (sign == "==") else terms.negation(one)
        return terms.Compare(BOOL, one, sign, other)

    def _join(self, nodes: list[ast.expr]) -> Expression:
        pieces: list[Expression] = []
        for node in nodes:
            piece = self.value(node, STR)
            pieces += piece.pieces if isinstance(piece, terms.Join) else [piece]
        return terms.Join(STR, tuple(pieces)) if pieces else Constant(STR, "")

    def _member(self, node: ast.expr, children: ast.expr, key: ast.expr, name: str) -> Expression:
        group = self.name(children, "children", self.spec.children)
        child = self.spec.children[group].spec
        known = {"state": child.state_type} | {n: one.type for n, one in child.variables.items()}
        if name not in known:
            raise self.missing(node, f"variable of {child.name}", name, known)
        variable = terms.Variable(known[name], name)
        return terms.Member(variable.type, group, self.value(key, OPTIONAL_KEY), variable)

    def _call(self, call: ast.Call, name: str) -> Expression:
        spec = self.spec
        if name in _BUILT_IN_ARITY:
            self.check_arity(call, name, ["_"] * _BUILT_IN_ARITY[name])
            return self._built_in(call, name)
        if name in _OBSERVERS:
            return self._observed(call, name)
        if name in spec.all_records:
            arguments = self.arguments(call, spec.all_records[name])
            return terms.Build(Type("record", name=name), name, arguments)
        known = {**spec.facts, **spec.functions}
        if name not in known:
            what = "fact" if self.in_guard else "fact, function or record"
            raise self.missing(call, what, name, [*known, *spec.records, *_BUILT_IN_ARITY])
        if (gives := known[name].gives) is None:
            raise self.code.fault(call, f"{name!r} gives nothing, so it is no value")
        if name in spec.functions and self.in_guard:
            raise self.code.fault(call, f"a guard may ask facts, but {name!r} is a function")
        kind = terms.Fact if name in spec.facts else terms.Function
        return kind(gives, name, self.arguments(call, known[name]))

    def _built_in(self, call: ast.Call, name: str) -> Expression:
        spec, first, last = self.spec, call.args[0], call.args[-1]
        match name:
            case "empty":
                return terms.Empty(BOOL, self.value(first, STR))
            case "escaped":
                return terms.Escaped(STR, self.value(first, STR))
            case "matches" | "starts":
                pattern = spec.patterns[self.name(last, "pattern", spec.patterns)]
                return terms.Matches(BOOL, self.value(first, STR), name, pattern)
            case "full":
                limited = [one.name for one in spec.variables.values() if one.limit]
                return terms.Full(BOOL, self.name(first, "buffer with a limit", limited))
            case "any_in":
                group = self.name(first, "children", spec.children)
                states = spec.children[group].spec.states
                return terms.AnyIn(BOOL, group, self.name(last, f"state of {group}", states))
        if self.place == "row":
            raise self.code.fault(call, "only a property or an example may use every()")
        group = self.name(first, "children", spec.children)
        inside = replace(self, spec=spec.children[group].spec, place="property")
        return terms.Every(BOOL, group, inside.value(last, BOOL))

    def _observed(self, call: ast.Call, name: str) -> Expression:
        if self.place != _OBSERVERS[name]:
            raise self.code.fault(call, f"{name}() belongs in a property's '{_OBSERVERS[name]}'")
        if name == "emitted" and not call.args:
            return terms.Observed(BOOL, "emitted", "")
        self.check_arity(call, name, ["event"])
        event = self.name(call.args[0], "event", self.spec.events)
        return terms.Observed(BOOL, "seen" if name == "seen" else "emitted", event)
