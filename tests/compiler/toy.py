"""Writes small specs, compiles them, and imports what comes out."""

import runpy
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest

from streamspec.compiler.check import check
from streamspec.compiler.emit.python import module
from streamspec.compiler.faults import SpecError
from streamspec.compiler.load import load

SPECS = Path(__file__).parent / "specs"
ROOT = Path(__file__).parents[2]


def write(folder, text, name="toy.yaml"):
    (folder / name).write_text(dedent(text).lstrip("\n"), "utf-8")
    return folder / name


def edited(folder, name, *edits):
    """A copy of the specs, in one of which each text is replaced by the one that follows it."""
    for spec in SPECS.glob("*.yaml"):
        text = spec.read_text("utf-8")
        for old, new in zip(edits[::2], edits[1::2], strict=True) if spec.stem == name else ():
            assert old in text
            text = text.replace(old, new, 1)
        write(folder, text, spec.name)
    return folder / f"{name}.yaml"


def faults_of(path):
    """Each as `name:line:column: message`."""
    with pytest.raises(SpecError) as raised:
        check(load(path))
    return [str(fault).removeprefix(f"{path.parent}/") for fault in raised.value.faults]


def compiled(path, folder):
    (folder / "toy.py").write_text(module(check(load(path)).spec), "utf-8")
    return SimpleNamespace(**runpy.run_path(str(folder / "toy.py")))
