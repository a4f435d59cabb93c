"""No failed stream passes for a success, in any view of it."""

from typing import get_args

import pytest
from anthropic.types import StopReason
from anthropic.types.beta import BetaStopReason
from google.genai.types import FinishReason
from openai.types.chat.chat_completion_chunk import Choice
from openai.types.responses import ResponseStatus
from openai.types.responses.response import IncompleteDetails

from streamspec import (
    Assembler,
    ProviderError,
    ReplyEvent,
    ReportedError,
    StreamAccumulator,
    Truncated,
    TurnRunner,
    WireError,
    assemble,
    recover_dsml,
)
from streamspec.turn import Failed, Responded
from streamspec.wire import ProviderKind
from tests.providers import bodies
from tests.providers.bodies import WIRES, calls_of, candidate, chunk, markup, sse
from tests.providers.scripts import Native, Thought, told

MEANINGS = {
    "finished": "stop tool_calls function_call completed end_turn stop_sequence tool_use STOP",
    "interrupted": """length max_output_tokens max_messages steered reasoning_deadline_exceeded
        incomplete in_progress queued max_tokens pause_turn server_timeout compaction
        model_context_window_exceeded MAX_TOKENS OTHER CONTINUATION""",
    "filtered": """content_filter refusal SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT
        SPII IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION ESCALATION MODEL_ARMOR""",
    "failed": """error network_error abort repetition insufficient_system_resource failed cancelled
        schema_enforcement_failed MALFORMED_FUNCTION_CALL MALFORMED_RESPONSE UNEXPECTED_TOOL_CALL
        TOO_MANY_TOOL_CALLS MISSING_THOUGHT_SIGNATURE PUP_LIMITED_DISABLED NO_IMAGE IMAGE_OTHER""",
}
MEANING = {reason: meaning for meaning, words in MEANINGS.items() for reason in words.split()}
SERVERS = {"stop", "length", "tool_calls", "content_filter", "abort", "error", "repetition"}
"""What vLLM 0.35 and SGLang 1.0 send."""


def outcome(wire, source, **options):
    return TurnRunner.run(Assembler(wire, **options).turn_events(source)).outcome


def relayed(wire, source, **options):
    accumulator = StreamAccumulator()
    for event in Assembler(wire, **options).wire_events(source, model="m"):
        accumulator.push(event)
    return accumulator.finish()


def failure(wire, source):
    """The error, once every view has agreed on it."""
    with pytest.raises(ProviderError) as raised:
        assemble(wire, source)
    with pytest.raises(WireError) as sent:
        relayed(wire, source)
    error = raised.value
    assert (sent.value.message, sent.value.retryable) == (error.message, error.retryable)
    assert outcome(wire, source) == Failed(error.message)
    return error


def test_every_finish_reason_of_the_installed_clients_has_a_meaning():
    fields = Choice.model_fields["finish_reason"], IncompleteDetails.model_fields["reason"]
    literals = [get_args(field.annotation)[0] for field in fields]
    literals += [ResponseStatus, StopReason, BetaStopReason]
    listed = {reason for literal in literals for reason in get_args(literal)} | SERVERS
    listed |= {reason.value for reason in FinishReason} - {"FINISH_REASON_UNSPECIFIED"}
    assert listed - MEANING.keys() == set()


@pytest.mark.parametrize("wire", WIRES)
def test_a_finish_reason_means_the_same_on_every_wire(wire):
    for reason, meaning in MEANING.items():
        events = told(wire, "Hi", end=reason)
        if meaning == "failed":
            error = failure(wire, events)
            assert isinstance(error, ReportedError), reason
            assert (reason in error.message, error.partial.text()) == (True, "Hi")
        elif meaning != "finished" or wire != "openai_responses":
            assert outcome(wire, events).truncated == (meaning == "interrupted"), reason
            is_filtered = assemble(wire, events).finish_reason == "content_filter"
            assert is_filtered == (meaning == "filtered"), reason


@pytest.mark.parametrize("word", ["null", "None", "FINISH_REASON_UNSPECIFIED", " "])
@pytest.mark.parametrize("wire", ["openai_chat", "anthropic", "gemini"])
def test_a_reason_that_says_there_is_none_ends_nothing(wire, word):
    events = [one for one in told(wire, "Hi", end=word) if one.get("type") != "message_stop"]
    assert isinstance(failure(wire, events), Truncated)


def test_a_gateway_cannot_hide_the_providers_failure_behind_stop():
    last = chunk("stop")
    last["choices"][0]["native_finish_reason"] = "MALFORMED_FUNCTION_CALL"
    assert "MALFORMED_FUNCTION_CALL" in failure("openai_chat", [last]).message


