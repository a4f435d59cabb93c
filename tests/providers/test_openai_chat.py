import pytest

from streamspec import ReplyEvent, ReportedError, assemble, assistant_messages
from tests.providers.bodies import call_chunk, calls_of, chunk, read, sse


def reply_to(*events):
    return assemble("openai_chat", sse(*events))


@pytest.mark.parametrize(
    ("arguments", "reason", "invalid"),
    [
        ("", "tool_calls", None),
        ("", "length", ""),
        ('{"a": 1}', "length", None),
        ('{"a": "b', "tool_calls", '{"a": "b'),
    ],
)
def test_only_a_cut_call_has_invalid_arguments(arguments, reason, invalid):
    reply = reply_to(call_chunk(0, "c", "f", arguments), chunk(reason))
    assert (reply.tool_calls()[0].invalid_arguments, reply.error) == (invalid, None)


def test_done_with_no_reason_is_a_success_and_invents_none():
    reply = reply_to(call_chunk(0, "c", "f"), "[DONE]", chunk(content="never read"))
    assert (calls_of(reply), reply.text()) == ([("f", {})], "")
    assert (reply.finish_reason, reply.error) == (None, None)


def test_usage_is_the_last_stated_count_of_each_field():
    first = {"usage": {"prompt_tokens": 5, "completion_tokens": 1}}
    last = {"usage": {"completion_tokens": 3, "prompt_tokens_details": {"cached_tokens": 2}}}
    usage = reply_to(chunk(content="a") | first, chunk("stop"), last, {"usage": None}).usage
    assert (usage.input_tokens, usage.output_tokens, usage.cached_input_tokens) == (5, 3, 2)


def test_other_choices_reach_only_the_raw_document():
    other = {"choices": [{"index": 1, "delta": {"content": "b"}, "finish_reason": "length"}]}
    reply = reply_to(chunk(content="a"), other, chunk("stop"))
    assert (reply.text(), reply.finish_reason) == ("a", "stop")
    assert [choice["message"]["content"] for choice in reply.raw["choices"]] == ["a", "b"]


def test_a_refusal_is_kept_but_is_not_text():
    reply = reply_to(chunk(refusal="I can"), chunk(refusal="not."), chunk("stop"))
    assert reply.text() == ""
    assert assistant_messages(reply) == [
        {"role": "assistant", "content": "", "refusal": "I cannot."}
    ]


def test_unknown_fields_and_events_pass_through():
    stream = sse(chunk(audio={"id": "a"}) | {"citations": ["u"]}, "ping", [1], chunk("stop"))
    events, _ = read("openai_chat", stream)
    unknown = [{"citations": ["u"]}, {"audio": {"id": "a"}}, "ping", [1]]
    assert events == [ReplyEvent.Unknown(value) for value in unknown]


@pytest.mark.parametrize(
    "failure",
    [
        chunk("error") | {"error": {"message": "gone"}},
        {"choices": [{"delta": {}, "error": {"message": "gone"}}]},
        {"error": "gone"},
        {"object": "error", "message": "gone"},
    ],
)
def test_an_error_fails_the_reply_even_after_a_finish_reason(failure):
    with pytest.raises(ReportedError, match=r"^gone$") as raised:
        reply_to(chunk("stop", content="Hi"), failure, "[DONE]")
    assert raised.value.partial.text() == "Hi"


def test_the_finish_reason_error_is_a_failure():
    with pytest.raises(ReportedError, match="finish reason"):
        reply_to(chunk("error", content="Hi"), "[DONE]")


def test_the_older_function_call_is_a_call():
    pieces = [chunk(function_call={"name": "f"}), chunk(function_call={"arguments": '{"a":1}'})]
    reply = reply_to(*pieces, chunk("function_call"))
    assert (calls_of(reply), reply.finish_reason) == ([("f", {"a": 1})], "tool_calls")


def test_a_token_sent_as_a_number_is_text():
    assert reply_to(chunk(content="No. "), chunk(content=0), chunk("stop")).text() == "No. 0"


