"""What release 0.1.0 wrote or read must open whole. The files here are never updated."""

import json
from pathlib import Path
from types import SimpleNamespace

from streamspec import ReplyEvent, StreamAccumulator, WireError, WireStreamEvent
from streamspec.reply import Transcript
from tests.compiler.toy import compiled

HERE = Path(__file__).parent


def lines(name):
    return (HERE / name).read_text("utf-8").splitlines()


def test_a_spec_in_language_1(tmp_path):
    module = compiled(HERE / "language_1.yaml", tmp_path)
    host = SimpleNamespace(is_call=bool, name_of=lambda body: "f", arguments_of=json.loads)
    scanner = module.Hermes(host)
    outputs = scanner.push('Hi<tool_call>{"a": "</tool_call>"}</tool_call><tool_call>{')
    assert outputs == [module.Text("Hi"), module.Call("f", {"a": "</tool_call>"})]
    assert scanner.finish() == [module.Lost("{")]


def test_wire_events():
    stored = lines("wire_events.jsonl")
    *events, failure = map(WireStreamEvent.from_json, stored)
    assert [event.to_json() for event in (*events, failure)] == stored
    assert failure.error == WireError("rate_limit", "Slow down.", "openai", True)
    accumulator = StreamAccumulator()
    for event in events:
        accumulator.push(event)
    assistant, *results = accumulator.finish().messages
    assert assistant.tool_calls[0].arguments == {"port": "Brést"}
    assert [result.content for result in results] == ["06:12", "low"]


def test_a_transcript():
    stored = list(map(json.loads, lines("transcript.jsonl")))
    transcript = Transcript.parse(stored)
    assert json.loads(json.dumps([item.to_dict() for item in transcript.items])) == stored
    blocks = {e.part: e.content for e in transcript.events() if isinstance(e, ReplyEvent.End)}
    assert (len(blocks), blocks[0].cited(blocks[0].citations[0])) == (6, "Hé")
    assert (blocks[3].arguments, blocks[3].invalid_arguments) == ({"a": 1}, '{"a":1,"b":')
