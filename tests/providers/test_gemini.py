import pytest

from streamspec import ProviderError, ReportedError, assemble, assistant_messages
from tests.providers.bodies import calls_of, candidate, sse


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


def test_a_call_whose_arguments_are_streamed_is_refused_and_not_run_empty():
    with pytest.raises(ProviderError, match="streamFunctionCallArguments"):
        reply_to(candidate({"functionCall": {"name": "f", "willContinue": True}}, reason="STOP"))
