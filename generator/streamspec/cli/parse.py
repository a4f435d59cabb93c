"""The `parse` command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from streamspec.cli.console import (
    BeginInThinkFlag,
    InputFile,
    JsonFlag,
    ThinkingCallsFlag,
    fail,
    read_text,
    show_section,
)


def parse(
    file: InputFile = None,
    as_json: JsonFlag = False,
    begin_in_think: BeginInThinkFlag = False,
    thinking_tool_calls: ThinkingCallsFlag = False,
    tools: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A JSON list of tool definitions."),
    ] = None,
) -> None:
    """Split a model's output into text, thinking and tool calls."""
    from streamspec.text.parser import Parser

    try:
        parser = Parser(
            begin_in_think=begin_in_think,
            thinking_tool_calls=thinking_tool_calls,
            tools=json.loads(tools.read_bytes()) if tools else None,
        )
    except (ValueError, TypeError, RecursionError) as error:
        raise typer.BadParameter(str(error), param_hint="--tools") from None
    for chunk in read_text(file):
        parser.push(chunk)
    parser.finish()
    result = parser.result()
    if as_json:
        typer.echo(json.dumps(asdict(result, dict_factory=_without_absent_id), indent=2))
    else:
        show_section("Thinking", result.thinking)
        show_section("Text", result.text)
        for call in result.calls:
            show_section(f"Call {call.name}", _pretty(call.arguments))
        show_section("Repairs", ", ".join(result.repairs))
    if result.error:
        fail(f"{result.error.kind}: {result.error.message}")


def _without_absent_id(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if (name, value) != ("id", None)}


def _pretty(arguments: dict[str, Any]) -> str:
    return json.dumps(arguments, indent=2, ensure_ascii=False)
