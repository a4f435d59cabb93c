"""Reports any of the parser's formats in the events of the strict one, so one display serves all.

A closed call counts there, whatever becomes of its wrapper. So each is a block of its own.
"""

from collections.abc import Iterable

from streamspec.render.calls import ToolCall
from streamspec.render.members import Members
from streamspec.text.formats import Format, Scanner, scanner_of
from streamspec.text.host import Host
from streamspec.text.schemas import Schemas, Tool
from streamspec.text.strict.pipeline import Event
from streamspec_machines import _text_events as text
from streamspec_machines import dsml_strict as strict

_NO_PARAMETER = text.ParameterStart("", False)


class TolerantScanner:
    def __init__(self, format: Format, tools: Iterable[Tool]) -> None:
        scanner = scanner_of(format)
        self._machine: Scanner = scanner(Host(Schemas(tools)), keep_text=False, outline=True)
        self._is_finished = False
        self._parameter = _NO_PARAMETER
        """The call's latest. With no name, its arguments come as one JSON object."""
        self._members = Members()

    @property
    def greedy(self) -> bool:
        return self._machine.greedy

    def set_thinking_tool_calls(self, allow: bool) -> None:
        self._machine.thinking_tool_calls = allow

    def begin_in_think(self) -> list[Event]:
        self._machine.begin_in_think = True
        return [strict.ThinkStart()]

    def push(self, chunk: str) -> list[Event]:
        return self._translate(self._machine.push(chunk))

    def finish(self) -> list[Event]:
        was_finished, self._is_finished = self._is_finished, True
        return [] if was_finished else self._translate(self._machine.finish())

    def _translate(self, events: list[object]) -> list[Event]:
        out: list[Event] = []
        for event in events:
            if type(event) is text.Value and self._parameter.name:
                out.append(strict.Value(event.text))
            elif type(event) is text.Text or type(event) is text.Thinking:
                out.append(strict.Text(event.text))
            elif type(event) is text.Value or type(event) is text.Arguments:
                out += self._members.push(event.text)
            else:
                out += self._structure(event)
        return out

    def _structure(self, event: object) -> list[Event]:
        match event:
            case text.ThinkStart():
                return [strict.ThinkStart()]
            case text.ThinkEnd():
                return [strict.ThinkEnd()]
            case text.Markup():
                return [strict.MaybeBlock()]
            case text.CallStart(name=name):
                self._parameter, self._members = _NO_PARAMETER, Members()
                return [strict.BlockStart(), strict.CallStart(name)]
            case text.ParameterStart(name) if name:
                self._parameter = event
                return [strict.ParameterStart(name, "")]
            case text.ParameterEnd(value) if self._parameter.name:
                return [strict.ParameterEnd(self._parameter.name, value, self._parameter.is_string)]
            case text.CallEnd(call=call):
                rest = () if self._parameter.name else self._members.finish(call.arguments)
                whole = ToolCall.of(call.name, call.arguments, call.id)
                return [*rest, whole, strict.CallEnd(), strict.BlockEnd("")]
            case text.Fault("incomplete"):
                return [strict.Unfinished("")]
            case text.Fault(message=message):
                return [strict.Malformed(message, "")]
        return []
