"""Reports the tolerant format in the events of the strict one, so that one display serves both.

A closed invoke is a call there, whatever becomes of its wrapper. So each is a block of its own.
"""

from contextlib import suppress

from streamspec.render.calls import ToolCall
from streamspec.text.host import Host
from streamspec.text.schemas import Schemas
from streamspec.text.strict.pipeline import Event
from streamspec_machines import dsml
from streamspec_machines import dsml_strict as strict


class TolerantScanner:
    def __init__(self) -> None:
        self._machine = dsml.Dsml(Host(Schemas(())), keep_text=False, outline=True)
        self._parameter = dsml.ParameterStart("", False)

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
        with suppress(dsml.AlreadyFinished):
            return self._translate(self._machine.finish())
        return []

    def _translate(self, events: list[dsml.Output]) -> list[Event]:
        out: list[Event] = []
        for event in events:
            if type(event) is dsml.Value:
                out.append(strict.Value(event.text))
            elif type(event) is dsml.Text or type(event) is dsml.Thinking:
                out.append(strict.Text(event.text))
            else:
                out += self._structure(event)
        return out

    def _structure(self, event: dsml.Output) -> list[Event]:
        match event:
            case dsml.ThinkStart():
                return [strict.ThinkStart()]
            case dsml.ThinkEnd():
                return [strict.ThinkEnd()]
            case dsml.Markup():
                return [strict.MaybeBlock()]
            case dsml.CallStart(name=name):
                return [strict.BlockStart(), strict.CallStart(name)]
            case dsml.ParameterStart(name):
                self._parameter = event
                return [strict.ParameterStart(name, "")]
            case dsml.ParameterEnd(value):
                return [strict.ParameterEnd(self._parameter.name, value, self._parameter.is_string)]
            case dsml.CallEnd(call=call):
                return [
                    ToolCall.of(call.name, call.arguments),
                    strict.CallEnd(),
                    strict.BlockEnd(""),
                ]
            case dsml.Fault("incomplete"):
                return [strict.Unfinished("")]
            case dsml.Fault(message=message):
                return [strict.Malformed(message, "")]
        return []
