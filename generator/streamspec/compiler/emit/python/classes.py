"""What stands in a machine's class."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.python.branches import Block, Body, chain, switch, with_out_declared
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.scanner import ScannerView, scanner_view
from streamspec.compiler.emit.python.statements import returning
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Declared, Signature, Spec
from streamspec.compiler.model.types import Type


@dataclass(frozen=True)
class Method:
    name: str
    parameters: list[str]
    gives: str
    about: str = ""
    body: Body = ()
    decorator: str = ""


@dataclass(frozen=True)
class Member:
    name: str
    annotation: str
    initial: str
    about: str = ""


@dataclass(frozen=True)
class Keyed:
    name: str
    spec: Spec
    new: str
    final_states: tuple[str, ...]
    is_read: bool
    is_broadcast_to: bool
    is_forgotten: bool


@dataclass(frozen=True)
class Class:
    spec: Spec
    state_type: str
    parameters: list[str]
    members: list[Member]
    long_buffers: list[Declared]
    methods: list[Method]
    helpers: list[Method]
    children: list[Keyed]
    scanner: ScannerView | None
    layout: str
    """What `store` keeps, with the types that `resume` demands."""

    @property
    def slots(self) -> list[str]:
        return sorted(member.name for member in self.members)


def class_view(writer: Writer, state_type: str) -> Class:
    spec = writer.spec
    children = [_keyed(writer, name) for name in spec.children]
    inputs = [_input(writer, signature) for signature in spec.inputs.values()]
    return Class(
        spec,
        state_type,
        constructor_parameters(writer),
        _members(writer, state_type, children),
        [one for name, one in spec.variables.items() if name in writer.long_buffers],
        [*_attributes(writer), *inputs, *_old_inputs(writer), *_old_variables(writer)],
        list(_optional_host_methods(writer)),
        children,
        scanner_view(writer) if spec.is_scanner else None,
        _layout(writer, state_type),
    )


def method(writer: Writer, signature: Signature, gives: str, body: Body = ()) -> Method:
    return Method(signature.name, ["self", *writer.fields(signature)], gives, signature.about, body)


def constructor_parameters(writer: Writer) -> list[str]:
    spec, options = writer.spec, []
    for name, one in spec.options.items():
        annotation = writer.annotation(one.type)
        options.append(f"{name}: {annotation} = {literal(one.initial)}")
        options += [f"{old}: {annotation} | None = None" for old in one.was]
    needs_host = any(one.default is None for one in spec.host_methods.values())
    host = "host: Host" if needs_host else "host: Host = None"
    return ["self", *[host] * bool(spec.host_methods), *["*"] * bool(options), *options]


def _members(writer: Writer, state_type: str, children: list[Keyed]) -> list[Member]:
    spec = writer.spec
    members = [Member("_host", "Host", "host")] * bool(spec.host_methods)
    members.append(Member("state", state_type, literal(spec.initial)))
    if spec.is_scanner:
        members.append(Member("held", "str", '""', "The tail that could still become a match."))
    for name, one in spec.variables.items():
        if name in writer.long_buffers:
            members.append(Member(f"_pieces_{name}", "list[str]", "[]"))
            members.append(Member(f"_size_{name}", "int", "0"))
            members.append(Member(f"_tail_{name}", "str", '""'))
        else:
            initial = _option(spec, one) if one.role == "option" else literal(one.initial)
            members.append(Member(name, writer.annotation(one.type), initial, one.about))
        if one.limit:
            members.append(Member(f"{name}_limit", "int", f"{one.limit:_}"))
    for keyed in children:
        annotation = f"dict[int, {keyed.spec.class_name}]"
        members.append(Member(keyed.name, annotation, "{}", spec.children[keyed.name].about))
        if keyed.is_broadcast_to:
            members.append(Member(f"_open_{keyed.name}", annotation, "{}"))
    return members


def _option(spec: Spec, option: Declared) -> str:
    given = "".join(f"{old} if {old} is not None else " for old in option.was) + option.name
    is_range = option.type.kind == "range" and "range" not in spec.options
    allowed = _range(option.type) if is_range else literal(option.type.values)
    return f"_option({literal(option.name)}, {given}, {allowed})"


def _range(type: Type) -> str:
    return f"range({type.values[0]}, {type.values[-1] + 1})"


def _layout(writer: Writer, state_type: str) -> str:
    spec = writer.spec
    kinds = {"state": state_type} | ({"held": "str"} if spec.is_scanner else {})
    for name, one in spec.variables.items():
        kinds[name] = _range(one.type) if one.type.kind == "range" else writer.annotation(one.type)
        if one.limit:
            kinds[f"{name}_limit"] = "int"
    kinds |= {name: f"dict[int, {one.spec.class_name}]" for name, one in spec.children.items()}
    return "{" + ", ".join(f"{literal(name)}: {kind}" for name, kind in kinds.items()) + "}"


def _attributes(writer: Writer) -> Iterator[Method]:
    spec = writer.spec
    writer = replace(writer, known={terms.HELD: "self.held"})
    for name, about in spec.attributes.items():
        guards = {n: state.attributes.get(name, terms.FALSE) for n, state in spec.states.items()}
        bodies: dict[str, Body] = {n: (f"return {writer.value(g)}",) for n, g in guards.items()}
        yield Method(name, ["self"], "bool", about, switch("self.state", bodies), "property")


def _input(writer: Writer, signature: Signature) -> Method:
    bodies = {
        name: chain(writer, state.rows[signature.name], lambda row: returning(writer, row))
        for name, state in writer.spec.states.items()
    }
    body = with_out_declared(writer, switch("self.state", bodies))
    return method(writer, signature, "list[Output]", body)


def _old_inputs(writer: Writer) -> Iterator[Method]:
    for name, one in writer.spec.inputs.items():
        body = (f"return self.{name}({', '.join(one.fields)})",)
        for old in one.was:
            yield method(writer, replace(one, name=old, about=_renamed(name)), "list[Output]", body)


def _old_variables(writer: Writer) -> Iterator[Method]:
    for name, one in writer.spec.variables.items():
        for old in one.was:
            yield from _forwarding(old, name, writer.annotation(one.type))
            if one.limit:
                yield from _forwarding(f"{old}_limit", f"{name}_limit", "int")


def _forwarding(old: str, name: str, annotation: str) -> Iterator[Method]:
    yield Method(old, ["self"], annotation, _renamed(name), (f"return self.{name}",), "property")
    parameters, body = ["self", f"value: {annotation}"], (f"self.{name} = value",)
    yield Method(old, parameters, "None", body=body, decorator=f"{old}.setter")


def _renamed(name: str) -> str:
    return f"An earlier name of `{name}`."


def _optional_host_methods(writer: Writer) -> Iterator[Method]:
    called = {t.name for t in writer.spec.terms() if isinstance(t, terms.Applied | terms.Effect)}
    for name, one in writer.spec.host_methods.items():
        if one.default is None or name not in called:
            continue
        gives, has_it = writer.annotation(one.gives), f"hasattr(self._host, {literal(name)})"
        call = f"self._host.{name}({', '.join(one.fields)})"
        body: Body = (Block(has_it, (call,)),)
        if one.gives:
            given = Block(has_it, (f"_given: {gives} = {call}", "return _given"))
            body = (given, f"return {writer.value(one.default)}")
        yield method(writer, replace(one, name=f"_host_{name}"), gives, body)


def _keyed(writer: Writer, name: str) -> Keyed:
    spec, child = writer.spec, writer.spec.children[name].spec
    uses = {type(term) for term in spec.terms() if getattr(term, "children", None) == name}
    return Keyed(
        name,
        child,
        writer.new_instance(child),
        tuple(state.name for state in child.states.values() if state.final),
        is_read=terms.Member in uses,
        is_broadcast_to=name in spec.broadcast_to,
        is_forgotten=terms.Forget in uses,
    )
