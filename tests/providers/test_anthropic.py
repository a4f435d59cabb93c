import pytest

from streamspec import ProviderError, ReplyEvent, Truncated, assemble, assistant_messages
from streamspec.reply import Location, Range
from tests.providers.bodies import (
    calls_of,
    delta,
    message,
    read,
    sse,
    start,
    stop,
    text_block,
    thinking_block,
    tool_block,
)


def reply_to(*events, reason="end_turn"):
    return assemble("anthropic", sse(*message(*events, reason=reason)))


@pytest.mark.parametrize(("reason", "invalid"), [("tool_use", None), ("max_tokens", "")])
def test_the_stop_reason_decides_a_call_with_no_argument_text(reason, invalid):
    reply = reply_to(*tool_block(0, "f", ""), reason=reason)
    assert (reply.tool_calls()[0].invalid_arguments, reply.error) == (invalid, None)


def test_arguments_may_come_with_the_start():
    reply = reply_to(start(0, "tool_use", id="t", name="f", input={"a": 1}), stop(0))
    assert (calls_of(reply), reply.finish_reason) == ([("f", {"a": 1})], "tool_calls")


def test_a_message_may_come_whole_in_its_first_event():
    content = [{"type": "text", "text": "Hi"}, {"type": "tool_use", "id": "t", "name": "f"}]
    first = {"type": "message_start", "message": {"content": content, "stop_reason": "tool_use"}}
    reply = assemble("anthropic", sse(first, {"type": "message_stop"}))
    assert (reply.text(), calls_of(reply), reply.error) == ("Hi", [("f", {})], None)
    assert reply.raw["content"] == content


def test_every_block_goes_back_and_into_the_raw_document_as_the_provider_would_send_it():
    reply = reply_to(
        *thinking_block(0, "Hm.", "sig"),
        *thinking_block(1, "", "sig2"),
        start(2, "redacted_thinking", data="e"),
        stop(2),
        *tool_block(3, "web_search", '{"q":', '"x"}', type="server_tool_use"),
        *text_block(4, "Found ", "it."),
        *tool_block(5, "f", '{"a":1}'),
        reason="tool_use",
    )
    content = [
        {"type": "thinking", "thinking": "Hm.", "signature": "sig"},
        {"type": "thinking", "thinking": "", "signature": "sig2"},
        {"type": "redacted_thinking", "data": "e"},
        {"type": "server_tool_use", "id": "t3", "name": "web_search", "input": {"q": "x"}},
        {"type": "text", "text": "Found it."},
        {"type": "tool_use", "id": "t5", "name": "f", "input": {"a": 1}},
    ]
    assert calls_of(reply) == [("f", {"a": 1})]
    assert assistant_messages(reply) == [{"role": "assistant", "content": content}]
    assert reply.raw == {
        "id": "r1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": content,
        "stop_reason": "tool_use",
        "usage": {"input_tokens": 7, "output_tokens": 9},
    }


def test_blank_text_and_unsigned_thinking_do_not_go_back():
    cut = thinking_block(1, "Hm", "")[:2]
    reply = reply_to(*text_block(0, "\n"), *cut, reason="max_tokens")
    assert (reply.reasoning(), assistant_messages(reply)) == ("Hm", [])


def test_a_citation_is_portable_and_stays_in_the_native():
    place = {"type": "page_location", "start_page_number": 2, "end_page_number": 3}
    citation = place | {"document_index": 0, "document_title": "Almanac", "cited_text": "Tides"}
    begin, *rest = text_block(0, "At six.")
    [block] = reply_to(begin, delta(0, "citations_delta", citation=citation), *rest).choice
    [source] = block.citations[0].sources
    assert source.location == Location.Document(0, None, Range("pages", 2, 3))
    assert (source.title, source.cited_text) == ("Almanac", "Tides")
    assert block.native["citations"] == [citation]


def test_unknown_events_and_deltas_pass_through():
    strange = [{"type": "news"}, delta(0, "colour_delta", colour="red")]
    events, _ = read("anthropic", sse(*message(start(0, "text"), *strange, {"type": "ping"})))
    assert [event.value for event in events if isinstance(event, ReplyEvent.Unknown)] == strange


def test_done_does_not_end_a_cut_message():
    with pytest.raises(Truncated):
        assemble("anthropic", sse(*message(*text_block(0, "a"))[:-2], "[DONE]"))


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([delta(0, "input_json_delta", partial_json="{}")], "not an open tool call"),
        ([*text_block(0, "a"), message()[0]], "second message"),
    ],
)
def test_a_stream_that_would_lose_or_splice_content_fails(events, cause):
    with pytest.raises(ProviderError, match=cause):
        reply_to(*events)
