"""Merges a spec file and the files that it includes into one table with every section present."""

import os
from pathlib import Path

from streamspec.compiler.faults import Faults, Position, fault
from streamspec.compiler.load import document, grammar
from streamspec.compiler.load.document import Items, Table, Text
from streamspec.compiler.model.spec import LANGUAGE_VERSIONS

MAX_FILES = 50
_MAIN_ONLY = ("machine", "scanner", "initial")


def beside(name: Text) -> Path:
    """The file that a spec names, which is relative to that spec."""
    return Path(os.path.normpath(name.at.file.parent / name))


def merged(path: Path, faults: Faults, named_at: Position | None = None) -> Table:
    main = _read(path, faults, named_at)
    whole = Table(main.at, main.items())
    whole.update({section: Table(main.at) for section in grammar.SECTIONS}, defaults=Items(main.at))
    seen = {path.resolve()}

    def add(file: Table) -> None:
        for name in file.get("include", ()):
            if "\0" not in name and beside(name).resolve() in seen:
                continue
            if len(seen) == MAX_FILES:
                raise fault(name.at, f"a spec may be made of at most {MAX_FILES} files")
            part = _read(beside(name), faults, name.at)
            seen.add(beside(name).resolve())
            for key in filter(part.get, _MAIN_ONLY):
                faults.add(part[key].at, f"an included file cannot have {key!r}")
            add(part)
        whole["defaults"] += file.get("defaults", ())
        for section in grammar.SECTIONS:
            _merge(whole[section], file.get(section, {}), section, faults)

    add(main)
    return whole


def _read(path: Path, faults: Faults, named_at: Position | None) -> Table:
    node = document.read(path, faults, named_at)
    version = node.get("streamspec") if isinstance(node, Table) else None
    if version is None:
        raise fault(
            node.at, f"a spec states its language version: 'streamspec: {LANGUAGE_VERSIONS[-1]}'"
        )
    if version not in map(str, LANGUAGE_VERSIONS):
        known = f"this release reads versions 1 to {LANGUAGE_VERSIONS[-1]}"
        raise fault(version.at, f"unknown language version {version!r:.20}; {known}")
    table: Table = grammar.FILE.conform(node, faults)
    return table


def _merge(whole: Table, part: dict[Text, Table], section: str, faults: Faults) -> None:
    for name, entry in part.items():
        if name not in whole:
            whole[name] = entry
        elif section == "states":
            state = whole[name]
            state["rows"] = [*state.get("rows", ()), *entry.pop("rows", ())]
            state["attributes"] = state.get("attributes", {}) | entry.pop("attributes", {})
            state.update(entry)
            state.faulty |= entry.faulty
        else:
            first = next(key for key in whole if key == name)
            faults.add(name.at, f"{name!r} is already declared at {first.at}")
