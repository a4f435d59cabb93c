"""Asserts what a generated module offers beside its rows."""

import pickle
from collections.abc import Iterator
from dataclasses import astuple, replace
from itertools import islice
from types import ModuleType
from typing import Any

import pytest

from streamspec.compiler.model.spec import Declared, Signature, Spec, Step
from streamspec.compiler.model.terms import Record
from streamspec.compiler.model.types import Type
from streamspec.compiler.run.generated import Generated
from streamspec.compiler.run.interpreter import Log, Run
from streamspec.compiler.run.outcome import outcome_of, outcome_of_all
from streamspec.compiler.run.stubs import TypedStub, sample
from streamspec.compiler.testing.chance import Options

Runs = list[tuple[Options, list[Step]]]

_RUNS_A_NAME = 8


def check_declarations(spec: Spec, module: ModuleType) -> None:
    driver = Generated(spec, module, {})
    for name, record in (spec.all_records | spec.all_outputs).items():
        values = tuple(sample(spec, type, field) for field, type in record.fields.items())
        made = driver.real(Record(name, values))
        assert driver.plain(pickle.loads(pickle.dumps(made))) == Record(name, values), name
        if spec.version > 1 and values and [*record.fields.values()][-1].optional:
            assert astuple(type(made)(*map(driver.real, values[:-1])))[-1] is None, name
    for name in spec.all_rejections:
        refusal = pickle.loads(pickle.dumps(getattr(module, name)("here", "this")))
        assert isinstance(refusal, module.Refused), name
        assert (refusal.state, refusal.input) == ("here", "this"), name
        messages = (one.rejections.get(name) for one in spec.machines)
        assert str(refusal) in [f"{message} (this in state here)" for message in messages]


def check_class(spec: Spec, module: ModuleType, runs: Runs) -> None:
    for variable in spec.variables.values():
        _check_variable(spec, module, variable)
    for input in spec.inputs.values():
        for old in input.was:
            _check_earlier_input(spec, module, runs, input, old)
    for method in spec.host_methods.values():
        if method.default:
            _check_default(spec, module, runs, method)


def _check_variable(spec: Spec, module: ModuleType, variable: Declared) -> None:
    name, driver = variable.name, Generated(spec, module, {})
    other = driver.real(sample(spec, variable.type, "other"))
    for keyword in (name, *variable.was) if variable.role == "option" else ():
        for value in variable.type.values[:1] + variable.type.values[-1:]:
            assert getattr(Generated(spec, module, {keyword: value}).machine, name) == value
        # A compiled class tests the types of its arguments by itself.
        with pytest.raises((module.InvalidValueError, TypeError)):
            Generated(spec, module, {keyword: "no such value"})
    for old in variable.was:
        for suffix, value in [("", other), *[("_limit", 7)] * bool(variable.limit)]:
            setattr(driver.machine, old + suffix, value)
            assert getattr(driver.machine, name + suffix) == value, old + suffix
            assert getattr(driver.machine, old + suffix) == value, old + suffix


def _check_earlier_input(
    spec: Spec, module: ModuleType, runs: Runs, input: Signature, old: str
) -> None:
    ending_in_it = (run for run in runs if run[1][-1].input == input.name)
    for options, steps in islice(ending_in_it, _RUNS_A_NAME):
        played = Generated(spec, module, options).play([*steps[:-1], replace(steps[-1], input=old)])
        assert played == outcome_of_all(spec, options, steps), f"{old}: {steps}"


def _check_default(spec: Spec, module: ModuleType, runs: Runs, method: Signature) -> None:
    for options, steps in islice(_asking(spec, module, runs, method.name), _RUNS_A_NAME):
        run, log = Run(spec, _WithDefault(spec, method), options), Log()
        for step in steps:
            log.events += [event for event in run.send(step).events if event.name != method.name]
        run.log = replace(run.log, events=log.events)
        played = Generated(spec, module, options, lacking=method.name).play(steps)
        assert played == outcome_of(run), f"without {method.name}: {steps}"


def _asking(
    spec: Spec, module: ModuleType, runs: Runs, method: str
) -> Iterator[tuple[Options, list[Step]]]:
    for options, steps in runs:
        (driver := Generated(spec, module, options)).feed(steps)
        if method in driver.asked:
            yield options, steps


class _WithDefault(TypedStub):
    """Answers for one method as its default does."""

    def __init__(self, spec: Spec, method: Signature) -> None:
        super().__init__(spec)
        self._method = method

    def fact(self, name: str, arguments: tuple[Any, ...], choices: tuple[Any, ...]) -> Any:
        is_ours = name == self._method.name
        return self._default(arguments) if is_ours else super().fact(name, arguments, choices)

    def function(self, name: str, arguments: tuple[Any, ...], gives: Type) -> Any:
        is_ours = name == self._method.name
        return self._default(arguments) if is_ours else super().function(name, arguments, gives)

    def _default(self, arguments: tuple[Any, ...]) -> Any:
        assert self._method.default
        fields = dict(zip(self._method.fields, arguments, strict=True))
        return self._method.default.value(Run(self._spec, self), fields)
