"""Finds the tool calls in DSML that a gateway has leaked into a reply's text or reasoning.

`spec/dsml_recovery.yaml` decides which of them count. A call is delivered whole, when it closes:
had it been streamed, a malformed one could not be taken back.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from streamspec.text.events import Call, CallEnd, CallStart, Fault, Text, Thinking
from streamspec.text.parser import Parser
from streamspec.text.schemas import Tool
from streamspec_machines import dsml, dsml_recovery

Finding: TypeAlias = Text | Thinking | Call


class Recovery:
    """One parser reads the whole answer and one the reasoning, so markup may span blocks."""

    def __init__(self, tools: Sequence[Tool] = ()) -> None:
        self._tools = tools
        self._host = _Host()
        self._machine = dsml_recovery.DsmlRecovery(self._host)
        self._answer = self._parser(begin_in_think=False)
        self._reasoning = self._parser(begin_in_think=True)
        self.error: str | None = None
        """After `end`: why a call was lost, if one was."""

    def text(self, words: str) -> list[Finding]:
        return self._in_answer(self._answer.push(words))

    def reasoning(self, words: str) -> list[Finding]:
        self._machine.reasoning(words)
        return self._in_reasoning(self._reasoning.push(words))

    def native_call(self, name: str) -> None:
        self._host.native_names.add(name)
        self._machine.native_call()

    def restate_text(self, words: str, delivered: Iterable[Call]) -> list[Finding]:
        """Read text that replaces a block's, less the calls that the old text has delivered."""
        self._machine.restated()
        self._answer = self._parser(begin_in_think=False)
        findings = self.text(words)
        for call in delivered:
            if call in findings:
                findings.remove(call)
            else:
                self._host.broken_names.add(call.name)
                self._machine.fault(f"the provider withdrew a call to {call.name}")
        return findings

    def restate_reasoning(self, words: str) -> list[Finding]:
        self._reasoning = self._parser(begin_in_think=True)
        return self.reasoning(words)

    def end(self) -> list[Finding]:
        """Release what the parsers hold back. More text may follow, and is read afresh."""
        findings = self._in_answer(self._answer.finish())
        findings += self._in_reasoning(self._reasoning.finish())
        findings += self._act(self._machine.reasoning_over())
        self._act(self._machine.end())
        self._answer = self._parser(begin_in_think=False)
        self._reasoning = self._parser(begin_in_think=True)
        return findings

    def _parser(self, begin_in_think: bool) -> Parser:
        return Parser(begin_in_think=begin_in_think, tools=self._tools, keep_text=False)

    def _in_answer(self, events: list[dsml.Output]) -> list[Finding]:
        findings: list[Finding] = []
        for event in events:
            match event:
                case Text():
                    self._machine.prose(event.text)
                    findings.append(event)
                case Thinking():
                    findings.append(event)
                case CallStart(_, name):
                    self._host.begun = name
                case CallEnd(_, call):
                    self._host.begun = ""
                    findings += self._act(self._machine.call(call))
                case Fault(_, message):
                    self._host.broken_names.add(self._host.begun)
                    self._machine.fault(message)
        return findings

    def _in_reasoning(self, events: list[dsml.Output]) -> list[Finding]:
        findings: list[Finding] = []
        for event in events:
            match event:
                # What follows a `</think>` here still came as reasoning.
                case Text(words) | Thinking(words):
                    self._machine.thought(words)
                    findings.append(Thinking(words))
                case CallEnd() | Fault():
                    self._machine.draft(event)
        return findings

    def _act(self, outputs: list[dsml_recovery.Output]) -> list[Finding]:
        findings: list[Finding] = []
        for output in outputs:
            match output:
                case dsml_recovery.Deliver(call):
                    findings.append(call)
                case dsml_recovery.Promote():
                    drafts, self._host.drafts = self._host.drafts, []
                    findings += self._in_answer(drafts)
                case dsml_recovery.Error(message):
                    self.error = message
        return findings


class _Host:
    def __init__(self) -> None:
        self.drafts: list[dsml.Output] = []
        self.begun = ""
        """The name of the call that the answer's parser is in."""
        self.broken_names: set[str] = set()
        self.native_names: set[str] = set()

    def blank(self, text: str) -> bool:
        return not text or text.isspace()

    def superseded(self) -> bool:
        return self.broken_names - {""} <= self.native_names

    def keep_draft(self, found: dsml.Output) -> None:
        self.drafts.append(found)

    def drop_drafts(self) -> None:
        self.drafts.clear()
