"""Collects what a scanner delivers, withdraws, reports and repairs."""

from typing import Literal

from streamspec.text.events import Call, CallEnd, Fault, FaultKind, Repair
from streamspec.text.gate import Gate
from streamspec.text.loose_json import excerpt
from streamspec.text.schemas import Schemas

Ending = Literal["cut", "complete", "thoughts_only"]


class ResultsHost:
    __slots__ = ("_schemas", "calls", "error", "gate", "how_it_ended", "repairs")

    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        self.gate = Gate()
        self.how_it_ended: Ending = "cut"
        self.calls: list[Call] = []
        self.repairs: list[Repair] = []
        self.error: Fault | None = None

    excerpt = staticmethod(excerpt)

    def ending(self) -> Ending:
        return self.how_it_ended

    def is_no_tool(self, name: str) -> bool:
        return bool(name) and not self._schemas.allows(name)

    def resembles_no_tool(self, name: str) -> bool:
        return self._schemas.are_known and not self._schemas.name_meant(name)

    def deliver(self, call: Call) -> None:
        self.calls.append(call)

    def hold(self, index: int, call: Call) -> None:
        self.gate.machine.closed(index, call)

    def withdraw_quoted(self, since: int) -> None:
        self.gate.machine.quoted(since)

    def withdraw_all(self) -> None:
        self.gate.machine.cut_short()

    def withdraw_rehearsed(self) -> None:
        self.gate.machine.rehearsed()
        self.error = None
        self.repairs = [kind for kind in self.repairs if kind == "missing_think_opener"]

    def release(self) -> list[CallEnd]:
        """Delivers the calls that were held. The scanner must have finished."""
        ends = self.gate.release()
        self.calls += [end.call for end in ends]
        return ends

    def report(self, kind: FaultKind, message: str) -> None:
        self.error = self.error or Fault(kind, message)

    def repair(self, kind: Repair) -> None:
        if kind not in self.repairs:
            self.repairs.append(kind)
