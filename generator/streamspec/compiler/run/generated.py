"""Drives a generated class by steps, with a stub for a host, as the interpreter is driven."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import fields
from types import ModuleType
from typing import Any

from streamspec.compiler.model.spec import Spec, Step
from streamspec.compiler.model.terms import Record
from streamspec.compiler.run.interpreter import Log
from streamspec.compiler.run.outcome import Outcome, changed, outcome
from streamspec.compiler.run.stubs import Stub, TypedStub


class Generated:
    def __init__(
        self, spec: Spec, module: ModuleType, options: Mapping[str, Any], host: object = None
    ) -> None:
        """`host` is a real one, or another stub than the typed one."""
        self._spec, self._module, self.log = spec, module, Log()
        self._stub = host if isinstance(host, Stub) else TypedStub(spec)
        self._real_host = None if isinstance(host, Stub) else host
        methods = {
            name: staticmethod(self._method(name))
            for name in spec.host_methods
            if self._real_host is None or hasattr(host, name)  # Else the default serves.
        }
        hosts = [type("Host", (), methods)()] * bool(spec.host_methods)
        self.machine = getattr(module, spec.class_name)(*hosts, **options)

    def send(self, step: Step) -> Outcome:
        spec, machine = self._spec, self.machine
        self.log, self._stub.answers = Log(), step.facts
        name = step.input
        if name not in spec.inputs:
            name = "push" if name == "text" else "finish"
        self._set_limits()
        try:
            outputs = getattr(machine, name)(*map(self._real, step.arguments))
            self.log.events += map(self.plain, outputs)
        except self._module.Refused as refusal:
            self.log.refused = type(refusal).__name__
        self._set_limits()
        return outcome(spec, self.log, machine.state, changed(spec, self._values(spec, machine)))

    def _set_limits(self) -> None:
        """A step that says that a buffer is full is given no room in it."""
        for spec, machine in self._machines():
            for name, variable in spec.variables.items():
                if variable.limit:
                    is_full = self._stub.answer("full", (name,), False)
                    setattr(machine, f"{name}_limit", 0 if is_full else variable.limit)

    def _machines(self) -> Iterator[tuple[Spec, Any]]:
        yield self._spec, self.machine
        for name, children in self._spec.children.items():
            yield from ((children.spec, one) for one in getattr(self.machine, name).values())

    def _values(self, spec: Spec, machine: Any) -> dict[str, Any]:
        names = ("state", *spec.variables, *spec.attributes, *["held"] * spec.is_scanner)
        values = {name: self.plain(getattr(machine, name)) for name in names}
        for name, children in spec.children.items():
            instances = getattr(machine, name).items()
            values[name] = {key: self._values(children.spec, one) for key, one in instances}
        return values

    def _method(self, name: str) -> Callable[..., Any]:
        gives = self._spec.host_methods[name].gives

        def method(*given: Any) -> Any:
            arguments = tuple(map(self.plain, given))
            if gives is None:
                self.log.events.append(Record(name, deepcopy(arguments)))
            if self._real_host is not None:
                return getattr(self._real_host, name)(*given)
            return gives and self._real(self._stub.function(name, arguments, gives))

        return method

    def _real(self, value: Any) -> Any:
        if isinstance(value, Record):
            return getattr(self._module, value.name)(*map(self._real, value.values))
        return value

    def plain(self, value: Any) -> Any:
        if type(value) is getattr(self._module, type(value).__name__, None):
            parts = (getattr(value, field.name) for field in fields(value))
            return Record(type(value).__name__, tuple(map(self.plain, parts)))
        return value
