"""Runs a state's rows for one input on the interpreter, in every way that they can go."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from streamspec.compiler.check.image import Fork, Probe, Transfer
from streamspec.compiler.check.packing import Packing
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row
from streamspec.compiler.model.terms import Broken, Scope, Statement
from streamspec.compiler.run.interpreter import Rejected, Run
from streamspec.compiler.run.stubs import FIRST_NEW_KEY, Chooser


class Outcome(NamedTuple):
    row: Row
    """As sliced."""
    kept: int
    written: int
    """A configuration becomes `packed & kept | written`, in all but its state and peeks."""
    events: tuple[str, ...]
    refused: str | None
    transfers: tuple[Transfer, ...]
    keys: tuple[int, ...]
    problem: str


@dataclass
class Outcomes:
    picks: dict[Outcome, tuple[tuple[str, Any], ...]] = field(default_factory=dict)
    """Each outcome, with the first choices that led to it."""
    forks: set[tuple[Row, int, bool]] = field(default_factory=set)
    tries: int = 0


class Notary(Chooser):
    """The host of an explored run, which also keeps the notes of the row being tried."""

    def __init__(self) -> None:
        super().__init__()
        self.forks: list[tuple[int, bool]] = []
        self.transfers: list[Transfer] = []


class NotedRun(Run):
    __slots__ = ()
    host: Notary

    def perform(self, row: Row, scope: Scope) -> None:
        if row.reject:
            super().perform(row, scope)
        self.log.rows.append((self.values["state"], row))
        self._follow(row.statements, scope)

    def _follow(self, statements: Iterable[Statement], scope: Scope) -> None:
        for statement in statements:
            if isinstance(statement, Transfer):
                self.host.transfers.append(statement)
            elif isinstance(statement, Probe):
                self._probe(statement.fork, scope)
            elif isinstance(statement, terms.If):
                answer = bool(statement.guard.value(self, scope))
                if isinstance(statement, Fork):
                    self.host.forks.append((statement.number, answer))
                self._follow(statement.then if answer else statement.otherwise, scope)
                self.log.changed |= bool(statement.then or statement.otherwise)
            else:
                statement.apply(self, scope)
                self.log.changed = True

    def _probe(self, fork: Fork, scope: Scope) -> None:
        host, self.host = self.host, Notary()
        self.host.forks = host.forks
        for _ in self.host.every_way():
            self._follow([fork], dict(scope))
        self.host = host


def outcomes(packing: Packing, before: Run, input: str, held: bool | None, most: int) -> Outcomes:
    """`before` holds only the variables that the rows read. Gives up after `most` tries."""
    found, host, spec = Outcomes(), before.host, before.spec
    assert isinstance(host, Notary)
    has_keys = bool(spec.children or spec.key_registers)
    for _ in host.every_way():
        found.tries += 1
        if found.tries > most:
            break
        run, problem = before.copy(), ""
        host.next_key, host.forks, host.transfers, log = FIRST_NEW_KEY, [], [], run.log
        scope = _keys_for(input, run, host) if held is None else {"held": held}
        try:
            run.take(input, scope)
        except Rejected as rejection:
            log.refused = rejection.name
        except Broken as error:
            problem = str(error)
        if has_keys and not run.is_within_bounds:
            continue
        # Only a key that is None can break a step before a row has been chosen.
        row = log.rows[0][1] if log.rows else spec.states[before.state].rows[input][0]
        keys = _renumber(run) if has_keys else ()
        kept = ~(packing.mask(run.values) | packing.keyed_mask | packing.place_mask)
        events, transfers = tuple([event.name for event in log.events]), tuple(host.transfers)
        outcome = Outcome(
            row, kept, packing.pack(run), events, log.refused, transfers, keys, problem
        )
        found.picks.setdefault(outcome, tuple(host.picks))
        found.forks.update([(row, *fork) for fork in host.forks])
    return found


def _keys_for(input: str, run: Run, host: Chooser) -> Scope:
    scope: Scope = {}
    for name, type in run.spec.inputs[input].fields.items() if input in run.spec.inputs else ():
        if type.kind == "key":
            known: Iterable[Hashable] = dict.fromkeys([*run.keys_in_use(), *scope.values()])
            keys = [key for key in known if key is not None]
            scope[name] = host.pick(name, (*keys, len(keys), *[None] * type.optional))
    return scope


def _renumber(run: Run) -> tuple[int, ...]:
    keys = run.keys_in_use()
    if keys != list(range(len(keys))):
        number: dict[int | None, Any] = {None: None, **{key: n for n, key in enumerate(keys)}}
        for name, keyed in run.instances.items():
            run.instances[name] = {number[key]: one for key, one in keyed.items()}
        for name in run.spec.key_registers:
            run.values[name] = number[run.values[name]]
    return tuple(keys)
