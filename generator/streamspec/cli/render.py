"""The command that shows a model's output as it arrives."""

from enum import StrEnum
from typing import Annotated

import typer

from streamspec.cli.console import InputFile, read_text


class Format(StrEnum):
    strict = "dsml-strict"
    tolerant = "dsml"


def render(
    file: InputFile = None,
    format: Annotated[
        Format, typer.Option(help="`dsml` also reads V3.2, V4.1 and damaged markup.")
    ] = Format.strict,
    begin_in_think: Annotated[
        bool, typer.Option("--begin-in-think", help="The prompt ended in <think>.")
    ] = False,
    thinking_tool_calls: Annotated[
        bool, typer.Option("--thinking-tool-calls", help="Calls inside thinking count.")
    ] = False,
    thinking: Annotated[bool, typer.Option(help="Show the thinking.")] = True,
    calls: Annotated[bool, typer.Option(help="Show a banner for each call.")] = True,
) -> None:
    """Show a model's output as it arrives, with its tool calls as banners."""
    from streamspec.render.renderer import StreamRenderer
    from streamspec.render.terminal import TerminalSink

    with TerminalSink() as sink:
        renderer = StreamRenderer(
            sink,
            format.value,
            begin_in_think=begin_in_think,
            thinking_tool_calls=thinking_tool_calls,
            show_thinking=thinking,
            show_tool_calls=calls,
        )
        for text in read_text(file):
            renderer.push(text)
        renderer.finish()
    if renderer.finished().error:
        raise typer.Exit(1)
