"""Drives a generated class by steps, with a stub for a host, as the interpreter is driven."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import fields
from types import ModuleType, SimpleNamespace
from typing import Any

from streamspec.compiler.model.spec import Signature, Spec, Step
from streamspec.compiler.model.terms import Record
from streamspec.compiler.run.interpreter import Log
from streamspec.compiler.run.outcome import Outcome, changed, outcome
from streamspec.compiler.run.stubs import Stub, TypedStub

_SCANNING = {"text": "push", "eof": "finish"}


class Generated:
    def __init__(
        self,
        spec: Spec,
        module: ModuleType,
        options: Mapping[str, Any],
        host: object = None,
        lacking: str = "",
    ) -> None:
        """`host` is a real one, or another stub than the typed one. It is `lacking` one method."""
        self._spec, self._module, self.log = spec, module, Log()
        self._stub = host if isinstance(host, Stub) else TypedStub(spec)
        self._real_host = None if isinstance(host, Stub) else host
        has = (n for n, one in spec.host_methods.items() if n != lacking and self._has(one))
        self.host = (
            SimpleNamespace(**{n: self._method(n) for n in has}) if spec.host_methods else None
        )
        self.machine = self._new(spec, options)

    def _new(self, spec: Spec, options: Mapping[str, Any]) -> Any:
        staged, host = spec.staged(options), [self.host] * bool(spec.host_methods)
        keywords = {name: value for name, value in options.items() if name not in staged}
        machine = getattr(self._module, spec.class_name)(*host, **keywords)
        for name, value in staged.items():
            if name not in spec.children:
                setattr(machine, name, self.real(value))
                continue
            keep = getattr(machine, f"_keep_{name}", getattr(machine, name).__setitem__)
            for key, one in value.items():
                keep(key, self._new(spec.children[name].spec, one))
        return machine

    def send(self, step: Step) -> Outcome:
        self.log = Log()
        return self.play([step])

    def play(self, steps: Iterable[Step]) -> Outcome:
        """The outcome has all the outputs and effects since the last `send`."""
        self.feed(steps)
        spec, machine = self._spec, self.machine
        return outcome(spec, self.log, machine.state, changed(spec, self._values(spec, machine)))

    def feed(self, steps: Iterable[Step]) -> None:
        for step in steps:
            name, self._stub.answers, self.log.refused = step.input, step.facts, None
            if self._spec.is_scanner:
                name = _SCANNING.get(name, name)
            if has_full := any(call.startswith("full") for call in step.facts):
                self._set_limits()
            try:
                outputs = getattr(self.machine, name)(*map(self.real, step.arguments))
                self.log.events += map(self.plain, outputs)
            except self._module.Refused as refusal:
                self.log.refused = type(refusal).__name__
            if has_full:
                self._set_limits(any_full=False)

    def _has(self, method: Signature) -> bool:
        return not (method.default and self._real_host) or hasattr(self._real_host, method.name)

    def _set_limits(self, any_full: bool = True) -> None:
        """A step that says that a buffer is full is given no room in it."""
        for spec, machine in self._machines():
            for name, variable in spec.variables.items():
                if variable.limit:
                    is_full = any_full and self._stub.answer("full", (name,), False)
                    setattr(machine, f"{name}_limit", 0 if is_full else variable.limit)

    def _machines(self) -> Iterator[tuple[Spec, Any]]:
        yield self._spec, self.machine
        for name, children in self._spec.children.items():
            yield from ((children.spec, one) for one in getattr(self.machine, name).values())

    def _values(self, spec: Spec, machine: Any) -> dict[str, Any]:
        names = ("state", *spec.variables, *spec.attributes, *["held"] * spec.is_scanner)
        values = {name: self.plain(getattr(machine, name)) for name in names}
        for name in (name for name, one in spec.variables.items() if one.limit):
            # A class counts the length of a long buffer, and a wrong count shows only at the limit.
            if (size := getattr(machine, f"_{name}_size", None)) not in (None, len(values[name])):
                values[name] += f" (counted as {size})"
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
            return gives and self.real(self._stub.function(name, arguments, gives))

        return method

    def real(self, value: Any) -> Any:
        if isinstance(value, Record):
            return getattr(self._module, value.name)(*map(self.real, value.values))
        return value

    def plain(self, value: Any) -> Any:
        if type(value) is vars(self._module).get(type(value).__name__):
            parts = (getattr(value, field.name) for field in fields(value))
            return Record(type(value).__name__, tuple(map(self.plain, parts)))
        return value
