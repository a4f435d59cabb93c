"""Finds a real run for every row that exploration says is live. They become the generated tests.

Exploration lets any text match any pattern, so its paths cannot simply be replayed. This searches
again with real text, preferring runs that show something new, and falls back on the examples.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import combinations, count, islice, product
from typing import Any

from streamspec.compiler.check.moves import Moves
from streamspec.compiler.hosts import Chooser, TypedStub
from streamspec.compiler.model import Row, Spec, Step
from streamspec.compiler.run import Run
from streamspec.compiler.terms import Record
from streamspec.compiler.types import Type

MAX_STEPS = 30_000
_MAX_WAYS_A_MOVE = 256

Target = tuple[str, Row]


@dataclass(frozen=True)
class Witness:
    """A run whose last step takes a given row."""

    options: Mapping[str, Any]
    steps: tuple[Step, ...]

    def then(self, step: Step) -> Witness:
        return replace(self, steps=(*self.steps, step))


def find_witnesses(spec: Spec, targets: list[Target]) -> dict[Target, Witness]:
    found = _Search(spec, set(targets)).found
    return {target: found[target] for target in targets if target in found}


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


class _Search:
    def __init__(self, spec: Spec, wanted: set[Target]) -> None:
        self._spec, self._moves = spec, Moves(spec)
        self._host = _Recorder(spec, self._moves)
        self._queue: list[tuple[int, int, int, int, Run, Witness]] = []
        self._order = count()
        self._visited: set[Hashable] = set()
        self._novelties: set[Hashable] = set()
        options = {name: one for name, one in spec.options.items() if name in self._moves.tracked}
        for values in product(*(option.type.values for option in options.values())):
            chosen = {n: v for n, v in zip(options, values, strict=True) if v != options[n].initial}
            self._offer(Run(spec, self._host, chosen), Witness(chosen, ()))
        self.found = dict(self._from_examples())
        steps = 0
        while self._queue and wanted and steps < MAX_STEPS:
            staleness, _, _, next_key, run, witness = heappop(self._queue)
            if staleness and wanted <= self.found.keys():
                break
            for after, step in self._successors(run, next_key):
                steps += 1
                for target in wanted.intersection(after.log.rows):
                    # A run that an instance refuses shows little of its parent's row.
                    if target[1].reject or not after.log.refused:
                        wanted.remove(target)
                        self.found[target] = witness.then(step)
                    self.found.setdefault(target, witness.then(step))
                self._offer(after, witness, step)

    def _from_examples(self) -> Iterator[tuple[Target, Witness]]:
        for example in reversed(self._spec.examples):
            run = Run(self._spec, TypedStub(self._spec), example.options)
            witness = Witness(example.options, ())
            for written in example.steps:
                witness = witness.then(written.step)
                yield from ((target, witness) for target in run.send(written.step).rows)

    def _successors(self, run: Run, next_key: int) -> Iterator[tuple[Run, Step]]:
        spec, chooser = self._spec, self._host.chooser
        moves = [Step(input) for input in spec.inputs]
        if spec.is_scanner:
            moves += [Step("text", (c,)) for c in self._moves.chunks(run.state, bool(run.held))]
            moves.append(Step("eof"))
        for move in moves:
            for _ in islice(chooser.every_way(), _MAX_WAYS_A_MOVE):
                step = Step(move.input, move.arguments or self._arguments(move.input, run), {})
                after, self._host.next_key = run.copy(), next_key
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
            arguments.append(self._host.chooser.pick(name, choices))
        return tuple(arguments)

    def _offer(self, run: Run, witness: Witness, *steps: Step) -> None:
        features = (*self._features(run), ("held", run.held))
        if (run.state, features) in self._visited or not run.is_within_bounds:
            return
        self._visited.add((run.state, features))
        staleness = 2
        for size in (2, 1):
            novelties = {(run.state, some) for some in combinations(features, size)}
            staleness = staleness if novelties <= self._novelties else size - 1
            self._novelties |= novelties
        witness = Witness(witness.options, (*witness.steps, *steps))
        rank = staleness, len(witness.steps), next(self._order)
        heappush(self._queue, (*rank, self._host.next_key, run, witness))

    def _features(self, run: Run) -> Iterator[Hashable]:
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
                yield children, keys.index(key), one.state, *self._features(one)
