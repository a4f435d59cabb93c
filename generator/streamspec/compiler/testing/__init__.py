"""What generated tests run on. It needs the `test` extra."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from hypothesis.strategies import SearchStrategy

from streamspec.compiler.load import load
from streamspec.compiler.model.spec import Step
from streamspec.compiler.model.terms import Record
from streamspec.compiler.run.generated import Generated
from streamspec.compiler.run.outcome import Outcome
from streamspec.compiler.run.reference import Reference
from streamspec.compiler.run.stubs import TypedStub
from streamspec.compiler.testing.strategies import Options, runs

__all__ = ["Case", "Harness", "Outcome", "Record", "Step"]


@dataclass(frozen=True)
class Case:
    """A run whose last step takes `row`, and what that step must give."""

    row: str
    steps: list[Step]
    outcome: Outcome
    options: Mapping[str, Any] = field(default_factory=dict)


class Harness:
    def __init__(self, spec_file: Path, module: str, import_root: Path) -> None:
        if (root := str(import_root.resolve())) not in sys.path:
            sys.path.insert(0, root)
        self._spec, self._module = load(spec_file), import_module(module)

    def generated(self, options: Options) -> Generated:
        return Generated(self._spec, self._module, options)

    def reference(self, options: Options) -> Reference:
        return Reference(self._spec, TypedStub(self._spec), options)

    def runs(self, cases: list[Case]) -> SearchStrategy[tuple[Options, list[Step]]]:
        """Arbitrary runs. Each begins with one of the cases, to reach deep states."""
        return runs(self._spec, [(case.options, case.steps) for case in cases])
