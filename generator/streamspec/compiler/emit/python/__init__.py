"""Writes a spec as a Python module, and the modules that it shares with others."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from streamspec.compiler.emit.python.classes import class_view, method
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.linking import Linked, linked
from streamspec.compiler.emit.python.origins import exported, origins, part_module
from streamspec.compiler.emit.python.spelling import spelling
from streamspec.compiler.emit.templating import render
from streamspec.compiler.faults import Position, fault
from streamspec.compiler.model.spec import Signature, Spec
from streamspec.compiler.model.types import Type

_EXPORTED_SUPPORT = ("InvalidValueError", "resume", "store")


def module(spec: Spec, package: str = "") -> str:
    """Without a package, the module stands alone."""
    return _linked(spec, package).text


def modules(spec: Spec, package: str) -> dict[str, str]:
    """By file name, a spec's module and all of its package that it imports."""
    own, found = _linked(spec, package), origins(spec, package)
    texts = {f"{support.name}.py": support.text for support in own.support}
    texts |= {f"{part_module(part)}.py": _part(spec, part) for part in found.parts}
    for machine in found.machines:
        texts |= modules(machine, package)
    if (name := f"{spec.module_name}.py") in texts:
        raise fault(Position(spec.path), f"it imports another module named {name}; rename it")
    return texts | {name: own.text}


def _linked(spec: Spec, package: str) -> Linked:
    found, patterns = origins(spec, package), dict[str, str]()
    writer = Writer(spec, patterns)
    classes = [
        class_view(
            Writer(one, patterns), "State" if one is found.written[-1] else f"{one.class_name}State"
        )
        for one in found.written
    ]
    body = (
        ""
        if not classes
        else render(
            "module.py",
            spec=found.written[-1],
            spelling=spelling(found.written[-1]) if spec.is_scanner else None,
            imported=found.imported,
            host=[
                method(writer, one, writer.annotation(one.gives))
                for one in spec.host_methods.values()
            ],
            patterns=patterns,
            classes=classes,
            **_declarations(found.written, but=found.imported),
        )
    )
    if spec.format and spec.format.family:
        body += render("respelling.py", spelling=spelling(spec))
    exports = (*exported(spec), *_EXPORTED_SUPPORT)
    return linked(spec.path.name, body, found.imported.values(), exports, pasting=not package)


def _part(spec: Spec, path: Path) -> str:
    user = next(member for member in spec.machines if path in member.shared.values())
    others = {name for name in exported(user) if user.shared.get(name) != path}
    body = render("declarations.py", **_declarations([user], but=others))
    return linked(path.name, body, (), (), pasting=True).text


def _declarations(specs: Iterable[Spec], but: Container[str]) -> dict[str, Any]:
    enums, records = dict[str, Type](), {}
    for spec in specs:
        enums |= {name: type for name, type in spec.enums.items() if name not in but}
        for name, one in (*spec.records.items(), *spec.outputs.items()):
            if name not in but:
                records[name] = (one, _fields(spec, one))
    return {"enums": enums, "records": list(records.values())}


def _fields(spec: Spec, record: Signature) -> list[str]:
    fields, types = Writer(spec, {}).fields(record), list(record.fields.values())
    while spec.version > 1 and types and types.pop().optional:
        fields[len(types)] += " = None"
    return fields
