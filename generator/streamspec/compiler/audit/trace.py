"""Watches a generated class take its rows.

The class has no hooks, so tracing costs nothing when it is off. Python's own line tracing shows
which row's code is running, and that code's locals show what it reads and emits.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from streamspec.compiler.audit.listing import Listing, Passage
from streamspec.compiler.emit.python.statements import citation
from streamspec.compiler.model.spec import Row, Spec, Step
from streamspec.compiler.model.terms import Record
from streamspec.compiler.run.generated import Generated
from streamspec.compiler.run.interpreter import joined
from streamspec.compiler.run.stubs import Stub


@dataclass
class Taken:
    """One row, or a scanner's row taken several times running."""

    spec: Spec
    """The traced spec, or a child's."""
    state: str
    row: Row
    text: str = ""
    """What a scanner's row consumed."""
    events: list[Record] = field(default_factory=list)
    """Its effects, then its outputs."""

    @property
    def target(self) -> str:
        return self.row.to or self.state


@dataclass(frozen=True)
class Call:
    step: Step
    taken: list[Taken]
    state: str
    refused: str
    held: str
    attributes: list[str]
    """Those that are true afterwards."""


@dataclass
class _Running:
    taken: Taken
    passage: Passage
    start: int | None
    """Where in `source` the row began to read."""


class Tracer:
    def __init__(self, listing: Listing, options: Mapping[str, Any], host: object = None) -> None:
        """Without a host, a stub answers as it does in examples."""
        self._listing, self._spec = listing, listing.spec
        self._driver = Generated(
            self._spec, listing.module, options, host if host is not None else Stub()
        )
        self._passages = {passage.lines[0]: passage for passage in listing.passages}
        self._members = {member.class_name: member for member in self._spec.machines}
        self._outputs = tuple(getattr(listing.module, name) for name in self._spec.all_outputs)
        self._running: dict[FrameType, _Running] = {}
        self._taken: list[Taken] = []
        self._emitted: dict[int, object] = {}
        self._effects = 0

    def send(self, step: Step) -> Call:
        self._taken, self._emitted, self._effects = [], {}, 0
        is_text = self._spec.is_scanner and step.input == "text"
        sent = self._driver.past_the_shortcuts(step) if is_text else step
        previous = sys.gettrace()
        sys.settrace(self._watch)
        try:
            outcome = self._driver.send(sent)
        finally:
            sys.settrace(previous)
        machine, taken = self._driver.machine, _merged(self._taken)
        attributes = [name for name in self._spec.attributes if getattr(machine, name)]
        held = machine.held if self._spec.is_scanner else ""
        return Call(step, taken, outcome.state, outcome.refused, held, attributes)

    def _watch(self, frame: FrameType, event: str, result: Any) -> Any:
        if frame.f_code.co_filename != self._listing.file_name:
            return None
        running = self._running.get(frame)
        if running and (event == "return" or frame.f_lineno not in running.passage.lines):
            self._leave(frame, self._running.pop(frame), result)
        if event == "line" and frame not in self._running and frame.f_lineno in self._passages:
            self._enter(frame, self._passages[frame.f_lineno])
        return self._watch

    def _enter(self, frame: FrameType, passage: Passage) -> None:
        local = frame.f_locals
        if frame.f_code.co_name.startswith("<"):
            return  # A comprehension inside the row.
        if self._running:
            self._note_effects([*self._running.values()][-1].taken)
        spec, state = self._members[type(local["self"]).__name__], local["self"].state
        rows = {
            r.input: r for r in spec.states[state].all_rows() if citation(r) == passage.citation
        }
        matched = getattr(local.get("token"), "name", None)
        inputs = (frame.f_code.co_name, matched, "eof" if "held" in local else "text", *rows)
        taken = Taken(spec, state, next(rows[input] for input in inputs if input in rows))
        self._taken.append(taken)
        self._running[frame] = _Running(taken, passage, local.get("at"))

    def _leave(self, frame: FrameType, running: _Running, result: Any) -> None:
        local, taken = frame.f_locals, running.taken
        row, spec = taken.row, taken.spec
        if row.input == "eof" and spec.is_scanner:
            taken.text = local["held"]
        elif row.input not in spec.inputs and not row.reject:
            end = result if isinstance(result, int) else local["at"]
            taken.text = local["source"][running.start : end]
        self._note_effects(taken)
        for outputs in (*local.values(), result):
            if isinstance(outputs, list):
                taken.events += self._new(outputs)

    def _note_effects(self, taken: Taken) -> None:
        effects = self._driver.log.events
        taken.events += effects[self._effects :]
        self._effects = len(effects)

    def _new(self, outputs: list[object]) -> list[Record]:
        """Those at the end of a list that no row has been credited with."""
        new = []
        for output in reversed(outputs):
            if id(output) in self._emitted or not isinstance(output, self._outputs):
                break
            self._emitted[id(output)] = output
            new.append(self._driver.plain(output))
        return new[::-1]


def _merged(all_taken: list[Taken]) -> list[Taken]:
    merged: list[Taken] = []
    for taken in all_taken:
        last = merged[-1] if merged else None
        if last and last.text and (last.state, last.row) == (taken.state, taken.row):
            last.text += taken.text
            last.events += taken.events
        else:
            merged.append(taken)
    for taken in merged:
        if all(event.name in taken.spec.outputs for event in taken.events):
            taken.events = joined(taken.spec, taken.events)
    return merged
