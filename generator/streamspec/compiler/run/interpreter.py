"""The interpreter. It defines what a spec means, a character and a row at a time.

The checker and the examples run on it, and generated classes are tested against it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from streamspec.compiler.model.spec import Row, Spec, Step
from streamspec.compiler.model.terms import FALSE, Broken, Expression, Record, Scope
from streamspec.compiler.patterns.pattern import next_input
from streamspec.compiler.run.stubs import Stub
from streamspec.errors import StreamspecError


class Rejected(StreamspecError):
    def __init__(self, name: str) -> None:
        self.name = name


@dataclass(slots=True)
class Log:
    """What happened during one step, in a machine and its instances."""

    events: list[Record] = field(default_factory=list)
    """Outputs and effects."""
    rows: list[tuple[str, Row]] = field(default_factory=list)
    """The rows taken, each with the state that it was taken in."""
    changed: bool = False
    refused: str | None = None

    def outputs(self, spec: Spec) -> list[Record]:
        outputs = (event for event in self.events if event.name in spec.all_outputs)
        return joined(spec, outputs)

    def effects(self, spec: Spec) -> list[Record]:
        return [event for event in self.events if event.name not in spec.all_outputs]


def joined(spec: Spec, outputs: Iterable[Record]) -> list[Record]:
    """Join a scanner's adjacent fragments, since where they are cut depends on the chunks."""
    result: list[Record] = []
    for output in outputs:
        at = spec.outputs[output.name].fragment if spec.is_scanner else None
        if at is not None and result and result[-1].name == output.name:
            old, new = list(result[-1].values), list(output.values)
            old[at] = new[at] = old[at] + new[at]
            if old == new:
                result[-1] = Record(output.name, tuple(new))
                continue
        result.append(output)
    return result


class Run:
    __slots__ = ("held", "host", "instances", "log", "spec", "values")

    def __init__(self, spec: Spec, host: Stub, options: Mapping[str, Any] | None = None) -> None:
        """A staged run has its state, other variables and instances among the `options`."""
        self.spec, self.host = spec, host
        self.values: dict[str, Any] = {"state": spec.initial}
        for name, variable in spec.variables.items():
            self.values[name] = {} if variable.initial == {} else variable.initial
        self.instances: dict[str, dict[int, Run]] = {name: {} for name in spec.children}
        for name, value in (options or {}).items():
            if children := spec.children.get(name):
                keyed = value.items()
                self.instances[name] = {k: type(self)(children.spec, host, one) for k, one in keyed}
            else:
                self.values[name] = value
        self.held = ""
        self.log = Log()

    @property
    def state(self) -> str:
        state: str = self.values["state"]
        return state

    @property
    def is_final(self) -> bool:
        return self.spec.states[self.state].final

    def copy(self) -> Run:
        """Shares the values of slots, which only a real host would change in place."""
        twin = object.__new__(type(self))
        twin.spec, twin.host, twin.held, twin.log = self.spec, self.host, self.held, Log()
        twin.values = self.values.copy()
        # An instance is copied when it is sent an input, so these can be shared.
        twin.instances = {name: keyed.copy() for name, keyed in self.instances.items()}
        return twin

    def send(self, step: Step) -> Log:
        """Do what one call of the generated class does."""
        self.log = Log()
        self.host.answers = step.facts
        try:
            if step.input in self.spec.inputs:
                fields = self.spec.inputs[step.input].fields
                self.take(step.input, dict(zip(fields, step.arguments, strict=True)))
            elif step.input == "text":
                self._scan(self.held + step.arguments[0], ending=False)
            else:
                self._finish()
        except Rejected as rejection:
            self.log.refused = rejection.name
        return self.log

    def _scan(self, text: str, ending: bool) -> None:
        at = 0
        while at < len(text):
            token = next_input(self.spec.states[self.state].patterns, text, at, ending)
            if token is None:
                break
            if not self.take(*token).peek:
                at += len(token[1]["text"])
        self.held = text[at:]

    def _finish(self) -> None:
        text = self.held
        while True:
            self._scan(text, ending=True)
            scope = {"held": self.held}
            row = self.take("eof", scope)
            self.held = ""
            if row.rescan is None:
                return
            text = row.rescan.value(self, scope)

    def select(self, input: str, scope: Scope) -> Row:
        *guarded, last = self.spec.states[self.values["state"]].rows[input]
        for row in guarded:
            if row.guard is not None and row.guard.value(self, scope):
                return row
        return last  # Loading has shown that some row applies.

    def take(self, input: str, scope: Scope) -> Row:
        """Handle one input."""
        row = self.select(input, scope)
        self.perform(row, scope)
        if row.to:
            self.values["state"] = row.to
        return row

    def perform(self, row: Row, scope: Scope) -> None:
        self.log.rows.append((self.values["state"], row))
        if row.reject:
            if self.log.changed and not self.spec.is_scanner:
                raise Broken(f"{row.reject} is raised after the step has changed something")
            raise Rejected(row.reject)
        for statement in row.statements:
            statement.apply(self, scope)
            self.log.changed = True

    def attribute(self, name: str, scope: Scope) -> bool:
        return bool(self.spec.states[self.state].attributes.get(name, FALSE).value(self, scope))

    def is_full(self, buffer: str) -> bool:
        limit = self.spec.variables[buffer].limit
        return limit is not None and len(self.values[buffer]) >= limit

    def is_output(self, event: str) -> bool:
        return event in self.spec.all_outputs

    def emit(self, event: Record) -> None:
        self.log.events.append(event)

    def keyed(self, children: str) -> Iterable[tuple[int, Run]]:
        return self.instances[children].items()

    def assign(self, name: str, value: Any) -> None:
        type = self.spec.variables[name].type
        if type.kind == "range" and value not in type.values:
            raise Broken(f"'{name}' leaves its range {type}")
        self.values[name] = value

    def instance(self, children: str, key: int | None) -> Run:
        if key is not None and key in self.instances[children]:
            return self.instances[children][key]
        return type(self)(self.spec.children[children].spec, self.host)

    def route(self, children: str, key: int, input: str, arguments: tuple[Any, ...]) -> None:
        instance = self.instance(children, key).copy()
        instance.log, instance.host = self.log, self.host
        fields = instance.spec.inputs[input].fields
        instance.take(input, dict(zip(fields, arguments, strict=True)))
        self.instances[children][key] = instance
        self.log.changed = True

    def forget(self, children: str, key: int) -> None:
        instance = self.instance(children, key)
        if not instance.is_final and instance.state != instance.spec.initial:
            raise Broken(f"an instance is forgotten while in state '{instance.state}'")
        self.instances[children].pop(key, None)

    def holds(self, guard: Expression) -> bool:
        return bool(guard.value(self, {"held": self.held}))

    @property
    def is_within_bounds(self) -> bool:
        """It has no more instances than are explored."""
        bounds = self.spec.children
        return all(len(keyed) <= bounds[name].explore for name, keyed in self.instances.items())

    def keys_in_use(self) -> list[int]:
        """Those of instances, oldest first, then those that registers hold."""
        keys = [key for keyed in self.instances.values() for key in keyed]
        keys += [self.values[name] for name in self.spec.key_registers]
        return [key for key in dict.fromkeys(keys) if key is not None]
