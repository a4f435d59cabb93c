"""All that the audit page shows of one machine, as plain data."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from streamspec.compiler.audit.arrivals import arrivals
from streamspec.compiler.audit.listing import Listing
from streamspec.compiler.audit.narration import read, run_lines, standing, step_line
from streamspec.compiler.audit.trace import Tracer
from streamspec.compiler.check import Checked
from streamspec.compiler.check.witnesses import Witness
from streamspec.compiler.emit import drawing, shapes
from streamspec.compiler.emit.python.statements import citation
from streamspec.compiler.faults import Position
from streamspec.compiler.model.spec import Row, Spec, State
from streamspec.compiler.run.stubs import TypedStub

Data = dict[str, Any]


@dataclass(frozen=True)
class Recording:
    """A run for the page to step through."""

    spec: Spec
    name: str
    run: Witness
    host: object = None


def views(spec: Spec) -> dict[str, shapes.Drawing | None]:
    """The diagrams to choose from. `None` is the whole."""
    parts = list(drawing.parts(spec).items()) if drawing.is_large(spec) else []
    return dict([*parts[:1], ("every state", None), *parts[1:]])


def machine_data(checked: Checked, recordings: list[Recording]) -> Data:
    return _Machine(checked).data(recordings)


class _Machine:
    def __init__(self, checked: Checked) -> None:
        self._checked, self._spec = checked, checked.spec
        self._listing = Listing(checked.spec)
        self._files: dict[Path, int] = {}
        self._rows = {row: n for one in checked.spec.machines for n, row in enumerate(one.rows())}

    def data(self, recordings: list[Recording]) -> Data:
        spec, reached = self._spec, arrivals(self._checked)
        examples = [Recording(spec, one.name, Witness.of(one)) for one in spec.examples]
        readers = Counter(pattern for state in spec.states.values() for pattern in state.patterns)
        read_patterns = [pattern for pattern, _ in readers.most_common()]
        return {
            "name": spec.name,
            "about": spec.about,
            "figures": list(self._figures()),
            "inputs": [*spec.required_inputs, *(pattern.name for pattern in read_patterns)],
            "states": [self._state(one, reached.get(name)) for name, one in spec.states.items()],
            "rows": list(map(self._row, spec.rows())),
            "views": [_view(spec, name, part) for name, part in views(spec).items()],
            "claims": [*self._claims(), *self._assumptions()],
            "patterns": [
                {
                    "name": p.name,
                    "written": p.written,
                    "holdBack": p.hold_back,
                    "at": self._at(p.at),
                }
                for p in read_patterns
            ],
            "traces": list(map(self._trace, [*recordings, *examples])),
            "code": {"name": f"{spec.name}.py", "lines": self._listing.lines},
            "files": list(map(self._file, self._files)),
        }

    def _figures(self) -> Iterator[tuple[int, str]]:
        spec = self._spec
        yield len(spec.states), "state"
        yield len({row.at for row in spec.rows()}), "row"
        yield len(self._checked.graph.packed), "explored configuration"
        yield len(spec.examples), "example"

    def _at(self, at: Position) -> tuple[int, int]:
        return self._files.setdefault(at.file, len(self._files)), at.line

    def _file(self, file: Path) -> Data:
        name = Path(os.path.relpath(file, self._spec.path.parent)).as_posix()
        return {"name": name, "lines": file.read_text("utf-8-sig", "replace").split("\n")}

    def _state(self, state: State, run: Witness | None) -> Data:
        arrival = None
        if run is not None:
            recording = Recording(self._spec, f"to {state.name}", run, TypedStub(self._spec))
            arrival = self._trace(recording) | {"lines": list(run_lines(run))}
        return {
            "name": state.name,
            "about": state.about,
            "isFinal": state.final,
            "at": self._at(state.at),
            "attributes": [f"{name}: {guard}" for name, guard in state.attributes.items()],
            "holdBack": max((pattern.hold_back for pattern in state.patterns), default=0),
            "rows": [self._rows[row] for row in state.all_rows()],
            "arrival": arrival,
        }

    def _row(self, row: Row) -> Data:
        cited = citation(row)
        passages = (one.lines for one in self._listing.passages if one.citation == cited)
        return {
            "input": row.input,
            "label": row.label,
            "result": row.result,
            "about": row.about,
            "to": row.to,
            "reject": row.reject,
            "at": self._at(row.at),
            "code": [(lines[0] - 1, lines[-1]) for lines in passages],
        }

    def _claims(self) -> Iterator[Data]:
        spec, explored = self._spec, self._checked.standing
        built_in = {
            "Each state handles each input exactly once.": "proved",
            "No final state is left.": "proved",
            "No state or row is dead.": explored,
            "No counter leaves its range, and a refusal comes before any change.": explored,
        }
        if spec.is_scanner:
            built_in |= {
                "Patterns overlap only as declared.": "proved",
                "No peek or rescan goes on for ever.": explored,
                f"At most {self._checked.hold_back} characters are held back.": "proved",
            }
        for one in spec.properties:
            at = self._at(one.at)
            yield _claim(one.name, one.about, one.written, explored) | {"at": at}
        yield from (_claim("", about, "", standing) for about, standing in built_in.items())

    def _assumptions(self) -> Iterator[Data]:
        facts = {name for member in self._spec.machines for name in member.facts}
        methods = self._spec.host_methods
        for name, one in methods.items():
            if name in facts:
                about = f"{one.about} Every answer was explored; the host must give the right one."
                yield _claim(name, about, f"{name}({', '.join(one.fields)})", "assumed")
        if functions := [name for name in methods if name not in facts]:
            about = "The host computes these rightly, and they neither raise nor call the machine."
            yield _claim("", about, ", ".join(functions), "assumed")

    def _trace(self, recording: Recording) -> Data:
        tracer = Tracer(self._listing, recording.run.options, recording.host)
        calls = []
        for call in map(tracer.send, recording.run.steps):
            taken = [
                {
                    "member": self._spec.machines.index(one.spec),
                    "state": one.state,
                    "target": one.target,
                    "row": self._rows[one.row],
                    "read": read(one),
                    "events": list(map(repr, one.events)),
                }
                for one in call.taken
            ]
            after = {"state": call.state, "after": standing(call)}
            calls.append({"sent": step_line(call.step), "taken": taken} | after)
        options = [f"{name}={value!r}" for name, value in recording.run.options.items()]
        return {"name": recording.name, "options": options, "calls": calls}


def _claim(name: str, about: str, written: str, standing: str) -> Data:
    return {"name": name, "about": about, "written": written, "standing": standing}


def _view(spec: Spec, name: str, part: shapes.Drawing | None) -> Data:
    """Which states each box stands for, and which moves each arrow, by member of the family."""
    boxes, arrows = [], []
    for member, one in enumerate([part] if part else drawing.whole(spec)):
        for box in one.boxes:
            opens = box.name if box.is_folded else None
            boxes.append({"id": box.id, "member": member, "states": box.states, "opens": opens})
        for arrow in one.arrows:
            moves = [(state, row.to) for state, row in arrow.rows]
            arrows.append({"id": arrow.id, "member": member, "moves": moves})
    return {"name": name, "boxes": boxes, "arrows": arrows}
