"""Rules for a machine and its children, which share one module and one host."""

from streamspec.compiler.faults import Faults, fault
from streamspec.compiler.load.document import Text
from streamspec.compiler.model.spec import Signature, Spec


def check_child(child: Spec, named: Text) -> None:
    types = [one.type for one in child.variables.values()]
    types += [type for one in child.inputs.values() for type in one.fields.values()]
    if child.is_scanner:
        raise fault(named.at, "a child must be an event machine, not a scanner")
    if any(type.kind == "key" for type in types):
        raise fault(named.at, "instances cannot see each other, so a child takes an int, not a key")


def check_shared_names(spec: Spec, name: Text, faults: Faults) -> None:
    """A name that several of them declare must mean the same to all."""
    meanings: dict[str, tuple[Spec, object]] = {}
    for member in spec.machines:
        classes = [member.class_name, f"{member.class_name}State"] if member is not spec else []
        declared: list[tuple[str, object]] = [(one, member) for one in classes]
        declared += [(member.class_name, member), *member.enums.items()]
        declared += [(one, "rejection") for one in member.rejections]
        for section in ("records", "outputs", "facts", "functions"):
            declared += [(n, (section, *_meaning(s))) for n, s in getattr(member, section).items()]
        for shared, meaning in declared:
            first, meant = meanings.setdefault(shared, (member, meaning))
            if meant != meaning:
                both = f"{first.name} and {member.name}"
                faults.add(name.at, f"{both} declare {shared!r} differently, but share a module")
    for effect in spec.required_inputs:
        if effect in spec.host_methods and not spec.host_methods[effect].gives:
            faults.add(name.at, f"{effect!r} is both an input and an effect of a child")


def _meaning(signature: Signature) -> tuple[object, ...]:
    return list(signature.fields.items()), signature.gives
