import json

import pytest

from streamspec import ProviderError, ReplyEvent, ReportedError, assemble, assistant_messages
from tests.providers.bodies import calls_of, candidate, read, sse


def reply_to(*events):
    return assemble("gemini", sse(*events))


def test_signed_parts_go_back_whole_and_the_rest_is_joined():
    call = {"functionCall": {"name": "f", "args": {"a": 1}}, "thoughtSignature": "c2ln"}
    code = {"executableCode": {"language": "PYTHON", "code": "1"}}
    image = {"inlineData": {"mimeType": "image/png", "data": "cG5n"}}
    last = {"text": "", "thoughtSignature": "c2lnMg=="}
    reply = reply_to(
        candidate({"text": "H", "thought": True}, {"text": "m", "thought": True}, {"text": "A"}),
        candidate({"text": "B"}, code, reason="STOP"),
        candidate(image, call, last, {"text": ""}, reason="STOP"),
    )
    parts = [{"text": "Hm", "thought": True}, {"text": "AB"}, code, image, call, last]
    assert (reply.text(), reply.reasoning(), calls_of(reply)) == ("AB", "Hm", [("f", {"a": 1})])
    assert (reply.finish_reason, reply.provider_finish_reason) == ("tool_calls", "STOP")
    assert reply.choice[3].image.data == "cG5n"
    assert assistant_messages(reply) == [{"role": "model", "parts": parts}]
    assert reply.raw == candidate(*parts, reason="STOP")


@pytest.mark.parametrize(
    ("sent", "reason"), [("MAX_TOKENS", "length"), ("SAFETY", "content_filter"), ("OTHER", "OTHER")]
)
def test_finish_reasons_are_made_portable(sent, reason):
    assert reply_to(candidate(reason=sent)).finish_reason == reason


@pytest.mark.parametrize(
    ("failure", "cause", "retryable"),
    [
        (candidate(reason="MALFORMED_FUNCTION_CALL"), "MALFORMED_FUNCTION_CALL", True),
        ({"promptFeedback": {"blockReason": "SAFETY"}}, "prompt was blocked: SAFETY", False),
    ],
)
def test_a_malformed_call_and_a_blocked_prompt_are_errors(failure, cause, retryable):
    with pytest.raises(ReportedError, match=cause) as raised:
        reply_to(failure)
    assert raised.value.retryable == retryable


def test_an_error_appended_as_bare_json_fails_the_reply():
    body = sse(candidate({"text": "a"}, reason="STOP")) + b'{\n "error": {"message": "busy"}\n}'
    with pytest.raises(ReportedError, match="busy"):
        assemble("gemini", body)


def streamed(*pieces, **fields):
    return candidate({"functionCall": {"partialArgs": list(pieces), "willContinue": True} | fields})


def at(path, **value):
    return {"jsonPath": path} | value


STREAMED = [
    streamed(name="f"),
    streamed(at("$.a.b[0]", stringValue='x"', willContinue=True)),
    streamed(at("$.a.b[0]", stringValue="y"), at("$.a.b[1].c", numberValue=2.0)),
    streamed(at("$['d.e']", boolValue=False), at("$.n", nullValue=None)),
]
STREAMED_ARGUMENTS = {"a": {"b": ['x"y', {"c": 2}]}, "d.e": False, "n": None}


def test_streamed_arguments_make_one_call_in_the_events_the_document_and_the_history():
    events, reply = read("gemini", [*STREAMED, candidate({"functionCall": {}}, reason="STOP")])
    text = "".join(event.json for event in events if isinstance(event, ReplyEvent.Arguments))
    assert (calls_of(reply), json.loads(text)) == ([("f", STREAMED_ARGUMENTS)], STREAMED_ARGUMENTS)
    parts = [{"functionCall": {"name": "f", "args": STREAMED_ARGUMENTS}}]
    assert reply.raw == candidate(*parts, reason="STOP")
    assert assistant_messages(reply) == [{"role": "model", "parts": parts}]


def test_streamed_arguments_may_return_to_an_earlier_object():
    pieces = at("$.a.x", numberValue=1), at("$.b", numberValue=2), at("$.a.y", numberValue=3)
    reply = reply_to(streamed(*pieces, name="f", willContinue=False), candidate(reason="STOP"))
    assert calls_of(reply) == [("f", {"a": {"x": 1, "y": 3}, "b": 2})]


@pytest.mark.parametrize("reason", ["STOP", "MAX_TOKENS"])
@pytest.mark.parametrize("count", [1, 4])
def test_a_streamed_call_that_is_never_closed_is_invalid(count, reason):
    assert calls_of(reply_to(*STREAMED[:count], candidate(reason=reason))) == [("f", None)]


@pytest.mark.parametrize("path", ["a", "$.a[999999999]", "$[0]", "$" + ".a" * 200])
def test_a_path_that_makes_no_arguments_fails_the_reply(path):
    with pytest.raises(ProviderError, match="a streamed argument"):
        reply_to(streamed(at(path, numberValue=1), name="f"))


@pytest.mark.parametrize(("id", "count"), [({"id": "c"}, 1), ({}, 2)])
def test_only_an_id_tells_that_a_whole_call_is_a_repeat(id, count):
    call = candidate({"functionCall": {"name": "roll"} | id})
    assert calls_of(reply_to(call, call, candidate(reason="STOP"))) == [("roll", {})] * count
