"""The strict format behind the interface of the tolerant scanner, for `Parser`."""

import json
from io import StringIO

from streamspec.text.host import Host
from streamspec.text.strict.host import StrictHost
from streamspec.text.strict.pipeline import Part, Pipeline
from streamspec_machines import dsml, dsml_strict


class StrictScanner:
    """The view of a pipeline. It turns what a renderer would show into parse events."""

    def __init__(
        self, host: Host, *, begin_in_think: bool, thinking_tool_calls: bool, keep_text: bool
    ) -> None:
        self._host = host
        self._keep_text = keep_text
        self._answer, self._thoughts = StringIO(), StringIO()
        self._events: list[dsml.Output] = []
        self._started = 0
        self._tag = ""
        self._block: list[tuple[dsml.CallStart, list[tuple[str, str, str]]]] = []
        """Each call with the name, tag and value of its parameters."""
        self._scanner = dsml_strict.DsmlStrict(StrictHost())
        self._pipeline = Pipeline(self._scanner, self)
        self._pipeline.display.set_thinking_tool_calls(thinking_tool_calls)
        if begin_in_think:
            self._pipeline.read(self._scanner.begin_in_think())

    @property
    def answer(self) -> str:
        return self._answer.getvalue()

    @property
    def thoughts(self) -> str:
        return self._thoughts.getvalue()

    @property
    def thinking(self) -> bool:
        return self._pipeline.display.thinking

    def push(self, chunk: str) -> list[dsml.Output]:
        self._events = []
        self._pipeline.read(self._scanner.push(chunk))
        return self._events

    def finish(self) -> list[dsml.Output]:
        self._events = []
        self._pipeline.finish()
        return self._events

    def prose(self, text: str) -> None:
        self._events.append(dsml.Text(text))
        if self._keep_text:
            self._answer.write(text)

    def thought(self, text: str) -> None:
        self._events.append(dsml.Thinking(text))
        if self._keep_text:
            self._thoughts.write(text)

    def open_block(self) -> None:
        self._block = []

    def draw(self, part: Part) -> None:
        match part:
            case dsml_strict.CallStart(name):
                start = dsml.CallStart(self._started, name)
                self._started += 1
                self._events.append(start)
                self._block.append((start, []))
            case dsml_strict.ParameterStart(tag=tag):
                self._tag = tag
            case dsml_strict.ParameterEnd(name, value):
                self._block[-1][1].append((name, self._tag, value))

    def accept_block(self) -> None:
        for start, parameters in self._block:
            call = dsml.Call(start.name, {})
            if all(self._decode(call, *parameter) for parameter in parameters):
                arguments = json.dumps(call.arguments, ensure_ascii=False)
                self._events.append(dsml.Arguments(start.index, arguments))
                self._events.append(dsml.CallEnd(start.index, call))
                self._host.deliver(call)

    def fault(self, kind: dsml.FaultKind, message: str) -> None:
        self._events.append(dsml.Fault(kind, message))
        self._host.report(kind, message)

    def _layout(self, text: str = "") -> None:
        """Only a screen has line breaks and notices."""

    start_answer = close_block = notice = _layout

    def _decode(self, call: dsml.Call, name: str, tag: str, value: str) -> bool:
        """Add a value, typed as the tolerant format would. A repeated name keeps its first."""
        match self._host.form_of(call, name, tag):
            case "string":
                self._host.put_string(call, name, value)
            case "either":
                self._host.put_either(call, name, tag, value)
            case "json" if self._host.is_json(value):
                self._host.put_json(call, name, value)
            case "json":
                advice = 'for plain text, write string="true"'
                self.fault("malformed", f"the value of {name} is not valid JSON; {advice}")
                return False
        return True