@pytest.mark.parametrize(
    "line",
    [
        'error: {"code":503,"message":"busy"}\n\n',
        'error: {"error":{"code":503,"message":"busy"}}\n',
        "error: busy\n\n",
        '{"error":{"code":503,"message":"busy"}}\n',
        '{\n  "error": {\n    "code": 503,\n    "message": "busy"\n  }\n}\n\n',
        'event: error\ndata: {"message":"busy"}\n\n',
        'data: {"object":"error","message":"busy"}\n\n',
    ],
)
@pytest.mark.parametrize("wire", WIRES)
def test_an_error_in_any_spelling_fails_the_reply_whatever_follows(wire, line):
    *before, last = told(wire, "Hi")
    for after in (b"", sse("[DONE]"), sse(last, "[DONE]")):
        error = failure(wire, sse(*before) + line.encode() + after)
        assert (type(error), error.message, error.partial.text()) == (ReportedError, "busy", "Hi")


@pytest.mark.parametrize(
    ("wire", "late"), [("gemini", candidate({"text": "!"})), ("openai_chat", chunk(content="!"))]
)
def test_a_cut_inside_an_event_that_follows_the_finish_reason_is_truncated(wire, late):
    body, late = sse(*told(wire, "Hi")), sse(late)
    for size in range(1, len(late) - 2):
        assert isinstance(failure(wire, body + late[:size]), Truncated)
    assert assemble(wire, body + late[:-2]).text() == "Hi!"


@pytest.mark.parametrize("wire", WIRES)
def test_a_cut_is_retryable_in_every_view(wire):
    assert failure(wire, told(wire, "Hi")[: -2 if wire == "anthropic" else -1]).retryable


@pytest.mark.parametrize("wire", WIRES)
def test_a_line_that_is_not_sse_is_passed_on(wire):
    events, reply = bodies.read(wire, b"warning: slow\n\n" + sse(*told(wire, "Hi")))
    assert (events[0], reply.text()) == (ReplyEvent.Unknown("warning: slow"), "Hi")


@pytest.mark.parametrize(
    ("parts", "end"),
    [
        ([markup()[:-50]], "stop"),
        ([markup()[:-50]], "limit"),
        ([Native("", '{"a":1}')], "stop"),
        ([], "filter"),
    ],
)
@pytest.mark.parametrize("wire", WIRES)
def test_private_reasoning_is_not_the_answer_when_the_answer_was_lost(wire, parts, end):
    events = told(wire, Thought("private"), *parts, end=end)
    assert isinstance(outcome(wire, events, recover="dsml"), Failed)


@pytest.mark.parametrize("wire", WIRES)
def test_a_call_that_has_no_name_is_reported(wire):
    reply = assemble(wire, told(wire, "Hi", Native("", '{"a":1}')))
    assert (calls_of(reply), bool(reply.error)) == ([], True)


REFUSED = {"type": "message", "id": "m", "content": [{"type": "refusal", "refusal": "I cannot."}]}


@pytest.mark.parametrize(
    ("wire", "events"),
    [
        ("openai_chat", [chunk(refusal="I can"), chunk("stop", refusal="not.")]),
        ("openai_responses", [bodies.closing(REFUSED)]),
        (
            "openai_responses",
            [bodies.event("refusal.delta", 0, delta="I cannot."), bodies.closing()],
        ),
        ("anthropic", told("anthropic", "I cannot.", end="refusal")),
    ],
)
def test_a_refusals_words_reach_wire_and_turn_events(wire, events):
    assert relayed(wire, events).text() == "I cannot."
    answer = outcome(wire, events)
    assert (type(answer), answer.text) == (Responded, "I cannot.")


@pytest.mark.parametrize("view", ["events", "turn_events", "wire_events"])
@pytest.mark.parametrize("bug", [KeyError("x"), ValueError("x"), FileNotFoundError("x")])
def test_a_bug_in_the_callers_source_is_raised_as_it_is(view, bug):
    def source():
        yield chunk(content="Hi")
        raise bug

    options = {"model": "m"} if view == "wire_events" else {}
    with pytest.raises(type(bug)) as raised:
        list(getattr(Assembler("openai_chat"), view)(source(), **options))
    assert raised.value is bug


@pytest.mark.parametrize("wire", WIRES[1:])
def test_the_chat_wrapper_refuses_another_wire(wire):
    with pytest.raises(TypeError, match="chat"):
        list(recover_dsml(told(wire, markup())))


@pytest.mark.parametrize("wire", WIRES)
def test_wire_events_name_a_provider_that_clients_accept_or_the_callers_own(wire):
    assert relayed(wire, told(wire, "Hi")).provider in list(ProviderKind)
    events = Assembler(wire).wire_events(b"", model="m", provider=ProviderKind.OpenRouter)
    start, last = events
    assert start.provider == last.error.provider == "openrouter"
