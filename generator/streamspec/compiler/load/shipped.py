"""Finds the specs and parts that come with the package."""

import os
from functools import cache
from pathlib import Path

from streamspec.compiler.faults import fault, unknown
from streamspec.compiler.load.document import Text

PREFIX = "streamspec:"

_SOURCE_ROOT = Path(__file__).resolve().parents[3]
_IN_A_WHEEL = _SOURCE_ROOT / "streamspec_machines" / "spec"
_FOLDER = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _SOURCE_ROOT.parent / "spec"


def is_shipped(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(_FOLDER)


def reads_as_shipped(path: Path) -> bool:
    """Whether it is a shipped file or an unchanged copy of one, as in a clone."""
    shipped = _by_stem().get(path.stem)
    return shipped is not None and path.read_text("utf-8-sig") == shipped.read_text("utf-8")


def is_shipped_name(name: str) -> bool:
    return name.replace("-", "_") in _by_stem()


def located(name: Text) -> Path:
    """The file that a spec names: a shipped one, or else one relative to that spec."""
    if not name.startswith(PREFIX):
        return Path(os.path.normpath(name.at.file.parent / name))
    try:
        return shipped_file(name)
    except ValueError as error:
        raise fault(name.at, str(error)) from None


def shipped_file(name: str) -> Path:
    """What `streamspec:NAME` stands for, or `ValueError` with the nearest name."""
    stem = name.removeprefix(PREFIX).replace("-", "_")
    if stem not in _by_stem():
        raise ValueError(unknown("shipped spec or part", stem, _by_stem()))
    return _by_stem()[stem]


@cache
def _by_stem() -> dict[str, Path]:
    return {path.stem.replace("-", "_"): path for path in _FOLDER.rglob("*.yaml")}
