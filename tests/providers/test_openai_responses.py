import pytest

from streamspec import ReplyEvent, Truncated, assemble, assistant_messages
from tests.providers.bodies import calls_of, closing, event, function_call, read, said, sse

THOUGHT = {"type": "reasoning", "id": "rs", "summary": [{"type": "summary_text", "text": "Hm"}]}
AT_LIMIT = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}


def reply_to(*events):
    return assemble("openai_responses", sse(*events))


def done(index, item):
    return event("output_item.done", index, item=item)


def test_what_the_deltas_left_out_is_streamed_when_the_item_is_done():
    stream = sse(event("output_text.delta", 0, delta="Hel"), done(0, said("Hello")), closing())
    events, _ = read("openai_responses", stream)
    assert [each.text for each in events if isinstance(each, ReplyEvent.Text)] == ["Hel", "lo"]


def test_the_done_item_overrules_the_deltas():
    reply = reply_to(event("output_text.delta", 0, delta="Helo"), closing(said("Hello")))
    assert reply.text() == "Hello"


def test_an_item_stated_only_at_the_end_takes_its_place_in_the_order():
    reply = reply_to(done(1, said("Hi")), closing(THOUGHT, said("Hi")))
    assert assistant_messages(reply) == [THOUGHT, said("Hi")]


@pytest.mark.parametrize("listed_id", ["m1", "rotated"])
def test_a_closing_list_that_leaves_an_item_out_doubles_nothing(listed_id):
    reply = reply_to(done(0, THOUGHT), done(1, said("Hi")), closing(said("Hi", listed_id)))
    assert (reply.reasoning(), reply.text()) == ("Hm", "Hi")


def test_encrypted_reasoning_stated_only_at_the_end_goes_back():
    sealed, call = THOUGHT | {"encrypted_content": "e"}, function_call("f", '{"a": 1}')
    reply = reply_to(done(0, THOUGHT), done(1, call), closing(sealed, call))
    assert assistant_messages(reply) == [sealed, call]


@pytest.mark.parametrize("index", [0, None])
def test_calls_with_one_index_or_none_are_told_apart(index):
    calls = [function_call("f", "{}", "a"), function_call("g", "{}", "b")]
    reply = reply_to(*(done(index, call) for call in calls), closing(*calls))
    assert calls_of(reply) == [("f", {}), ("g", {})]


@pytest.mark.parametrize(("end", "invalid"), [({}, None), (AT_LIMIT, "")])
def test_the_end_decides_a_call_with_no_argument_text(end, invalid):
    call = function_call("f", "")
    reply = reply_to(done(0, call), closing(call, **end))
    assert (reply.tool_calls()[0].invalid_arguments, reply.error) == (invalid, None)


def test_the_token_limit_is_a_reason_and_not_an_error():
    reply = reply_to(event("output_text.delta", 0, delta="Hi"), closing(**AT_LIMIT))
    assert (reply.finish_reason, reply.provider_finish_reason) == ("length", "incomplete")
    assert assistant_messages(reply) == [{"type": "message", "role": "assistant", "content": "Hi"}]


def test_arguments_wait_for_the_calls_name():
    arguments = event("function_call_arguments.delta", 0, delta='{"a":1}')
    assert calls_of(reply_to(arguments, closing(function_call("f", "")))) == [("f", {"a": 1})]
    assert "never named" in reply_to(arguments, closing()).error


def test_a_refusal_and_a_servers_tool_go_back_but_are_neither_text_nor_calls():
    refusal = said("") | {"content": [{"type": "refusal", "refusal": "No."}]}
    search = {"type": "web_search_call", "id": "ws", "status": "completed"}
    reply = reply_to(closing(search, refusal))
    assert (reply.text(), reply.tool_calls()) == ("", [])
    assert assistant_messages(reply) == [search, refusal]


def test_an_annotation_cites_its_own_part():
    annotation = {"type": "url_citation", "url": "u", "start_index": 0, "end_index": 3}
    parts = said("Café. ")["content"] + said("Tea too.", annotations=[annotation])["content"]
    [block] = reply_to(closing(said("") | {"content": parts})).choice
    assert block.cited(block.citations[0]) == "Tea"


def test_the_raw_document_has_the_items_that_the_closing_event_left_out():
    assert reply_to(done(0, said("Hi")), closing()).raw == closing(said("Hi"))["response"]


def test_a_cut_stream_has_the_document_so_far():
    added = event("output_item.added", 0, item=said(""))
    with pytest.raises(Truncated) as raised:
        reply_to(added, event("output_text.delta", 0, delta="Hi"), "[DONE]")
    assert raised.value.partial.raw["output"] == [said("Hi")]


def test_unknown_events_and_fields_pass_through():
    search = event("web_search_call.searching", 0)
    events, _ = read("openai_responses", sse(search, closing() | {"billing": 1}))
    assert events == [ReplyEvent.Unknown(search), ReplyEvent.Unknown({"billing": 1})]
