"""One slip, and the spec that it gives. That is made only when it is asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from streamspec.compiler.faults import Position
from streamspec.compiler.model.spec import Row, Spec

Operator = Literal["retarget", "drop", "flip", "statement", "pattern"]
Rows = tuple[Row, ...]


@dataclass(frozen=True)
class Mutant:
    at: Position
    operator: Operator
    change: str
    make: Callable[[], Spec]
    """It shares every row and state that the slip leaves alone."""
    state: str = ""
    """The first that has the row."""
    repeat: int = 1

    @property
    def name(self) -> str:
        """It has no line number, so that it outlasts edits elsewhere in the file."""
        return ": ".join(filter(None, [self.at.file.name, self.state, self.numbered_change]))

    @property
    def numbered_change(self) -> str:
        return self.change + f" ({self.repeat})" * (self.repeat > 1)


def with_tables(spec: Spec, states: Iterable[str], edit: Callable[[Rows], Rows]) -> Spec:
    """`edit` gets the rows that one of these states has for one input."""
    changed = dict(spec.states)
    for name in states:
        table = {input: edit(rows) for input, rows in spec.states[name].rows.items()}
        if table != spec.states[name].rows:
            changed[name] = replace(spec.states[name], rows=table)
    return replace(spec, states=changed)


def with_rows(spec: Spec, states: Iterable[str], new: Mapping[Row, Row]) -> Spec:
    return with_tables(spec, states, lambda rows: tuple(new.get(row, row) for row in rows))
