"""Runs a spec that has not been checked for endless loops."""

from streamspec.compiler.model.spec import Row
from streamspec.compiler.model.terms import Scope
from streamspec.compiler.run.interpreter import Run
from streamspec.errors import StreamspecError

_MOST_PEEKS_RUNNING = 100


class EndlessLoop(StreamspecError):
    """A step has gone round for so long that it will probably never end."""


class LoopLimitedRun(Run):
    __slots__ = ()

    def perform(self, row: Row, scope: Scope) -> None:
        rows = self.log.rows
        latest = rows[-_MOST_PEEKS_RUNNING:] if row.peek else []
        if len(latest) == _MOST_PEEKS_RUNNING and all(taken.peek for _, taken in latest):
            raise EndlessLoop
        if row.rescan and sum(taken is row for _, taken in rows) > len(self.spec.states):
            raise EndlessLoop
        super().perform(row, scope)
