"""Finds the specs in a folder and its subfolders."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from streamspec.compiler.build import build_all
from streamspec.compiler.faults import Faults, SpecError
from streamspec.compiler.load import document

_ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
_INSTALLED = ("node_modules", "site-packages")


@dataclass
class Found:
    specs: list[Path] = field(default_factory=list)
    left_out: dict[Path, str] = field(default_factory=dict)
    """Each with the reason."""


def find_specs(folder: Path) -> Found:
    """Language 1 searched no subfolders, so a project of that time may keep drafts and old copies
    there. Where all the specs at the top are in language 1, those are left out and are no fault.
    """
    specs = sorted(filter(is_spec, _yaml_files(folder)))
    top = {file: _outline(file) or {} for file in specs if file.parent == folder}
    if {str(outline.get("streamspec")) for outline in top.values()} != {"1"}:
        return Found(specs)
    found = Found(list(top))
    named = {str(one.get("machine", one.get("scanner"))): file for file, one in top.items()}
    for file in (file for file in specs if file not in top):
        try:
            name = build_all([file], layout=None)[0].listing.name
        except SpecError as error:
            found.left_out[file] = str(error)
            continue
        if named.setdefault(name, file) == file:
            found.specs.append(file)
        else:
            found.left_out[file] = f"{named[name]} is named '{name}' too"
    return found


def find_formats(folder: Path) -> dict[str, Path]:
    """By name, without loading them. A file that cannot be read goes by its own name."""
    found = {}
    for file in sorted(_yaml_files(folder)):
        if (outline := _outline(file)) is None:
            found[file.stem.replace("_", "-")] = file
        elif "streamspec" in outline and outline.keys() & {"family", "models"}:
            found[str(outline.get("format", outline.get("scanner"))).replace("_", "-")] = file
    return found


def is_spec(file: Path) -> bool:
    """Not a part, nor other YAML. A file that cannot be read counts, so that it is reported."""
    if (outline := _outline(file)) is None:
        return True
    # No part has `initial` or `family`, so these tell a spec whose name is missing or misspelt.
    signs = ("format", "initial", "family") if "streamspec" in outline else ()
    return any(key in outline for key in ("machine", "scanner", *signs))


def _outline(file: Path) -> dict[str, object] | None:
    try:
        node = document.read(file, Faults())
    except SpecError:
        return None
    return node if isinstance(node, dict) else {}


def _yaml_files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith("."):
            continue
        if path.is_dir():
            if _is_searched(path):
                yield from _yaml_files(path)
        # A broken link is reported. A pipe would block whoever opened it.
        elif path.suffix in (".yaml", ".yml") and (path.is_file() or not path.exists()):
            yield path


def _is_searched(folder: Path) -> bool:
    is_environment = any(os.path.exists(folder / sign) for sign in _ENVIRONMENT_SIGNS)
    return not (is_environment or folder.name in _INSTALLED or folder.is_symlink())
