import asyncio
import copy
import json

import pytest

from streamspec import (
    Assembler,
    ProviderError,
    ReplyEvent,
    ReportedError,
    Truncated,
    assemble,
    assemble_async,
)
from tests.providers.bodies import WIRES, chunk, closing, message, read, saying, sse


async def arriving(pieces):
    for piece in pieces:
        yield piece


@pytest.mark.parametrize("wire", WIRES)
def test_every_form_of_input_gives_the_same_events_and_reply(wire):
    events = saying(wire, "Planted \ud83c", "\udf31", " today")
    body, untouched = sse(*events), copy.deepcopy(events)
    expected = read(wire, body)
    assert expected[1].text() == "Planted 🌱 today"
    for source in (body.decode(), bytearray(body), body.splitlines(keepends=True), iter(events)):
        assert read(wire, source) == expected
    assert asyncio.run(assemble_async(wire, arriving(events))) == expected[1]
    assert events == untouched


@pytest.mark.parametrize("wire", WIRES)
def test_a_body_cut_at_any_byte_before_its_end_is_truncated(wire):
    events = saying(wire, "é")
    body = sse(*(events[:-1] if wire == "anthropic" else events)).rstrip()
    for cut in range(len(body)):
        with pytest.raises(Truncated):
            assemble(wire, body[:cut])


def test_text_is_delivered_by_the_push_that_completes_it():
    assembler = Assembler("openai_chat")
    assert assembler.push(sse(chunk(content="Hi")))[-1] == ReplyEvent.Text(0, "Hi")
    assert assembler.partial().text() == "Hi"


def test_close_returns_the_events_that_only_the_end_settles():
    assembler = Assembler("openai_chat")
    assembler.push(sse(chunk("stop", content="Hi")))
    assert [event.content.text for event in assembler.close()] == ["Hi"]
    assert assembler.finish() == assembler.finish()


def test_events_before_an_error_are_delivered_first():
    assembler = Assembler("openai_chat")
    events = assembler.push(sse(chunk(content="Hi"), {"error": {"message": "gone"}}))
    assert (events[-1], assembler.wants_more) == (ReplyEvent.Text(0, "Hi"), False)
    for step in (lambda: assembler.push(b""), assembler.finish):
        with pytest.raises(ReportedError, match="gone"):
            step()


def test_nothing_is_read_after_the_end():
    source = iter([*saying("anthropic", "Hi"), "left"])
    assemble("anthropic", source)
    assert list(source) == ["left"]


def test_a_source_that_raises_gives_truncated_with_the_cause_and_the_partial_reply():
    def dropped():
        yield chunk(content="Hi")
        raise ConnectionResetError("by peer")

    with pytest.raises(Truncated, match="ConnectionResetError: by peer") as raised:
        assemble("openai_chat", dropped())
    assert isinstance(raised.value.__cause__, ConnectionResetError)
    assert (raised.value.partial.text(), raised.value.retryable) == ("Hi", True)


@pytest.mark.parametrize(
    ("report", "kind", "retryable"),
    [
        ({"type": "overloaded_error"}, "http", True),
        ({"code": 502}, "http", True),
        ({"code": 429, "status": "RESOURCE_EXHAUSTED"}, "rate_limit", True),
        ({"code": 429, "type": "insufficient_quota"}, "request", False),
        ({"type": "invalid_request_error", "code": "invalid_api_key"}, "auth", False),
        ({"type": "invalid_request_error"}, "invalid_request", False),
        ({}, "request", False),
    ],
)
@pytest.mark.parametrize("wire", WIRES)
def test_an_error_says_whether_a_retry_may_help(wire, report, kind, retryable):
    document = {"error": report | {"message": "why"}}
    for body in (sse(document), json.dumps(document, indent=2), document):
        with pytest.raises(ReportedError, match=r"^why$") as raised:
            assemble(wire, body)
        assert (raised.value.kind, raised.value.retryable) == (kind, retryable)


WHOLE_CHAT = {"object": "chat.completion", "choices": [{"message": {"content": "Hi"}}]}


@pytest.mark.parametrize(
    ("wire", "body", "cause"),
    [
        ("openai_chat", json.dumps(WHOLE_CHAT), "whole JSON reply"),
        ("openai_chat", WHOLE_CHAT, "whole JSON reply"),
        ("anthropic", json.dumps(message()[0]["message"], indent=2), "whole JSON reply"),
        ("openai_responses", closing()["response"], "whole JSON reply"),
        ("gemini", json.dumps(saying("gemini", "Hi")), "alt=sse"),
        ("openai_chat", "<html>\n502 Bad Gateway\n</html>\n", "not a stream.*502 Bad Gateway"),
        ("openai_chat", sse(closing(), "[DONE]"), "stream of openai_responses, not of openai_chat"),
        ("anthropic", sse(chunk("stop")), "stream of openai_chat, not of anthropic"),
        ("openai_chat", sse(chunk(), '{"choices": [', chunk("stop")), "event 2 is not JSON"),
        ("openai_chat", sse(chunk(content={"a": 1})), "'content' should be text"),
        ("openai_chat", "event: error\ndata: out of memory\n\n", "^out of memory$"),
        ("openai_chat", sse('{"a":' * 200 + "1" + "}" * 200), "nested more than 128"),
        ("openai_chat", sse("[" * 100_000), "nested more than 128"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_is_no_stream_of_the_wire_gets_its_cause_named(wire, body, cause):
    with pytest.raises(ProviderError, match=cause) as raised:
        assemble(wire, body)
    assert not isinstance(raised.value, Truncated)


@pytest.mark.parametrize("wire", WIRES)
def test_lines_that_have_lost_their_ends_get_a_hint(wire):
    with pytest.raises(Truncated, match="iter_lines"):
        assemble(wire, sse(*saying(wire, "Hi")).splitlines())


def test_the_events_name_counts_where_the_data_has_no_type():
    body = 'event: message_delta\ndata: {"delta":{"stop_reason":"end_turn"}}\n\n'
    assert assemble("anthropic", body).finish_reason == "stop"


def test_a_callers_mistake_is_not_blamed_on_the_provider():
    with pytest.raises(ValueError, match="expected one of: openai_chat"):
        Assembler("openai")
    with pytest.raises(TypeError, match="not int"):
        assemble("gemini", [1])
    with pytest.raises(TypeError, match="assemble_async"):
        assemble("gemini", arriving([]))


def test_the_partial_reply_may_be_asked_for_at_each_event():
    assembler, seen = Assembler("openai_chat"), []
    for delta in ({"reasoning": "a"}, {"reasoning": "b"}, {"content": "c"}, {"content": "d"}):
        assembler.push(chunk(**delta))
        seen.append((assembler.partial().reasoning(), assembler.partial().text()))
    assert seen == [("a", ""), ("ab", ""), ("ab", "c"), ("ab", "cd")]
