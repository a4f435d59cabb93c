"""Finds the tool calls in the markup that a server has leaked into a reply's text or reasoning.

Three specs in `spec/providers/` decide: `dsml_recovery` which calls count, `recovered_calls` when
each is delivered, and `mirrored_reasoning` which thoughts are repeats.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypeAlias

from streamspec.providers.recovery.repeats import CallLedger, Lead
from streamspec.reply.arguments import ToolFunction
from streamspec.text.events import (
    Arguments,
    Call,
    CallEnd,
    CallStart,
    Fault,
    ParseEvent,
    Text,
    Thinking,
)
from streamspec.text.formats import Format
from streamspec.text.parser import Parser
from streamspec.text.schemas import Tool
from streamspec_machines import _recovered_calls as delivery
from streamspec_machines import dsml_recovery
from streamspec_machines._mirrored_reasoning import MirroredReasoning, Source

Finding: TypeAlias = ParseEvent | Call
"""A `Call` comes whole. With `stream_arguments`, one may instead come as a `CallStart` and
`Arguments`, and then a `CallEnd`, or a `Fault` if it is not to run."""

_WITHDRAWN = Fault("incomplete", "the call was lost, or repeats a native call")


class Recovery:
    """One parser reads the whole answer and one the reasoning, so markup may span blocks."""

    def __init__(
        self,
        tools: Sequence[Tool] = (),
        *,
        format: Format = "dsml",
        begin_in_think: bool = False,
        stream_arguments: bool = False,
    ) -> None:
        self.parser = partial(Parser, format, tools=tools, keep_text=False)
        self.begins_in_think = begin_in_think
        """Whether the answer does. It never does once reasoning has come in its own field."""
        self._ledger = CallLedger()
        self._host = _Host(self._ledger)
        self._machine = dsml_recovery.DsmlRecovery(self._host)
        self._delivery = delivery.RecoveredCalls(self._ledger, stream_arguments=stream_arguments)
        self._mirror = MirroredReasoning(Lead())
        self._answer: Parser | None = None
        self._reasoning = self.parser(begin_in_think=True)
        self.error: str | None = None
        """After `end`: why a call was lost, if one was."""

    def text(self, words: str) -> list[Finding]:
        return self._in_answer(self._read_answer(words))

    def reasoning(self, words: str) -> list[Finding]:
        if words and self._answer is None:
            self.begins_in_think = False
        self._machine.reasoning(words)
        return self._in_reasoning(self._reasoning.push(words))

    def native_call(self, name: str) -> bool:
        """Note the provider's own call. Returns whether it should wait for `is_repeat`."""
        self._ledger.native_names.add(name)
        self._machine.native_call()
        return bool(self._delivery.native_begin(name))

    def is_repeat(self, name: str, arguments: str) -> bool:
        """Note that a native call is whole. Returns whether markup has already delivered it."""
        function = ToolFunction.parse(name, arguments)
        if function.invalid_arguments is not None:
            return False
        return bool(self._delivery.native_finish(Call(name, function.arguments, None)))

    def restate_text(self, words: str, delivered: Iterable[Call]) -> list[Finding]:
        """Read text that replaces a block's, less the calls that the old text has delivered."""
        self._machine.restated()
        self._answer = None
        findings = self._deliver(self._delivery.lose())
        events, withdrawn = self._read_answer(words), []
        for call in (*delivered, *self._ledger.deferred):
            ends = (one for one in events if isinstance(one, CallEnd) and one.call == call)
            if end := next(ends, None):
                events = [one for one in events if getattr(one, "index", None) != end.index]
            elif call not in self._ledger.deferred:
                withdrawn.append(call.name)
        findings += self._in_answer(events)
        for name in withdrawn:
            self._host.broken_names.add(name)
            self._machine.fault(f"the provider withdrew a call to {name}")
        return findings

    def restate_reasoning(self, words: str) -> list[Finding]:
        self._reasoning = self.parser(begin_in_think=True)
        self._mirror = MirroredReasoning(Lead())
        return self.reasoning(words)

    def end(self, normal: bool = True) -> list[Finding]:
        """Release what is held back. `normal` says that the model ended the turn itself.

        More text may follow, and is read afresh.
        """
        machine, answer = self._machine, self._answer or self.parser()
        is_thinking = answer.result().ended_in_think
        last, drafts = answer.finish(), []
        if is_thinking:
            drafts = [event for event in last if isinstance(event, CallEnd | Fault)]
            last = [event for event in last if isinstance(event, Text | Thinking)]
        findings = self._in_answer(last) + self._in_reasoning(self._reasoning.finish())
        if drafts:
            machine.unclosed_block()
        for draft in drafts:
            machine.draft(draft)
        findings += self._act(machine.reasoning_over() if normal else machine.reasoning_cut())
        findings += self._deliver(self._delivery.lose())
        deferred, self._ledger.deferred = self._ledger.deferred, []
        for call in deferred:
            findings += self._deliver(self._delivery.settle(call))
        self._act(machine.end())
        self._answer, self._reasoning = self.parser(), self.parser(begin_in_think=True)
        return findings

    def _read_answer(self, words: str) -> list[ParseEvent]:
        if self._answer is None:
            if not words:
                return []
            self._answer = self.parser(begin_in_think=self.begins_in_think)
        return self._answer.push(words)

    def _in_answer(self, events: list[ParseEvent]) -> list[Finding]:
        findings: list[Finding] = []
        for event in events:
            match event:
                case Text():
                    self._machine.prose(event.text)
                    findings.append(event)
                case Arguments():
                    findings += self._deliver(self._delivery.arguments(event))
                case Thinking():
                    findings += self._thought("block", event.text)
                case CallStart():
                    self._host.begun = event.name
                    self._ledger.markup_names.add(event.name)
                    findings += self._deliver(self._delivery.begin(event, event.name))
                case CallEnd():
                    self._host.begun = ""
                    findings += self._act(self._machine.call(event.call))
                case Fault():
                    self._host.broken_names.add(self._host.begun)
                    self._machine.fault(event.message)
                    findings += self._deliver(self._delivery.lose())
        return findings

    def _in_reasoning(self, events: list[ParseEvent]) -> list[Finding]:
        findings: list[Finding] = []
        for event in events:
            match event:
                # What follows a think closer here still came as reasoning.
                case Thinking() | Text():
                    self._machine.thought(event.text)
                    findings += self._thought("field", event.text)
                case CallEnd() | Fault():
                    self._machine.draft(event)
        return findings

    def _thought(self, source: Source, words: str) -> list[Finding]:
        return [Thinking(shown.words) for shown in self._mirror.thought(source, words)]

    def _act(self, outputs: list[dsml_recovery.Output]) -> list[Finding]:
        findings: list[Finding] = []
        for output in outputs:
            match output:
                case dsml_recovery.Deliver(call):
                    findings += self._deliver(self._delivery.finish(call, call.name))
                case dsml_recovery.Promote():
                    drafts, self._host.drafts = self._host.drafts, []
                    findings += self._in_answer(drafts)
                case dsml_recovery.Error(message):
                    self.error = message
        return findings

    def _deliver(self, outputs: list[delivery.Output]) -> list[Finding]:
        findings: list[Finding] = []
        for output in outputs:
            match output:
                case delivery.Show(found) | delivery.Whole(found):
                    findings.append(found)
                case delivery.Complete(call):
                    findings.append(CallEnd(0, call))
                case delivery.Withdraw():
                    findings.append(_WITHDRAWN)
        return findings


class _Host:
    def __init__(self, ledger: CallLedger) -> None:
        self._ledger = ledger
        self.drafts: list[ParseEvent] = []
        self.begun = ""
        """The name of the call that the answer's parser is in."""
        self.broken_names: set[str] = set()

    def blank(self, text: str) -> bool:
        return not text or text.isspace()

    def superseded(self) -> bool:
        return self.broken_names - {""} <= self._ledger.native_names

    def keep_draft(self, found: ParseEvent) -> None:
        self.drafts.append(found)

    def drop_drafts(self) -> None:
        self.drafts.clear()
