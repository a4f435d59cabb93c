"""The `render` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from streamspec.cli.assemble import Wire
from streamspec.cli.console import (
    BeginInThinkFlag,
    InputFile,
    ThinkingCallsFlag,
    ToolsFile,
    fail,
    read_bytes,
    read_text,
    read_tools,
)
from streamspec.cli.formats import HELP, STRICT, format_named

if TYPE_CHECKING:
    from streamspec.providers import Assembler


def render(
    file: InputFile = None,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help=HELP, show_default=STRICT)
    ] = None,
    wire: Annotated[
        Wire | None, typer.Option(help="Read this API's SSE body, not model text.")
    ] = None,
    begin_in_think: BeginInThinkFlag = False,
    thinking_tool_calls: ThinkingCallsFlag = False,
    thinking: Annotated[bool, typer.Option(help="Show the thinking.")] = True,
    calls: Annotated[bool, typer.Option(help="Show a banner for each call.")] = True,
    tools: ToolsFile = None,
) -> None:
    """Show a model's output as it arrives, with its tool calls as banners."""
    if wire and thinking_tool_calls:
        raise typer.BadParameter("it is for model text only", param_hint="--thinking-tool-calls")
    if wire:
        from streamspec.providers import Assembler

        assembler = Assembler(
            wire.value,
            recover="dsml" if format is None else format_named(format),
            tools=read_tools(tools),
            begin_in_think=begin_in_think,
        )
        _render_reply(assembler, file, thinking=thinking, calls=calls)
        return

    from streamspec.render.renderer import StreamRenderer
    from streamspec.render.terminal import TerminalSink

    with TerminalSink() as sink:
        renderer = StreamRenderer(
            sink,
            STRICT if format is None else format_named(format),
            tools=read_tools(tools),
            begin_in_think=begin_in_think,
            thinking_tool_calls=thinking_tool_calls,
            show_thinking=thinking,
            show_tool_calls=calls,
        )
        for text in read_text(file):
            renderer.push(text)
        renderer.finish()
    if error := renderer.finished().error:
        hint = "" if format else "\nThat was the strict format; --format dsml reads more spellings."
        fail(f"error: {error}{hint}")


def _render_reply(
    assembler: "Assembler", file: Path | None, *, thinking: bool, calls: bool
) -> None:
    from streamspec.render.replies import show_reply
    from streamspec.render.terminal import TerminalSink
    from streamspec.reply import ProviderError

    try:
        with TerminalSink() as sink:
            show_reply(assembler.events(read_bytes(file)), sink, thinking=thinking, calls=calls)
        error = assembler.finish().error
    except ProviderError:
        error = assembler.partial().error
    if error:
        fail(f"error: {error}")
