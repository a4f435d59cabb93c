"""Reads the text of one reply, and says how the reply ends for the client.

`Recovery` decides which markup is a call, as it does for `Assembler`.
`spec/integrations/relayed_reply.yaml` decides what becomes of the finish reason.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import cast

from streamspec.providers.failures import failed_finish
from streamspec.providers.reasons import ending_of
from streamspec.providers.recovery import Finding, Recovery
from streamspec.providers.repairing.ids import CallIds
from streamspec.reply.errors import ProviderError, Truncated
from streamspec.text.events import Call, Text, Thinking
from streamspec.text.formats import Format
from streamspec.text.handover import Handover
from streamspec.text.parser import Parser
from streamspec.text.schemas import Tool
from streamspec_machines import _relayed_reply as relayed_reply


@dataclass(frozen=True, slots=True)
class Options:
    format: Format
    tools: Sequence[Tool] | None = None
    """None if they are not known. Empty if none was offered, so that no markup is a call."""
    begin_in_think: bool = False
    lenient: bool = False
    """No error is added to the stream, as `recover_dsml` has it."""
    taken_ids: Sequence[str] = ()
    """Those of the calls in earlier turns."""

    def check(self) -> None:
        """Raise now what a wrong format or tool would raise at the first chunk."""
        Parser(self.format, tools=self.tools)


class ReplyReader:
    def __init__(self, options: Options) -> None:
        self._machine = relayed_reply.RelayedReply(lenient=options.lenient)
        self._reason = ""
        self._recovery: Recovery | _ThinkingOnly
        if options.tools is None or options.tools:
            self._recovery = Recovery(
                options.tools or (), format=options.format, begin_in_think=options.begin_in_think
            )
        else:
            self._recovery = _ThinkingOnly(options)
        self.calls: list[Call] = []
        self.ids = CallIds(options.taken_ids)
        self.moved_thinking = 0
        """Characters that came as text."""
        self.failure: ProviderError | None = None
        """After `close`: what the client must be told."""

    @property
    def over(self) -> bool:
        return self._machine.over

    @property
    def loss(self) -> str | None:
        return self._recovery.error

    def text(self, words: str) -> list[Finding]:
        findings = _merged(self._recovery.text(words))
        for found in findings:
            if type(found) is Thinking:
                self.moved_thinking += len(found.text)
            elif type(found) is Call:
                self._noted([found])
        return findings

    def reasoning(self, words: str) -> list[Finding]:
        return _merged(self._recovery.reasoning(words))

    def restate_text(self, words: str, delivered: Iterable[Call]) -> list[Finding]:
        return self._noted(self._recovery.restate_text(words, delivered))

    def restate_reasoning(self, words: str) -> list[Finding]:
        return self._recovery.restate_reasoning(words)

    def native_call(self, name: str) -> bool:
        """Take note of a native call's start, and say whether it may repeat a recovered one."""
        return self._recovery.native_call(name) if name else self._machine.called

    def is_repeat(self, name: str, arguments: str) -> bool:
        """Take note of a whole native call, and say whether the client has it already."""
        return self._recovery.is_repeat(name, arguments)

    def finish(self, reason: str) -> tuple[list[Finding], relayed_reply.Form]:
        """What was held back, and the form in which the client gets this finish reason."""
        self._reason = reason
        ending = ending_of(reason)
        findings = self._release(normal=ending == "normal")
        return findings, self._follow(self._machine.finish(ending))

    def close(self, *, announced: bool) -> tuple[list[Finding], relayed_reply.Form]:
        findings = self._release(ending_of(self._reason) == "normal" if self._reason else announced)
        return findings, self._follow(self._machine.done() if announced else self._machine.eof())

    def abort(self) -> list[Finding]:
        findings = self._release(normal=False)
        self._machine.abort()
        return findings

    def _release(self, normal: bool) -> list[Finding]:
        findings = self._noted(self._recovery.end(normal=normal))
        if self.loss:
            self._machine.lose()
        return findings

    def _noted(self, findings: list[Finding]) -> list[Finding]:
        for found in findings:
            if isinstance(found, Call):
                self.calls.append(found)
                self._machine.recover()
        return findings

    def _follow(self, outputs: list[relayed_reply.Output]) -> relayed_reply.Form:
        match outputs:
            case [relayed_reply.Reason(form)]:
                return form
            case [relayed_reply.Fail("truncated")]:
                self.failure = Truncated("the upstream's stream stopped before the reply had ended")
            case [relayed_reply.Fail("lost_call")]:
                self.failure = LostCall(f"a tool call was lost: {self.loss}", retryable=True)
            case [relayed_reply.Fail("failure")]:
                self.failure = failed_finish(self._reason)
        return "as_sent"


class LostCall(ProviderError):
    """The model began a call that cannot be read."""


def _merged(findings: list[Finding]) -> list[Finding]:
    """A delta that the parser has only cut in two can then pass as it came."""
    if len(findings) < 2:
        return findings
    merged: list[Finding] = []
    for kind, run in groupby(findings, type):
        if kind is Text or kind is Thinking:
            merged.append(kind("".join([cast(Text, found).text for found in run])))
        else:
            merged += run
    return merged


class _ThinkingOnly:
    """Stands in for `Recovery` where no tool was offered: a call's markup stays text."""

    error = None

    def __init__(self, options: Options) -> None:
        self._options = options
        self._handover: Handover | None = self._fresh()

    def text(self, words: str) -> list[Finding]:
        return [*self._handover.push(words)] if self._handover else [Text(words)]

    def reasoning(self, words: str) -> list[Finding]:
        """The provider reads the thinking itself, so its text needs no reading."""
        held = self.end(normal=True)
        self._handover = None
        return [*held, Thinking(words)]

    def restate_text(self, words: str, delivered: Iterable[Call]) -> list[Finding]:
        self._handover = self._handover and self._fresh()
        return self.text(words)

    def restate_reasoning(self, words: str) -> list[Finding]:
        return self.reasoning(words)

    def native_call(self, name: str) -> bool:
        return False

    def is_repeat(self, name: str, arguments: str) -> bool:
        return False

    def end(self, *, normal: bool) -> list[Finding]:
        return [*self._handover.finish()] if self._handover else []

    def _fresh(self) -> Handover:
        options = self._options
        return Handover(options.format, begin_in_think=options.begin_in_think, reads_answer=True)
