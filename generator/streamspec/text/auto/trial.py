"""The host of spec/models/other_forms.yaml: it reads the text on trial, and answers questions."""

from collections import deque
from typing import Literal

from streamspec.text.auto.tags import Tag
from streamspec.text.events import Arguments, CallEnd, CallStart, Fault, ParseEvent
from streamspec.text.formats import Format, openers_of
from streamspec.text.host.results import Ending
from streamspec.text.reading import Options, Reading
from streamspec.text.result import ParseResult
from streamspec.text.schemas import Schemas
from streamspec_machines._formats import FORMATS
from streamspec_machines._other_forms import (
    Again,
    Deliver,
    Feed,
    Keep,
    Mute,
    OtherForms,
    Output,
    Pass,
    Try,
)

_ON_TRIAL = Options(
    begin_in_think=False,
    thinking_tool_calls=False,
    keep_text=False,
    thinking=False,
    calls=True,
    eager=True,
)
_END_NOTHING = frozenset(" \t\r\n\\")
_STOP_TOKENS = sorted({stop for entry in FORMATS.values() for stop in entry.stops})


class Trial:
    """A method that reads gives the own format's events, for the text that it was passed."""

    def __init__(self, own: Reading, own_format: Format | None, schemas: Schemas) -> None:
        self._own, self._own_format, self._schemas = own, own_format, schemas
        self._machine = OtherForms(self)
        self._openers: list[Tag] = []
        """The latest."""
        self._formats: list[Format] = []
        """That on trial, and those that wait for their turn."""
        self._reading = own
        self._ending: Ending | None = None
        self._characters_read = self._characters_passed = 0
        self._mutes = deque[tuple[int, bool]]()
        """Where in the text the own parser is to stop reading calls, or to start again."""
        self._kept: list[ParseResult] = []
        self.delivered: list[ParseResult] = []
        self._is_in_arguments = False
        """The last text that was read gave arguments of the call on trial, and nothing after."""

    @property
    def is_running(self) -> bool:
        return self._machine.is_running

    @property
    def is_idle(self) -> bool:
        return self._machine.is_idle

    def ends_of_arguments(self) -> frozenset[str] | None:
        """If a call's arguments are being read, they go on until one of these comes."""
        scanner = self._reading.scanner
        if self._is_in_arguments and _END_NOTHING.issuperset(scanner.held):
            return (marks := scanner._marks()) and marks - _END_NOTHING
        return None

    def read(self, text: str) -> list[ParseEvent]:
        self._is_in_arguments = False
        self._characters_read += len(text)
        return self._run(self._machine.text(text))

    def meet_opener(self, openers: list[Tag]) -> list[ParseEvent]:
        self._openers = openers
        return self._run(self._machine.opener())

    def meet_think_closer(self) -> list[ParseEvent]:
        return self._run(self._machine.think_closer())

    def end(self, ending: Ending) -> list[ParseEvent]:
        out = self.meet_think_closer() if ending == "thoughts_only" else []
        self._ending = "complete" if ending == "complete" else "cut"
        return out + (self._feed("") if self.is_running else []) + self._run(self._machine.end())

    def _run(self, steps: list[Output]) -> list[ParseEvent]:
        out = []
        for step in steps:
            if isinstance(step, Pass):
                out += self._pass(step.text)
            elif isinstance(step, Mute):
                self._mutes.append((self._characters_read, step.is_on))
            elif isinstance(step, Feed):
                out += self._feed(step.text)
            elif isinstance(step, Try):
                self._formats = self._formats[1:] if step.text else self._candidates()
                self._reading = Reading(self._formats[0], self._schemas, _ON_TRIAL)
                out += self._feed(step.text)
            elif isinstance(step, Again):
                out += self._run(self._machine.opener())
            elif isinstance(step, Keep):
                self._kept.append(self._plainest(step.text))
            else:
                self.delivered, self._kept = self._kept if isinstance(step, Deliver) else [], []
        return out

    def _pass(self, text: str) -> list[ParseEvent]:
        out, start, at = [], self._characters_passed, 0
        self._characters_passed += len(text)
        while self._mutes and self._mutes[0][0] < self._characters_passed:
            place, is_on = self._mutes.popleft()
            out += self._own.push(text[at : (at := place - start)])
            self._own.scanner.calls = self._own_format is not None and not is_on
        return out + self._own.push(text[at:])

    def _feed(self, text: str) -> list[ParseEvent]:
        reading, machine, out = self._reading, self._machine, []
        for event in reading.push(text) + (reading.finish(self._ending) if self._ending else []):
            if isinstance(event, Arguments):
                machine.arguments()
            elif isinstance(event, CallStart):
                out += self._run(machine.start(event.name))
            elif isinstance(event, CallEnd):
                machine.close()
            elif isinstance(event, Fault):
                out += self._run(machine.fault())
            elif words := "".join(event.text.split()):
                out += self._run(machine.words(words))
            self._is_in_arguments = isinstance(event, Arguments) and machine.state == "in_call"
            if self._reading is not reading:
                break
        return out

    def _plainest(self, text: str) -> ParseResult:
        """What is a slip in one format may be the way of another, which is then the one to name."""
        first = self._reading.result()
        for format in self._formats[1:] if first.repairs else ():
            (reading := Reading(format, self._schemas, _ON_TRIAL)).push(text)
            reading.finish(self._ending or "cut")
            other = reading.result()
            if other.calls == first.calls and not (other.repairs or other.error):
                return other
        return first

    def _candidates(self) -> list[Format]:
        formats = [self._own_format, *(tag.format for tag in self._openers)]
        return [*dict.fromkeys(filter(None, formats))]

    def may_call(self) -> bool:
        is_only_own = self._candidates() == [self._own_format]
        return not is_only_own and self._own.scanner.takes_calls and not self._own.host.error

    def is_in_span(self) -> bool:
        scanner = self._own.scanner
        return scanner.state in ("span", "line", "prose") and not scanner.takes_calls

    def is_in_value(self) -> bool:
        scanner = self._reading.scanner
        return not (scanner.takes_calls or scanner.greedy or self.is_astray() or self.is_own())

    def is_astray(self) -> bool:
        return self._reading.scanner.state == "aside"

    def has_backtick(self, text: str) -> bool:
        return "`" in text

    def is_thinking(self) -> bool:
        return self._own.scanner.thinking

    def is_own(self) -> bool:
        return self._formats[0] == self._own_format

    def has_next(self) -> bool:
        return len(self._formats) > 1

    def is_another_form(self) -> bool:
        name = self._reading.format
        its = (*openers_of(name), *FORMATS[name].frames) if name in FORMATS else ()
        is_its = any(
            tag.format == name or any(one.startswith(tag.text) for one in its)
            for tag in self._openers
        )
        return not is_its and self._reading.scanner.takes_calls

    def is_foreign(self) -> bool:
        is_awaited = any(tag.format in self._formats for tag in self._openers)
        return not is_awaited and self.is_another_form()

    def is_offered(self, tool: str) -> bool:
        return self._schemas.allows(tool)

    def filler(self, text: str) -> Literal["no", "unfinished", "yes"]:
        while stop := next((one for one in _STOP_TOKENS if text.startswith(one)), None):
            text = text.removeprefix(stop)
        if not text:
            return "yes"
        return "unfinished" if any(one.startswith(text) for one in _STOP_TOKENS) else "no"
