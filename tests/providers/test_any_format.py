"""Recovery on each wire, for each shipped format and for one from a user's own spec."""

import json
import sys
from collections import defaultdict

import pytest
from typer.testing import CliRunner

from streamspec import Assembler, LiveArguments, ReplyEvent, assemble, formats, next_messages, parse
from streamspec.cli import app
from tests.providers.bodies import ROOT, WIRES, calls_of
from tests.providers.scripts import Native, Thought, told

CATALOG = json.loads((ROOT / "generated/streamspec_machines/_catalog.json").read_bytes())
SAMPLES = {
    spec["format"]["name"]: spec["format"]["sample"]
    for spec in CATALOG["specs"]
    if spec.get("format")
}
OWN = """
streamspec: 2
format: wired
family: streamspec:hermes
markers: {call_close: '</act>'}
patterns: {call_open: '<act>'}
"""


def check_recovery(format, text):
    expected = parse(text, format)
    calls = [(call.name, call.arguments) for call in expected.calls]
    assert calls
    twins = [Native(name, json.dumps(values), f"c{at}") for at, (name, values) in enumerate(calls)]
    for wire in WIRES:
        for is_live in (False, True):
            assembler = Assembler(wire, recover=format, stream_arguments=is_live)
            shown = defaultdict(LiveArguments)
            for event in assembler.events(told(wire, text)):
                if isinstance(event, ReplyEvent.Arguments):
                    shown[event.part].push(event.json)
            reply = assembler.finish()
            assert (reply.text(), reply.reasoning()) == (expected.text, expected.thinking)
            assert (calls_of(reply), reply.finish_reason, reply.error) == (
                calls,
                "tool_calls",
                None,
            )
            assert [live.value for live in shown.values()] == [values for _, values in calls]
            for written, call in zip(expected.calls, reply.tool_calls(), strict=True):
                assert written.id in (None, call.id)
        assert calls_of(assemble(wire, told(wire, text, *twins), recover=format)) == calls


@pytest.mark.parametrize("name", formats())
def test_a_formats_calls_are_shown_and_delivered_once(name):
    check_recovery(name, SAMPLES[name])


@pytest.mark.parametrize("name", formats())
def test_a_cut_call_does_not_run_and_the_model_is_told(name):
    assembler, text = Assembler("openai_chat", recover=name, stream_arguments=True), ""
    for letter in SAMPLES[name]:
        text += letter
        events = assembler.push(told("openai_chat", letter)[0])
        if any(isinstance(event, ReplyEvent.Arguments) for event in events):
            break
    for wire in WIRES:
        reply = assemble(wire, told(wire, text, end="limit"), recover=name)
        assert calls_of(reply) == []
        assert reply.error in json.dumps(next_messages(reply, {}), ensure_ascii=False)


@pytest.mark.parametrize("name", formats())
def test_a_reply_without_markup_is_left_alone(name):
    for wire in WIRES:
        events = told(wire, Thought("[1] says so."), "Here.", Native("f", '{"a": 1}'))
        reply = assemble(wire, events, recover=name)
        assert (reply.reasoning(), reply.text()) == ("[1] says so.", "Here.")
        assert (calls_of(reply), reply.error) == ([("f", {"a": 1})], None)


def test_an_id_that_follows_the_arguments_is_kept():
    text = '[TOOL_CALLS][{"name": "f", "arguments": {"a": 1}, "id": "a1B2c3D4e"}]'
    assert parse(text, "mistral-json").calls[0].id == "a1B2c3D4e"
    check_recovery("mistral-json", text)


def test_a_users_own_class_is_recovered_like_a_name(tmp_path, monkeypatch):
    (tmp_path / "wired.yaml").write_text(OWN, "utf-8")
    generated = CliRunner().invoke(app, ["generate", str(tmp_path), "--out", str(tmp_path)])
    assert generated.exit_code == 0, generated.output
    monkeypatch.syspath_prepend(tmp_path)
    from wired import Wired

    del sys.modules["wired"]
    check_recovery(Wired, 'On it.<act>{"name": "look", "arguments": {"at": "sky"}}</act>')
    with pytest.raises(TypeError, match="recover="):
        Assembler("openai_chat", recover_dsml=Wired)
