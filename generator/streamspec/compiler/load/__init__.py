"""Loads a spec file into the model, and reports every fault that needs no exploration."""

from dataclasses import replace
from pathlib import Path

from streamspec.compiler.faults import Faults, fault, unknown
from streamspec.compiler.load import includes, names
from streamspec.compiler.load.children import check_child, check_shared_names
from streamspec.compiler.load.code import Code
from streamspec.compiler.load.declarations import Declarations, about
from streamspec.compiler.load.document import Table, Text
from streamspec.compiler.load.examples import read_example
from streamspec.compiler.load.expressions import Reader
from streamspec.compiler.load.patterns import read_patterns
from streamspec.compiler.load.properties import read_property
from streamspec.compiler.load.rows import StateReader
from streamspec.compiler.load.statements import Expander, read_actions
from streamspec.compiler.load.table import table_faults
from streamspec.compiler.model.spec import Children, Spec
from streamspec.compiler.model.types import Type

DEFAULT_EXPLORED_KEYS = 2


def load(path: Path | str) -> Spec:
    """Raises `SpecError` with all the faults found."""
    return _load(Path(path), named=None)


def _load(path: Path, named: Text | None) -> Spec:
    faults = Faults()
    with faults.caught():
        source = includes.merged(path, faults, named.at if named else None)
        if named and source["children"]:
            raise fault(named.at, "a child cannot have children of its own")
        spec = _read(path, source, faults)
    faults.raise_any()
    return spec


def _read(path: Path, source: Table, faults: Faults) -> Spec:
    if ("machine" in source) == ("scanner" in source):
        raise fault(source.at, "a spec is named by either 'machine' or 'scanner'")
    name: Text = source["machine" if "machine" in source else "scanner"]
    taken = names.Names(is_scanner="scanner" in source)
    with faults.caught():
        class_name = names.module_name(name).title().replace("_", "")
        taken.claim(Text.of(class_name, name.at), "the machine's class", "module")
    declared = Declarations(source, taken, faults)
    spec = _declared_spec(path, name, source, declared, faults)
    check_shared_names(spec, name, faults)
    expander = Expander(read_actions(source["actions"], taken, declared.broken, faults))
    reader = Reader(spec, frozenset(declared.broken), Code(name))
    rows = StateReader(source, reader, expander, faults)
    states, properties, examples = rows.states(), [], []
    for title, entry in source["properties"].items():
        with faults.caught():
            properties.append(read_property(title, entry, reader))
    for title, entry in source["examples"].items():
        with faults.caught():
            examples.append(read_example(title, entry, reader, faults))
    spec = replace(spec, states=states, properties=tuple(properties), examples=tuple(examples))
    faults += table_faults(spec, unsure=rows.unsure)
    return spec


def _declared_spec(
    path: Path, name: Text, source: Table, declared: Declarations, faults: Faults
) -> Spec:
    """The spec without its states, properties and examples, which are read against it."""
    for state in source["states"]:
        with faults.caught():
            names.spelled(state, "a state")
    if not source["states"] or "initial" not in source:
        raise fault(source.at, "a spec needs 'states' and an 'initial' one")
    if source["initial"] not in source["states"]:
        faults.add(source["initial"].at, unknown("state", source["initial"], source["states"]))
    if "machine" in source and not source["inputs"]:
        faults.add(name.at, "a machine needs 'inputs'")
    loaded: dict[Path, Spec] = {}

    def children(_: Text, entry: Table) -> Children:
        if (file := includes.beside(entry["spec"])) not in loaded:
            loaded[file] = _load(file, named=entry["spec"])
        check_child(loaded[file], entry["spec"])
        return Children(loaded[file], entry.get("explore", DEFAULT_EXPLORED_KEYS), about(entry))

    return Spec(
        version=int(source["streamspec"]),
        name=str(name),
        path=path,
        is_scanner="scanner" in source,
        about=about(source),
        initial=str(source["initial"]),
        enums={name: type for name, type in declared.types.items() if type.kind == "enum"},
        records=declared.records,
        variables=declared.variables,
        inputs=declared.inputs,
        outputs=declared.outputs,
        rejections=declared.rejections,
        facts=declared.facts,
        functions=declared.functions,
        attributes=declared.attributes,
        patterns=read_patterns(source["patterns"], declared),
        children=declared.each("children", "children", children, "class"),
        state_type=Type("enum", tuple(map(str, source["states"]))),
    )
