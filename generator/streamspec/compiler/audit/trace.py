"""Runs a generated class as a caller does, and tells which rows it took.

The class has no hooks. So the interpreter takes each step after it, with the answers that the host
gave the class, and names the rows. If the two end differently, the trace fails.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from streamspec.compiler.faults import Position, fault
from streamspec.compiler.model.spec import Row, Spec, Step
from streamspec.compiler.model.terms import Record, Scope
from streamspec.compiler.model.types import Type
from streamspec.compiler.run.generated import Generated
from streamspec.compiler.run.interpreter import Run, joined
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
    """Its effects and outputs."""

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


class _Overheard(Generated):
    """Keeps its host's answers, both by call and by name."""

    given: dict[Hashable, list[Any]]

    def _method(self, name: str) -> Callable[..., Any]:
        ask = super()._method(name)

        def method(*arguments: Any) -> Any:
            call, answer = repr(Record(name, tuple(map(self.plain, arguments)))), ask(*arguments)
            self.given[call].append(self.plain(answer))
            self.given[name].append(self.plain(answer))
            return answer

        return method


class _Echo(Stub):
    """The interpreter's host, which also keeps the rows that are taken."""

    def __init__(self, spec: Spec, driver: _Overheard) -> None:
        super().__init__()
        self._spec, self._driver = spec, driver
        self.taken: list[Taken] = []

    def fact(self, name: str, arguments: tuple[Any, ...], choices: tuple[Any, ...]) -> Any:
        if name not in self._spec.host_methods:
            return super().fact(name, arguments, choices)
        driver, method = self._driver, self._spec.host_methods[name]
        if method.default and not hasattr(driver.host, name):
            scope = dict(zip(method.fields, arguments, strict=True))
            return method.default.value(Run(self._spec, self), scope)
        # Only the class's objects have been changed by a real host, so the calls may differ.
        has_objects = any(
            type.kind in ("object", "any", "record") for type in method.fields.values()
        )
        if answers := driver.given[name if has_objects else repr(Record(name, arguments))]:
            return answers.pop(0) if answers[1:] else answers[0]
        return driver.plain(getattr(driver.host, name)(*map(driver.real, arguments)))

    def function(self, name: str, arguments: tuple[Any, ...], gives: Type) -> Any:
        return self.fact(name, arguments, ())


class _Narrating(Run):
    __slots__ = ("_taken",)
    host: _Echo

    def perform(self, row: Row, scope: Scope) -> None:
        is_read = row.input not in self.spec.inputs and not (row.peek or row.reject)
        text = scope["held" if row.input == "eof" else "text"] if is_read else ""
        self._taken = Taken(self.spec, self.state, row, text)
        self.host.taken.append(self._taken)
        super().perform(row, scope)

    def emit(self, event: Record) -> None:
        super().emit(event)
        self._taken.events.append(event)


class Tracer:
    def __init__(
        self, spec: Spec, module: ModuleType, options: Mapping[str, Any], host: object = None
    ) -> None:
        """Without a host, a stub answers as it does in examples."""
        self._spec = spec
        self._driver = _Overheard(spec, module, options, host)
        self._run = _Narrating(spec, _Echo(spec, self._driver), options)

    def send(self, step: Step) -> Call:
        spec, driver, run = self._spec, self._driver, self._run
        driver.given, run.host.taken = defaultdict(list), []
        outcome, log = driver.send(step), run.send(step)
        held = driver.machine.held if spec.is_scanner else ""
        did = outcome.state, held, outcome.refused, [one.name for one in driver.log.outputs(spec)]
        outputs = [] if log.refused else [one.name for one in log.outputs(spec)]
        if did != (said := (run.state, run.held, log.refused or "", outputs)):
            problem = f"after {step}, the generated class has {did}, but the spec says {said}"
            raise fault(Position(spec.path), f"{problem}; this is a bug in streamspec")
        taken = _merged(run.host.taken)
        self._with_real_values(taken)
        attributes = [name for name in spec.attributes if getattr(driver.machine, name)]
        return Call(step, taken, outcome.state, outcome.refused, held, attributes)

    def _with_real_values(self, taken: list[Taken]) -> None:
        """Only a scanner's fragments are left, since the class may cut those otherwise."""
        spec, real = self._spec, defaultdict[str, list[Record]](list)
        for event in self._driver.log.events:
            real[event.name].append(event)
        cut = {
            name
            for name, one in spec.outputs.items()
            if one.fragment is not None and spec.is_scanner
        }
        for one in taken:
            kept = (event for event in one.events if event.name in cut or real[event.name])
            one.events = [e if e.name in cut else real[e.name].pop(0) for e in kept]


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
