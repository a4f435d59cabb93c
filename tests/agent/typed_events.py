"""Checked by mypy, and never run: each source of events gives a union that `match` can exhaust."""

from typing import assert_never, assert_type

from streamspec import Assembler, Parser, ReplyEvent, StreamEvent, TurnRunner, WireStreamEvent
from streamspec.reply import AnyContent, Content
from streamspec.text.events import ParseEvent
from streamspec.turn import AnyStreamEvent, AnyTurnEvent
from streamspec.wire import AnyWireEvent


def reply_events(assembler: Assembler) -> None:
    for event in (*assembler.push(b""), *assembler.events(b"")):
        match event:
            case ReplyEvent.Text(_, text) | ReplyEvent.Reasoning(_, text):
                assert_type(text, str)
            case ReplyEvent.End(_, content):
                assert_type(content, AnyContent)
            case ReplyEvent.Start() | ReplyEvent.Arguments() | ReplyEvent.Unknown():
                pass
            case _:
                assert_never(event)


def blocks(assembler: Assembler) -> None:
    for block in assembler.finish().choice:
        match block:
            case Content.Text() | Content.Reasoning() | Content.Image() | Content.Opaque():
                pass
            case Content.ToolCall():
                assert_type(block.name, str)
            case _:
                assert_never(block)


def other_families(assembler: Assembler) -> None:
    assert_type(Parser().push("")[0], ParseEvent)
    assert_type(next(iter(assembler.wire_events(b"", model="m"))), AnyWireEvent)
    assert_type(WireStreamEvent.from_json(""), AnyWireEvent)
    assert_type(next(iter(assembler.turn_events(b""))), AnyStreamEvent)
    assert_type(TurnRunner().push(StreamEvent.Delta(""))[0], AnyTurnEvent)
