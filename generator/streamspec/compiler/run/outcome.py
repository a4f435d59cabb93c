"""All that can be seen of a machine after a step, as text that reads well in a failing test."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from streamspec.compiler.model.spec import Spec, Step
from streamspec.compiler.model.terms import Attribute
from streamspec.compiler.model.types import BOOL
from streamspec.compiler.run.interpreter import Log, Run
from streamspec.compiler.run.stubs import TypedStub


@dataclass(frozen=True)
class Outcome:
    state: str
    outputs: str = ""
    effects: str = ""
    refused: str = ""
    values: str = ""
    """Whatever differs from the start: variables, instances, true attributes and held text."""


def outcome(spec: Spec, log: Log, state: str, values: Iterable[tuple[str, Any]]) -> Outcome:
    outputs, effects = (
        "; ".join(map(repr, events)) for events in (log.outputs(spec), log.effects(spec))
    )
    listed = ", ".join(f"{name}={value!r}" for name, value in values)
    return Outcome(state, outputs, effects, log.refused or "", listed)


def changed(spec: Spec, values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """`values` has `state`, `held`, the variables, the attributes, and the instances' values."""
    for name, variable in spec.variables.items():
        if values[name] != variable.initial:
            yield prefix + name, values[name]
    for name in (*spec.attributes, *["held"] * spec.is_scanner):
        if values[name]:
            yield prefix + name, values[name]
    for name, children in spec.children.items():
        for key, instance in values[name].items():
            yield f"{name}[{key}].state", instance["state"]
            yield from changed(children.spec, instance, f"{name}[{key}].")


def outcome_of(run: Run) -> Outcome:
    return outcome(run.spec, run.log, run.state, changed(run.spec, _values(run)))


def outcome_of_all(spec: Spec, options: Mapping[str, Any], steps: Iterable[Step]) -> Outcome:
    """With the outputs and effects of every step."""
    run, events = Run(spec, TypedStub(spec), options), []
    for step in steps:
        events += run.send(step).events
    run.log.events = events
    return outcome_of(run)


def _values(run: Run) -> dict[str, Any]:
    attributes = {name: run.holds(Attribute(BOOL, name)) for name in run.spec.attributes}
    instances = {
        name: {key: _values(one) for key, one in keyed.items()}
        for name, keyed in run.instances.items()
    }
    return {"held": run.held} | run.values | attributes | instances
