"""A spec's generated module, and where in it each row's code stands."""

import re
import sys
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

from streamspec.compiler.emit.python import module
from streamspec.compiler.emit.python.statements import citation
from streamspec.compiler.model.spec import Spec


@dataclass(frozen=True)
class Passage:
    """The code under one row's comment. A row may have several."""

    citation: str
    lines: range
    """Counted from 1, without the comment."""


class Listing:
    def __init__(self, spec: Spec) -> None:
        self.spec, self.source = spec, module(spec)
        self.lines = self.source.split("\n")
        self.file_name = f"<generated {spec.name}.py>"
        cited = {citation(row) for member in spec.machines for row in member.rows()}
        self.passages = [
            Passage(line.strip(), range(number + 1, self._end(number, cited)))
            for number, line in enumerate(self.lines, 1)
            if line.strip() in cited
        ]

    def _end(self, comment: int, cited: set[str]) -> int:
        margin = re.split(r"\S", self.lines[comment - 1])[0]
        following = enumerate(self.lines[comment:], comment + 1)
        return next(
            n for n, line in following if not line.startswith(margin) or line.strip() in cited
        )

    @cached_property
    def module(self) -> ModuleType:
        loaded = ModuleType(self.file_name)
        sys.modules[loaded.__name__] = loaded  # Dataclasses look their module up.
        exec(compile(self.source, self.file_name, "exec"), vars(loaded))
        return loaded
