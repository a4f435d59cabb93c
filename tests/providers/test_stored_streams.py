"""One small stream for each kind of reported fault, and recordings of real providers."""

import pytest

from streamspec import (
    Assembler,
    ProviderError,
    StreamAccumulator,
    Truncated,
    TurnRunner,
    WireStreamEvent,
    assemble,
)
from tests.providers.bodies import CASES, WIRES, calls_of, frames_of, read, recordings


def outcome(case, pieces):
    try:
        reply = assemble(case["wire"], pieces, **case["options"])
    except ProviderError as error:
        return {"error": "truncated" if isinstance(error, Truncated) else "provider"}
    return {
        "text": reply.text().strip(),
        "reasoning": reply.reasoning().strip(),
        "calls": [{"name": name, "arguments": arguments} for name, arguments in calls_of(reply)],
        "error": None,
        "reply.error": bool(reply.error),
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_reported_fault_is_read_rightly_whole_and_byte_by_byte(case):
    body = case["sse"].encode()
    for pieces in (body, [bytes([byte]) for byte in body]):
        got = outcome(case, pieces)
        expect = {"reply.error": False} | case["expect"]
        assert {key: got.get(key, False) for key in expect} == expect


@pytest.mark.parametrize("wire", WIRES)
def test_recordings_give_the_expected_reply(wire):
    for case in recordings(wire):
        reply, expect = assemble(wire, case["sse"]), case["expect"]
        assert (reply.text(), reply.reasoning()) == (expect["text"], expect["reasoning"])
        assert calls_of(reply) == [(call["name"], call["arguments"]) for call in expect["calls"]]
        assert (reply.provider_finish_reason, reply.error) == (expect["finish_reason"], None)
        for name, count in (expect["usage"] or {}).items():
            assert getattr(reply.usage, name) == count


@pytest.mark.parametrize("wire", WIRES)
def test_recordings_reach_a_proxys_client_with_the_same_text_and_calls(wire):
    for case in recordings(wire):
        assembler, accumulator = Assembler(wire), StreamAccumulator()
        for event in assembler.wire_events(case["sse"], model="m"):
            accumulator.push(WireStreamEvent.from_json(event.to_json()))
        reply, response = assembler.finish(), accumulator.finish()
        calls = response.messages[0].tool_calls
        assert response.text() == reply.text() or "refusal" in case["id"], case["id"]
        assert [(call.name, call.arguments) for call in calls] == calls_of(reply), case["id"]
        assert [call.id for call in calls] == [call.id for call in reply.tool_calls()]


@pytest.mark.parametrize("wire", ["openai_chat", "anthropic"])
def test_recordings_are_read_as_their_dicts_would_be(wire):
    for case in recordings(wire):
        assert read(wire, case["sse"]) == read(wire, frames_of(case["sse"])), case["id"]


@pytest.mark.parametrize("wire", WIRES)
def test_recovery_changes_nothing_in_a_recording_without_markup(wire):
    for case in recordings(wire):
        if "<think>" not in case["expect"]["text"]:
            reply = assemble(wire, case["sse"], recover_dsml=True)
            assert reply.text() == case["expect"]["text"], case["id"]
            assert reply.reasoning() == case["expect"]["reasoning"], case["id"]
            assert (len(reply.tool_calls()), reply.error) == (len(case["expect"]["calls"]), None)


def test_recorded_signatures_reach_the_turns_message():
    for case in recordings("anthropic"):
        message = TurnRunner.run(Assembler("anthropic").turn_events(case["sse"])).message
        if message is not None:
            blocks = getattr(message, "thinking_blocks", ())
            assert [block.signature for block in blocks] == case["expect"]["signatures"]
