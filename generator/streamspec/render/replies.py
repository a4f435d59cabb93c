"""Shows a provider's reply as a renderer would. Its calls come decoded, so nothing is scanned."""

from collections.abc import Iterable

from streamspec.render.calls import ToolArg, ToolCall
from streamspec.render.screen import Screen
from streamspec.render.sinks import RenderSink
from streamspec.reply import content, events
from streamspec_machines import dsml_strict


def show_reply(
    reply: Iterable[events.ReplyEvent], sink: RenderSink, *, thinking: bool, calls: bool
) -> None:
    """Text and reasoning show as they arrive, and each call once it is complete."""
    screen = Screen(sink)
    screen.banner.set_show_tool_calls(calls)
    for event in reply:
        match event:
            case events.Start(kind="text"):
                screen.end_line()
            case events.Text(text=text) if text:
                screen.prose(text)
            case events.Reasoning(text=text) if text and thinking:
                screen.thought(text)
            case events.End(content=content.ToolCall() as call):
                _draw(screen, call)


def _draw(screen: Screen, call: content.ToolCall) -> None:
    args = ToolCall.of(call.name, call.arguments).args
    if call.invalid_arguments is not None:
        args = [ToolArg("", call.invalid_arguments, False)]
    screen.open_block()
    screen.draw(dsml_strict.CallStart(call.name))
    for arg in args:
        screen.draw(dsml_strict.ParameterStart(arg.name, ""))
        screen.draw(dsml_strict.Value(arg.value))
        screen.draw(dsml_strict.ParameterEnd(arg.name, arg.value, arg.is_string))
    screen.draw(dsml_strict.CallEnd())
    if call.invalid_arguments is not None:
        screen.notice("invalid tool call: its arguments are not a JSON object")
