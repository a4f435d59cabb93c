"""Reads the file that says why some mutants are left to survive."""

from pathlib import Path

from streamspec.compiler.faults import Faults
from streamspec.compiler.load import document
from streamspec.compiler.load.document import Text
from streamspec.compiler.load.shape import Keys, ListOf, Scalar

_FILE = ListOf(
    Keys({"reason": Scalar(), "mutants": ListOf(Scalar())}, required=("reason", "mutants"))
)


def read_survivors(path: Path) -> dict[Text, str]:
    """The reason for each, by its name. Raises `SpecError` for a faulty file."""
    faults, reasons = Faults(), dict[Text, str]()
    with faults.caught():
        for group in _FILE.conform(document.read(path, faults), faults):
            if not (reason := " ".join(group["reason"].split())):
                faults.add(group.at, "the reason is empty")
            reasons |= dict.fromkeys(group["mutants"], reason)
    faults.raise_any()
    return reasons