def test_logprobs_of_minus_infinity_do_not_fail_the_reply():
    scored = chunk(content="a")
    scored["choices"][0]["logprobs"] = {"content": [{"logprob": float("-inf")}]}
    assert reply_to(scored, chunk("stop")).text() == "a"


def test_pairs_split_in_parallel_calls_are_joined_in_the_reply_and_the_document():
    reply = reply_to(
        call_chunk(0, "a", "f", '{"x":"\ud83c'),
        call_chunk(1, "b", "g", '{"x":"\ud83d'),
        call_chunk(0, arguments=""),
        call_chunk(0, arguments='\udf31"}'),
        call_chunk(1, arguments='\ude00"}'),
        chunk("tool_calls"),
    )
    assert calls_of(reply) == [("f", {"x": "🌱"}), ("g", {"x": "😀"})]
    first = reply.raw["choices"][0]["message"]["tool_calls"][0]
    assert first["function"]["arguments"] == '{"x":"🌱"}'


def test_half_a_pair_alone_becomes_the_replacement_character():
    pieces = [chunk(content=text) for text in ("a\ud83c", "b", "\udf31c")]
    assert reply_to(*pieces, chunk("stop")).text() == "a\ufffdb\ufffdc"


def detail(**fields):
    return chunk(reasoning_details=[{"type": "reasoning.text", "index": 0} | fields])


SEALED = {"type": "reasoning.encrypted", "index": 1, "data": "e"}
SIGNED = [
    chunk(role="assistant", reasoning="Hm."),
    detail(text="H"),
    detail(text="m."),
    chunk(content="Looking."),
    detail(signature="sig"),
    chunk(reasoning_details=[SEALED]),
    call_chunk(0, "c", "f", '{"a": ', extra_content={"google": {"thought_signature": "s"}}),
    call_chunk(0, arguments="1}"),
]
MESSAGE = {
    "role": "assistant",
    "content": "Looking.",
    "reasoning": "Hm.",
    "reasoning_details": [
        {"type": "reasoning.text", "index": 0, "text": "Hm.", "signature": "sig"},
        SEALED,
    ],
    "tool_calls": [
        {
            "id": "c",
            "type": "function",
            "function": {"name": "f", "arguments": '{"a": 1}'},
            "extra_content": {"google": {"thought_signature": "s"}},
        }
    ],
}


@pytest.mark.parametrize("reason", ["tool_calls", "length"])
def test_the_next_request_gets_the_signatures_back(reason):
    assert assistant_messages(reply_to(*SIGNED, chunk(reason))) == [MESSAGE]


def test_the_raw_document_is_a_chat_completion():
    reply = reply_to(*SIGNED, chunk("tool_calls"), {"choices": [], "usage": {"total_tokens": 4}})
    assert reply.raw == {
        "id": "r1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [{"index": 0, "message": MESSAGE, "finish_reason": "tool_calls"}],
        "usage": {"total_tokens": 4},
    }


def test_the_raw_document_tells_calls_with_one_index_apart():
    reply = reply_to(call_chunk(0, "a", "f", "{}"), call_chunk(0, "b", "g", "{}"), "[DONE]")
    assert [call["id"] for call in reply.raw["choices"][0]["message"]["tool_calls"]] == ["a", "b"]


def test_content_parts_stay_parts_in_the_raw_document():
    thinking = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}]
    pieces = [chunk(content=content) for content in ("", thinking, "A", "B")]
    content = reply_to(*pieces, "[DONE]").raw["choices"][0]["message"]["content"]
    assert content == [*thinking, {"type": "text", "text": "AB"}]


def test_usage_may_be_stated_in_the_choice():
    choice = {"delta": {}, "finish_reason": "stop", "usage": {"prompt_tokens": 3}}
    assert reply_to({"choices": [choice]}).usage.input_tokens == 3


def test_a_message_with_no_delta_beside_it_is_passed_on():
    whole = {"message": {"content": "Hi"}}
    events, _ = read("openai_chat", sse(chunk(), {"choices": [whole]}, chunk("stop")))
    assert events == [ReplyEvent.Unknown(whole)]
