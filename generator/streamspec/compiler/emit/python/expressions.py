"""Writes types, guards and values as Python."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, count, groupby

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.support._scanner import _Scanner
from streamspec.compiler.lower.terms import PIECE, Let, Routine, may_be_long, routines
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Signature, Spec
from streamspec.compiler.model.terms import Expression
from streamspec.compiler.model.types import ANY, OBJECT, Type

_ANNOTATIONS = {
    "bool": "bool",
    "str": "str",
    "fragment": "str",
    "object": "dict[str, Any]",
    "any": "Any",
}
_IN_EVERY_CLASS = ("_host", "_layout", "_rows")
_BINDS_LOOSELY = (
    terms.Logic
    | terms.Not
    | terms.Empty
    | terms.Compare
    | terms.OneOf
    | terms.Full
    | terms.Arithmetic
)


@dataclass(frozen=True)
class Instance(Expression):
    """One keyed instance, whole."""

    children: str
    key: Expression

    @classmethod
    def of(cls, children: str, key: Expression) -> Instance:
        return cls(ANY, children, key.operand if isinstance(key, terms.Present) else key)

    @property
    def is_steady(self) -> bool:
        """Its key can be read again, with no call of the host."""
        return isinstance(self.key, terms.Field | terms.Variable)


def steady_instances(guard: Expression) -> Iterator[Instance]:
    """Those that it reads, and that can be looked up beforehand."""
    members = (term for term in guard.walk() if isinstance(term, terms.Member))
    instances = (Instance.of(member.children, member.key) for member in members)
    return (instance for instance in instances if instance.is_steady)


def _without_double_negation(guard: Expression) -> Expression:
    match guard:
        case terms.Not(operand=terms.Logic(word=word, operands=parts)):
            if all(isinstance(one, terms.Not) for one in parts):
                return (terms.any_of if word == "and" else terms.all_of)(
                    *map(terms.negation, parts)
                )
    return guard


@lru_cache(maxsize=8)
def _long_buffers(spec: Spec) -> set[str]:
    """The buffers that are kept in pieces, so that appending stays linear."""
    appended = {term.variable for term in spec.terms() if isinstance(term, terms.Append)}
    return {name for name in appended if may_be_long(spec.variables[name])}


@lru_cache(maxsize=8)
def _parameters(spec: Spec) -> set[str]:
    fields = [
        *(one.fields for one in spec.inputs.values()),
        *(r.parameters for r in routines(spec)),
        *(pattern.captures for pattern in spec.patterns.values()),
    ]
    return {name for some in fields for name in some}


@lru_cache(maxsize=8)
def _private_names(spec: Spec) -> set[str]:
    """What a class has, apart from the methods for its rows and routines."""
    names = {*_IN_EVERY_CLASS, *(f"_ask_{name}" for name in spec.host_methods)}
    names.update(vars(_Scanner) if spec.is_scanner else ())
    names |= {f"_{verb}_{name}" for verb in ("keep", "forget", "open") for name in spec.children}
    return names | {f"_{name}_{part}" for name in spec.variables for part in ("pieces", "size")}


@dataclass
class Writer:
    """Writes for one class. `patterns` collects the expressions that its module must compile."""

    spec: Spec
    patterns: dict[str, str]
    known: Mapping[Expression, str] = field(default_factory=dict)
    """Terms whose values are at hand, with the code that gives them."""
    sizes: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """For a buffer and the code of a piece, the local variable that has their size together."""
    helpers: set[str] = field(default_factory=set)
    """The private methods that the code so far calls."""
    base: Spec | None = None
    """The scanner whose class this one derives from."""
    _methods: dict[Routine | str, str] = field(default_factory=dict)

    @property
    def long_buffers(self) -> set[str]:
        return _long_buffers(self.base or self.spec)

    def local(self, name: str) -> str:
        """A name for a local variable that hides no field."""
        while name in _parameters(self.spec):
            name += "_"
        return name

    def name_for(self, instance: Instance) -> str:
        key = instance.key if instance.is_steady else "new_key"
        return self.local(f"{instance.children}_at_{key}")

    def helper(self, name: str) -> str:
        self.helpers.add(name)
        return name

    def routine_name(self, routine: Routine) -> str:
        if routine not in self._methods:
            self._methods[routine] = self.new_method(routine.name)
        return self._methods[routine]

    def new_method(self, *choices: str) -> str:
        """The first of these names that is free, as a private one."""
        taken = _private_names(self.spec).union(self._methods.values())
        choices = tuple(f"own_{one}" for one in choices) if self.base else choices
        names = chain((f"_{one}" for one in choices), (f"_{choices[-1]}_{n}" for n in count(2)))
        name = next(one for one in names if one not in taken)
        return self._methods.setdefault(name, name)

    def annotation(self, type: Type | None) -> str:
        if type is None:
            return "None"
        if type.kind == "enum" and not type.name:
            return f"Literal[{', '.join(map(literal, type.values))}]"
        return _ANNOTATIONS.get(type.kind, type.name or "int") + " | None" * type.optional

    def fields(self, signature: Signature) -> list[str]:
        return [f"{name}: {self.annotation(type)}" for name, type in signature.fields.items()]

    def size(self, buffer: str) -> str:
        """Of a buffer that has a limit."""
        return f"self._{buffer}_size" if buffer in self.long_buffers else f"len(self.{buffer})"

    def new_instance(self, child: Spec) -> str:
        return f"{child.class_name}({'self._host' * bool(child.host_methods)})"

    def call(self, callee: str, arguments: tuple[Expression, ...]) -> str:
        return f"{callee}({', '.join(map(self.value, arguments))})"

    def ask(self, method: str, arguments: tuple[Expression, ...]) -> str:
        """A call of the host."""
        if self.spec.host_methods[method].default is None:
            return self.call(f"self._host.{method}", arguments)
        return self.call(f"self.{self.helper(f'_ask_{method}')}", arguments)

    def test(self, term: Expression) -> str:
        """Code that is truthy when the guard holds."""
        match term := _without_double_negation(term):
            case _ if term in self.known:
                return self.known[term]
            case terms.Not(operand=terms.Empty(operand=text)):
                return self._filled(text)
            case terms.Not(operand=terms.Matches() as test) if test not in self.known:
                return f"not {self.test(test)}"
            case terms.Logic(word=word, operands=operands):
                parts = (
                    f"({self.test(x)})" if isinstance(x, terms.Logic) else self.test(x)
                    for x in map(_without_double_negation, operands)
                )
                return f" {word} ".join(parts)
            case terms.Matches(operand=text, how=how, pattern=pattern) if self.spec.is_scanner:
                return self.call(f"self._patterns[{literal(pattern.name)}].{how}", (text,))
            case terms.Matches(operand=text, how=how, pattern=pattern):
                name = f"_{self.spec.name}_{pattern.name}_pattern".upper()
                self.patterns[name] = pattern.text
                return self.call(f"{name}.{how}", (text,))
        return self.value(term)

    def value(self, term: Expression) -> str:
        match term:
            case _ if term in self.known:
                return self.known[term]
            case terms.Constant(type, constant):
                return "{}" if type == OBJECT else literal(constant)
            case terms.Variable(name=name):
                return f"self.{name}"
            case terms.Field(name=name):
                return name
            case terms.Member(children=children, key=key, variable=variable):
                instance = Instance.of(children, key)
                found = self.value(instance)
                return f"{found if instance in self.known else f'({found})'}.{variable.name}"
            case Instance():
                return self._looked_up(term)
            case Let(operand=operand):
                return f"({self.value(PIECE)} := {self.value(operand)})"
            case _ if term == PIECE:
                return self.local("piece")
            case terms.AnyIn(children=children, state=state):
                among = self._instances(children, state)
                return f"any(one.state == {literal(state)} for one in {among}.values())"
            case terms.Tally(children=children, variables=variables, passing=passing):
                values = "".join(f"one.{name}, " for name in variables).rstrip()
                return f"sum(({values}) in {literal(passing)} for one in self.{children}.values())"
            case terms.Not(operand=operand):
                return self._negated(operand)
            case terms.Empty(operand=text):
                return f"not {self._filled(text)}"
            case terms.Escaped(operand=text):
                return f"encode_basestring({self.value(text)})[1:-1]"
            case terms.Spelling(pattern=pattern):
                return f"self._spellings[{literal(pattern.name)}]"
            case terms.Present(operand=key):
                return f"_present({self.value(key)})"
            case terms.Matches():
                return self.test(term)
            case terms.OneOf(operand=operand, choices=choices):
                return f"{self._tight(operand)} in {literal(tuple(c.constant for c in choices))}"
            case terms.Full(buffer=buffer):
                return f"{self.size(buffer)} >= self.{buffer}_limit"
            case terms.Logic(word=word, operands=operands):
                parts = (
                    self._tight(x) if isinstance(x, terms.Logic) else self.value(x)
                    for x in operands
                )
                return f" {word} ".join(parts)
            case terms.Compare(left=left, sign=sign, right=right):
                return f"{self._tight(left)} {sign} {self._tight(right)}"
            case terms.Arithmetic(left=left, sign=sign, right=right):
                return f"{self._tight(left)} {sign} {self._tight(right)}"
            case terms.Join(pieces=pieces):
                return " + ".join(self._joined(pieces))
            case terms.Build(name=name, arguments=arguments):
                return self.call(name, arguments)
        assert isinstance(term, terms.Applied), term
        return self.ask(term.name, term.arguments)

    def _looked_up(self, instance: Instance) -> str:
        """An unused key, or `None`, reads as a new instance."""
        table, key = f"self.{instance.children}", self.value(instance.key)
        found = f"{table}.get({key})"
        if instance.key.type.optional and instance.is_steady:
            found = f"({key} is not None and {found})"
        elif instance.key.type.optional:
            found = f"((_key := {key}) is not None and {table}.get(_key))"
        return f"{found} or {self.new_instance(self.spec.children[instance.children].spec)}"

    def _instances(self, children: str, state: str) -> str:
        """The smallest table that holds all the instances in a state."""
        has_open_table = children in self.spec.broadcast_to
        is_final = self.spec.children[children].spec.states[state].final
        return f"self._open_{children}" if has_open_table and not is_final else f"self.{children}"

    def _joined(self, pieces: tuple[Expression, ...]) -> Iterator[str]:
        for _, alike in groupby(pieces, type):
            some = list(alike)
            texts = [one.constant for one in some if isinstance(one, terms.Constant)]
            yield from [literal("".join(texts))] if texts else map(self.value, some)

    def _tight(self, term: Expression) -> str:
        return f"({self.value(term)})" if isinstance(term, _BINDS_LOOSELY) else self.value(term)

    def _filled(self, text: Expression) -> str:
        if isinstance(text, terms.Variable) and text.name in self.long_buffers:
            has_size = self.spec.variables[text.name].limit
            return self.size(text.name) if has_size else f"any(self._{text.name}_pieces)"
        code = self.value(text)
        return f"({code})" if isinstance(text, terms.Join) else code

    def _negated(self, guard: Expression) -> str:
        match guard:
            case _ if guard in self.known:
                pass
            case terms.Empty(operand=text):
                return f"bool({self._filled(text)})"
            case terms.Full(buffer=buffer):
                return f"{self.size(buffer)} < self.{buffer}_limit"
            case terms.OneOf(operand=operand, choices=choices):
                return (
                    f"{self._tight(operand)} not in {literal(tuple(c.constant for c in choices))}"
                )
            case terms.Compare(left=left, sign="is" | "is not" as sign):
                return f"{self._tight(left)} {'is not' if sign == 'is' else 'is'} None"
            case terms.Compare(sign="==" | "!=" as sign):
                return self.value(replace(guard, sign="!=" if sign == "==" else "=="))
        return f"not {self._tight(guard)}"
