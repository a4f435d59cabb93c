"""Runs a spec that has not been checked for endless loops."""

from streamspec.compiler.model import Row
from streamspec.compiler.run import Run
from streamspec.compiler.terms import Scope

_MOST_PEEKS_RUNNING = 100


class Endless(Exception):
    """A step has gone round for so long that it will probably never end."""


class Wary(Run):
    __slots__ = ()

    def perform(self, row: Row, scope: Scope) -> None:
        rows = self.log.rows
        latest = rows[-_MOST_PEEKS_RUNNING:] if row.peek else []
        if len(latest) == _MOST_PEEKS_RUNNING and all(taken.peek for _, taken in latest):
            raise Endless
        if row.rescan and sum(taken is row for _, taken in rows) > len(self.spec.states):
            raise Endless
        super().perform(row, scope)
