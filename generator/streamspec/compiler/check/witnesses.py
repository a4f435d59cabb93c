"""Finds a real run for every row that exploration says is live, and for every branch.

Exploration lets any text match any pattern, so its paths cannot simply be replayed. This searches
again with real text, and falls back on the examples.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from streamspec.compiler.check.frontier import Frontier, Witness
from streamspec.compiler.faults import Position
from streamspec.compiler.model.spec import Row, Spec, Step
from streamspec.compiler.run.interpreter import Log, Run
from streamspec.compiler.run.stubs import TypedStub

__all__ = ["MARK", "Search", "Target", "Witness", "find_witnesses"]

# How many steps the search goes on without finding anything: before it has tried the examples,
# after that, and while some row of the spec has no witness in any state.
_BRIEFLY, _LONG, _LONGEST = 1_500, 6_000, 30_000

Target = tuple[str, Row]

MARK = ""
"""The name of an event that stands for nothing but its one value, which may be a goal."""


def find_witnesses(spec: Spec, targets: list[Target]) -> dict[Target, Witness]:
    found = Search(spec, spec, dict.fromkeys(targets, False)).found
    return {target: found[target] for target in targets if target in found}


class Search:
    """A goal is a row in a state, or a mark. Each says whether it needs a step to itself, as a row
    for streaming text does: the class has a shortcut for a chunk that takes no other."""

    def __init__(self, spec: Spec, loaded: Spec, goals: Mapping[Hashable, bool]) -> None:
        self._spec, self._goals = spec, goals
        self._wanted = set(goals)
        """Also those that have only a poor witness so far."""
        self.found: dict[Hashable, Witness] = {}
        self._frontier = Frontier(spec, loaded, self._notice)
        self._last_find = 0
        self._go_on(_BRIEFLY, lambda: bool(self._wanted))
        for example in sorted(map(Witness.of, spec.examples), key=lambda run: len(repr(run))):
            if self._is_lacking():
                self._follow(example)
        self._last_find = self._frontier.effort
        self._go_on(_LONG, self._is_lacking)
        if self._is_lacking() and self._lacks_a_whole_row():
            self._go_on(_LONGEST, self._is_lacking)

    def _is_lacking(self) -> bool:
        return len(self.found) < len(self._goals)

    def _lacks_a_whole_row(self) -> bool:
        def places(goals: Iterable[Hashable]) -> set[Position]:
            return {goal[1].at for goal in goals if isinstance(goal, tuple)}

        return places(self.found) != places(self._goals)

    def _go_on(self, patience: int, is_needed: Callable[[], bool]) -> None:
        frontier = self._frontier
        while frontier and frontier.effort - self._last_find < patience and is_needed():
            frontier.advance()

    def _notice(self, before: Run, after: Run, witness: Witness, step: Step) -> None:
        log = after.log
        for goal in self._wanted.intersection(_shown(log)):
            is_crowded = self._goals[goal] and (len(log.rows) > 1 or before.held or after.held)
            # A run that an instance refuses shows little of its parent's row.
            is_cut_short = log.refused and not log.rows[0][1].reject
            if not (is_crowded or is_cut_short):
                self._wanted.remove(goal)
            elif goal in self.found:
                continue
            self.found[goal], self._last_find = witness.then(step), self._frontier.effort

    def _follow(self, example: Witness) -> None:
        """An example is run by character only if it shows something, to find the very place."""
        run, shown = Run(self._spec, TypedStub(self._spec), example.options), set[Hashable]()
        for number, step in enumerate(example.steps, 1):
            shown.update(_shown(run.send(step)))
            self._frontier.add(
                run, replace(example, steps=example.steps[:number]), run.host.next_key
            )
        if shown.isdisjoint(self._wanted - self.found.keys()):
            return
        run = Run(self._spec, TypedStub(self._spec), example.options)
        for witness, step in _by_character(example):
            before = run.copy()
            run.send(step)
            self._notice(before, run, witness, step)
            self._frontier.add(run, witness.then(step), run.host.next_key)


def _shown(log: Log) -> list[Hashable]:
    return [*log.rows, *(event.values[0] for event in log.events if event.name == MARK)]


def _by_character(run: Witness) -> Iterator[tuple[Witness, Step]]:
    """Each smallest step, with all that comes before it."""
    for number, step in enumerate(run.steps):
        before = replace(run, steps=run.steps[:number])
        if step.input != "text" or len(step.arguments) != 1 or len(step.arguments[0]) < 2:
            yield before, step
            continue
        for at, character in enumerate(text := step.arguments[0]):
            head = [replace(step, arguments=(text[:at],))] * bool(at)
            yield before.then(*head), replace(step, arguments=(character,))
