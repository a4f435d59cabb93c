"""Writes a spec as a self-contained Python module."""

from dataclasses import dataclass

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.python.branches import Body, chain, switch, with_out_declared
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.scanner import ScannerView, scanner_view
from streamspec.compiler.emit.python.statements import returning
from streamspec.compiler.emit.templating import render
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Declared, Signature, Spec

_IMPORTS = {
    "collections.abc": ["Callable"],
    "dataclasses": ["dataclass"],
    "json.encoder": ["encode_basestring"],
    "typing": ["Any", "Final", "Literal", "Never", "Protocol", "TypeAlias"],
}


@dataclass(frozen=True)
class Method:
    name: str
    parameters: list[str]
    gives: str
    about: str
    body: Body = ()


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
    attributes: list[Method]
    inputs: list[Method]
    children: list[Keyed]
    scanner: ScannerView | None

    @property
    def slots(self) -> list[str]:
        return sorted(member.name for member in self.members)


def module(spec: Spec) -> str:
    needs, patterns = {"Literal", "TypeAlias"}, dict[str, str]()
    writer = Writer(spec, needs, patterns)
    classes = [
        _class(Writer(one, needs, patterns), "State" if one is spec else f"{one.class_name}State")
        for one in (*spec.machines[1:], spec)
    ]
    records = [(one, writer.fields(one)) for one in (spec.all_records | spec.all_outputs).values()]
    host = [
        _method(writer, one, writer.annotation(one.gives)) for one in spec.host_methods.values()
    ]
    has_pieces = any(one.long_buffers for one in classes)
    wanted = {
        "dataclass": records,
        "Protocol": host,
        "Any": host or any(one.fragment is not None for one in spec.all_outputs.values()),
        "Never": not spec.all_outputs,
        "Callable": spec.is_scanner,
        "Final": spec.is_scanner or patterns or has_pieces,
    }
    needs |= {name for name, is_wanted in wanted.items() if is_wanted}
    imports = {home: [name for name in names if name in needs] for home, names in _IMPORTS.items()}
    return render(
        "module.py",
        spec=spec,
        imports={home: names for home, names in imports.items() if names},
        needs=needs,
        enums={name: type for one in spec.machines for name, type in one.enums.items()},
        records=records,
        host=host,
        has_pieces=has_pieces,
        patterns=patterns,
        classes=classes,
    )


def _method(writer: Writer, signature: Signature, gives: str, body: Body = ()) -> Method:
    return Method(signature.name, ["self", *writer.fields(signature)], gives, signature.about, body)


def _class(writer: Writer, state_type: str) -> Class:
    spec = writer.spec
    options = [
        f"{name}: {writer.annotation(one.type)} = {literal(one.initial)}"
        for name, one in spec.options.items()
    ]
    children = [_keyed(writer, name) for name in spec.children]
    return Class(
        spec,
        state_type,
        ["self", *["host: Host"] * bool(spec.host_methods), *["*"] * bool(options), *options],
        _members(writer, state_type, children),
        [one for name, one in spec.variables.items() if name in writer.long_buffers],
        _attributes(writer),
        [_input(writer, signature) for signature in spec.inputs.values()],
        children,
        scanner_view(writer) if spec.is_scanner else None,
    )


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
            initial = name if one.role == "option" else literal(one.initial)
            members.append(Member(name, writer.annotation(one.type), initial, one.about))
        if one.limit:
            members.append(Member(f"{name}_limit", "int", f"{one.limit:_}"))
    for keyed in children:
        annotation = f"dict[int, {keyed.spec.class_name}]"
        members.append(Member(keyed.name, annotation, "{}", spec.children[keyed.name].about))
        if keyed.is_broadcast_to:
            members.append(Member(f"_open_{keyed.name}", annotation, "{}"))
    return members


def _attributes(writer: Writer) -> list[Method]:
    spec = writer.spec
    methods = []
    writer = Writer(spec, writer.needs, writer.patterns, {terms.HELD: "self.held"})
    for name, about in spec.attributes.items():
        guards = {n: state.attributes.get(name, terms.FALSE) for n, state in spec.states.items()}
        bodies: dict[str, Body] = {n: (f"return {writer.value(g)}",) for n, g in guards.items()}
        methods.append(Method(name, ["self"], "bool", about, switch("self.state", bodies)))
    return methods


def _input(writer: Writer, signature: Signature) -> Method:
    bodies = {
        name: chain(writer, state.rows[signature.name], lambda row: returning(writer, row))
        for name, state in writer.spec.states.items()
    }
    body = with_out_declared(writer, switch("self.state", bodies))
    return _method(writer, signature, "list[Output]", body)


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
