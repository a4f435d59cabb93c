import pytest

from streamspec import Assembler, StreamEvent, WireError, WireStreamEvent, check_call
from streamspec.turn import TokenUsage, ToolCall
from streamspec.wire import Usage
from tests.providers import bodies
from tests.providers.bodies import call_chunk, chunk, message, sse, tool_block


def to_wire(wire, *events, **options):
    return list(Assembler(wire, **options).wire_events(sse(*events), model="m"))


def to_turn(wire, *events, **options):
    return list(Assembler(wire, **options).turn_events(sse(*events)))


WHOLE = message(
    *bodies.thinking_block(0, "Hm.", "sig"),
    *bodies.text_block(1, "Hi"),
    *tool_block(2, "f", '{"a": ', "1}"),
    reason="tool_use",
)


def test_a_reply_as_wire_events():
    assert to_wire("anthropic", *WHOLE) == [
        WireStreamEvent.message_start("m", "anthropic"),
        WireStreamEvent.TextDelta("Hi"),
        WireStreamEvent.ToolCallStart("t2", "f"),
        WireStreamEvent.ToolCallEnd("t2", "f", '{"a": 1}'),
        WireStreamEvent.Usage(Usage(7, 9)),
        WireStreamEvent.MessageStop("tool_calls"),
    ]


def test_a_reply_as_turn_events():
    assert to_turn("anthropic", *WHOLE) == [
        StreamEvent.Reasoning("Hm."),
        StreamEvent.ThinkingBlock("Hm.", "sig"),
        StreamEvent.Delta("Hi"),
        StreamEvent.ToolCallStart("t2", "f"),
        StreamEvent.ToolCallDone(ToolCall("t2", "f", '{"a": 1}')),
        StreamEvent.Usage(TokenUsage(7, 9)),
        StreamEvent.Done(truncated=False),
    ]


@pytest.mark.parametrize("cut", ['{"a":"b', ""])
def test_a_cut_call_is_sent_with_its_raw_text(cut):
    events = call_chunk(0, "c", "f", cut), chunk("length")
    assert to_wire("openai_chat", *events)[-2].arguments == cut
    assert to_turn("openai_chat", *events)[-2:] == [
        StreamEvent.ToolCallDone(ToolCall("c", "f", cut)),
        StreamEvent.Done(truncated=True),
    ]


@pytest.mark.parametrize("stream_arguments", [False, True])
@pytest.mark.parametrize("reason", ["length", "content_filter"])
def test_a_call_cut_before_its_arguments_is_not_sent_as_one_that_has_none(reason, stream_arguments):
    events = call_chunk(0, "c", "f"), chunk(reason)
    options = {"stream_arguments": stream_arguments}
    assert WireStreamEvent.ToolCallEnd("c", "f", "") in to_wire("openai_chat", *events, **options)
    call = ToolCall("c", "f", "")
    assert StreamEvent.ToolCallDone(call) in to_turn("openai_chat", *events, **options)
    assert "JSON" in check_call(call, [{"name": "f", "input_schema": {"type": "object"}}])


def test_nor_is_a_recovered_call_that_was_shown_and_then_lost():
    events = chunk(content='<｜DSML｜invoke name="f">'), chunk("stop")
    sent = to_turn("openai_chat", *events, recover="dsml", stream_arguments=True)
    ends = [event for event in sent if isinstance(event, StreamEvent.ToolCallDone)]
    assert [end.call.arguments for end in ends] == [""]


def test_calls_keep_their_order_when_an_earlier_one_ends_later():
    events = to_wire("anthropic", *message(*tool_block(0, "f"), *tool_block(1, "g", "{}")))
    ends = [event for event in events if isinstance(event, WireStreamEvent.ToolCallEnd)]
    assert [(end.name, end.arguments) for end in ends] == [("f", "{}"), ("g", "{}")]


def test_a_cut_stream_ends_with_an_error_event():
    *_, text, last = to_wire("openai_chat", chunk(content="Hi"))
    assert (text, last.error.kind) == (WireStreamEvent.TextDelta("Hi"), "stream")
    assert isinstance(to_turn("openai_chat", chunk(content="Hi"))[-1], StreamEvent.Error)


def test_a_reported_error_keeps_its_kind_and_message():
    failure = {"type": "error", "error": {"type": "rate_limit_error", "message": "slow down"}}
    expected = WireError("rate_limit", "slow down", "anthropic", retryable=True)
    assert to_wire("anthropic", failure)[-1].error == expected
    assert to_turn("anthropic", failure) == [StreamEvent.Error("slow down")]


def test_a_lost_call_is_never_silent():
    lost = chunk("stop", content=bodies.markup()[:-50])
    assert to_wire("openai_chat", lost, recover_dsml=True)[-1].error.kind == "stream"
    assert isinstance(to_turn("openai_chat", lost, recover_dsml=True)[-1], StreamEvent.Error)
    beside_text = to_turn("openai_chat", chunk(content="Hi"), lost, recover_dsml=True)
    assert [type(event) for event in beside_text[-2:]] == [StreamEvent.Warning, StreamEvent.Done]


def test_each_thinking_block_is_given_whole_at_its_stop():
    events = message(
        bodies.start(0, "thinking", thinking="", signature=""),
        bodies.delta(0, "thinking_delta", thinking="Let me "),
        bodies.delta(0, "signature_delta", signature="si"),
        *bodies.thinking_block(1, "", "only signed"),
        bodies.delta(0, "thinking_delta", thinking="see."),
        bodies.delta(0, "signature_delta", signature="g"),
        bodies.stop(0),
        *bodies.text_block(2, "Hi"),
    )
    assert to_turn("anthropic", *events)[:5] == [
        StreamEvent.Reasoning("Let me "),
        StreamEvent.ThinkingBlock("", "only signed"),
        StreamEvent.Reasoning("see."),
        StreamEvent.ThinkingBlock("Let me see.", "sig"),
        StreamEvent.Delta("Hi"),
    ]


def test_thinking_that_is_cut_off_gives_no_block():
    unstopped = bodies.thinking_block(0, "Hm.", "sig")[:-1]
    events = to_turn("anthropic", *message(*unstopped, reason="max_tokens"))
    assert [type(event) for event in events] == [
        StreamEvent.Reasoning,
        StreamEvent.Usage,
        StreamEvent.Done,
    ]
