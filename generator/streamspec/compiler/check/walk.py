"""Steps a spec with real inputs, and with every answer that its host could give."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import count, islice, product
from typing import Any

from streamspec.compiler.check.moves import Moves
from streamspec.compiler.model.spec import Spec, Step
from streamspec.compiler.model.terms import Record
from streamspec.compiler.model.types import Type
from streamspec.compiler.run.interpreter import Run
from streamspec.compiler.run.stubs import Chooser, TypedStub

_MAX_WAYS_A_MOVE = 256


class _Recorder(TypedStub):
    """Tries every answer, and notes each in the step so that the step can be replayed."""

    answers: dict[str, Any]

    def __init__(self, spec: Spec, moves: Moves) -> None:
        super().__init__(spec)
        self.chooser, self._moves = Chooser(), moves

    def fact(self, name: str, arguments: tuple[Any, ...], choices: tuple[Any, ...]) -> Any:
        if (call := repr(Record(name, arguments))) not in self.answers:
            self.answers[call] = self.chooser.pick(name, choices)
        return self.answers[call]

    def function(self, name: str, arguments: tuple[Any, ...], gives: Type) -> Any:
        if name not in self._moves.tracked and gives.values:
            return gives.values[0]
        result = super().function(name, arguments, gives)
        if name in self._moves.tracked and gives.is_text:
            return self.fact(name, arguments, self._moves.values(name, gives, result))
        return result


class Walk:
    def __init__(self, spec: Spec, moves: Moves) -> None:
        self._spec, self._moves = spec, moves
        self.host = _Recorder(spec, moves)

    def options(self) -> Iterator[dict[str, Any]]:
        """Each way to set the options that matter, without those left as they start."""
        options = {n: one for n, one in self._spec.options.items() if n in self._moves.tracked}
        for values in product(*(option.type.values for option in options.values())):
            yield {n: v for n, v in zip(options, values, strict=True) if v != options[n].initial}

    def successors(self, run: Run, next_key: int) -> Iterator[tuple[Run, Step]]:
        spec, chooser = self._spec, self.host.chooser
        moves = [Step(input) for input in spec.inputs]
        if spec.is_scanner:
            moves += [Step("text", (c,)) for c in self._moves.chunks(run.state, bool(run.held))]
            moves.append(Step("eof"))
        for move in moves:
            for _ in islice(chooser.every_way(), _MAX_WAYS_A_MOVE):
                step = Step(move.input, move.arguments or self._arguments(move.input, run), {})
                after, self.host.next_key = run.copy(), next_key
                after.send(step)
                yield after, step

    def _arguments(self, input: str, run: Run) -> tuple[Any, ...]:
        arguments: list[Any] = []
        declared = self._spec.inputs.get(input)
        for name, type in declared.fields.items() if declared else ():
            if type.kind == "key":
                keys = run.keys_in_use()
                unused = next(key for key in count() if key not in (*keys, *arguments))
                choices = (*keys, unused, *[None] * type.optional)
            else:
                choices = self._moves.values(name, type)
            arguments.append(self.host.chooser.pick(name, choices))
        return tuple(arguments)

    def features(self, run: Run) -> Iterator[tuple[Hashable, ...]]:
        """What guards can tell of a run, which is all that sets it apart from others."""
        keys = run.keys_in_use()
        for name, variable in run.spec.variables.items():
            value = run.values[name]
            if variable.type.kind == "key":
                yield name, None if value is None else keys.index(value)
            elif name in self._moves.tracked and variable.type.is_text:
                yield name, bool(value), *(bool(test(value)) for test in self._moves.probes)
            elif name in self._moves.tracked and variable.type.values:
                yield name, value
        for children, keyed in run.instances.items():
            for key, one in keyed.items():
                yield children, keys.index(key), one.state, *self.features(one)
