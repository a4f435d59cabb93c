"""Finds a real run for every row that exploration says is live. They become the generated tests.

Exploration lets any text match any pattern, so its paths cannot simply be replayed. This searches
again with real text, preferring runs that show something new, and falls back on the examples.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import combinations, count
from typing import Any

from streamspec.compiler.check.liveness import dead_variables
from streamspec.compiler.check.moves import Moves
from streamspec.compiler.check.walk import Walk
from streamspec.compiler.model.spec import Example, Row, Spec, Step
from streamspec.compiler.run.interpreter import Run
from streamspec.compiler.run.stubs import TypedStub

MAX_STEPS = 30_000
# Once examples cover the rest, the search goes on only to find shorter runs than theirs.
_STEPS_TO_SHORTEN = 1_000

Target = tuple[str, Row]


@dataclass(frozen=True)
class Witness:
    """A run whose last step takes a given row."""

    options: Mapping[str, Any]
    steps: tuple[Step, ...]

    @classmethod
    def of(cls, example: Example) -> Witness:
        return cls(example.options, tuple(written.step for written in example.steps))

    def then(self, step: Step) -> Witness:
        return replace(self, steps=(*self.steps, step))


def find_witnesses(spec: Spec, targets: list[Target]) -> dict[Target, Witness]:
    found = _Search(spec, set(targets)).found
    return {target: found[target] for target in targets if target in found}


class _Search:
    def __init__(self, spec: Spec, wanted: set[Target]) -> None:
        self._spec, self._walk = spec, Walk(spec, Moves(spec))
        self._queue: list[tuple[int, int, int, int, Run, Witness]] = []
        self._order = count()
        self._dead = dead_variables(replace(spec, properties=()))
        self._visited: set[Hashable] = set()
        self._novelties: set[Hashable] = set()
        for options in self._walk.options():
            self._offer(Run(spec, self._walk.host, options), Witness(options, ()))
        self.found = dict(self._from_examples())
        steps = 0
        while self._queue and wanted and steps < MAX_STEPS:
            staleness, _, _, next_key, run, witness = heappop(self._queue)
            if wanted <= self.found.keys() and (staleness or steps > _STEPS_TO_SHORTEN):
                break
            for after, step in self._walk.successors(run, next_key):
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

    def _offer(self, run: Run, witness: Witness, *steps: Step) -> None:
        dead = self._dead[run.state]
        features = (*(one for one in self._walk.features(run) if one[0] not in dead), run.held)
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
        heappush(self._queue, (*rank, self._walk.host.next_key, run, witness))
