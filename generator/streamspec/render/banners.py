"""Draws the calls of the block on display, and keeps them."""

from collections.abc import Callable

from streamspec.render.calls import ToolArg, ToolCall
from streamspec.render.sinks import Screen
from streamspec_machines import banner, dsml_strict

Part = (
    dsml_strict.CallStart
    | dsml_strict.ParameterStart
    | dsml_strict.Value
    | dsml_strict.ParameterEnd
    | dsml_strict.CallEnd
)

_TARGETS = ("path", "file", "filename")


class Banners:
    """Runs the `banner` machine, and is its host."""

    def __init__(
        self,
        screen: Screen,
        exists: Callable[[str], bool] | None,
        on_selector: Callable[[ToolCall], None],
    ) -> None:
        self._screen = screen
        self._exists = exists
        self._on_selector = on_selector
        self._machine = banner.Banner(self)
        self._call = ToolCall("")
        self._target = ""
        self.calls: list[ToolCall] = []
        """The finished calls of the latest block."""

    def set_shown(self, shown: bool) -> None:
        self._machine.set_show_tool_calls(shown)

    def open_block(self) -> None:
        self.calls = []
        self._paint(self._machine.block_start())

    def close_block(self) -> None:
        self._paint(self._machine.finish())

    def draw(self, part: Part) -> None:
        if type(part) is dsml_strict.Value:
            self._paint(self._machine.push(part.text))
            return
        match part:
            case dsml_strict.CallStart(name):
                self._call, self._target = ToolCall(name), ""
                self._paint(self._machine.call_start(name))
            case dsml_strict.ParameterStart(name):
                self._paint(self._machine.parameter_start(name))
            case dsml_strict.ParameterEnd(name, value, is_string):
                self._call.args.append(ToolArg(name, value, is_string))
                if name in _TARGETS:
                    self._target = self._target or value
                self._paint(self._machine.parameter_end())
            case dsml_strict.CallEnd():
                self.calls.append(self._call)
                self._paint(self._machine.call_end())

    def _paint(self, outputs: list[banner.Output]) -> None:
        screen = self._screen
        for output in outputs:
            if type(output) is banner.Ink:
                screen.write(screen.tool, output.text)
            elif type(output) is banner.Preview:
                screen.write(screen.think, output.text)
            elif type(output) is banner.Break:
                screen.separate(screen.tool, "\n")
            elif type(output) is banner.Space:
                screen.separate(screen.tool, " ")
            else:
                self._on_selector(self._call)

    def target(self) -> str:
        return self._target or "<file>"

    def target_exists(self) -> bool:
        return bool(self._target and self._exists and self._exists(self._target))

    def read_range(self) -> str:
        value = self._call.arg_value
        path = "" if value("path") else "<unknown>"
        start = value("start_line") or "1"
        if (value("whole") or "").lower() not in ("true", "yes", "1"):
            return f"{path} {start}:{value('max_lines') or 500}"
        return f"{path} (whole file)" if start == "1" else f"{path} {start}:EOF"
