import asyncio
import copy
import json
import logging
import random
from contextlib import suppress

import pytest
from openai.types.chat import ChatCompletionChunk

from streamspec import ProviderError, ReportedError, Truncated, assemble, repair
from tests.integrations.replies import PATHS, body, document, frames, pieces
from tests.providers import bodies
from tests.providers.bodies import LOOK, call_chunk, calls_of, chunk, invoke, markup, sse

LEAK = f"<think>Hm.</think>Let me look.{markup()}"


def summary(wire, source):
    """What a client that knows no markup reads."""
    reply = assemble(wire, source)
    return reply.reasoning(), reply.text(), calls_of(reply)


FORMS = {
    "bytes": lambda wire, text: body(wire, text),
    "events": lambda wire, text: [sse(frame) for frame in frames(wire, text)],
    "single bytes": lambda wire, text: pieces(body(wire, text), 1),
    "CRLF": lambda wire, text: pieces(body(wire, text).replace(b"\n", b"\r\n"), 7),
    "CR": lambda wire, text: pieces(body(wire, text).replace(b"\n", b"\r"), 7),
    "one line end": lambda wire, text: body(wire, text).replace(b"\n\n", b"\n"),
    "byte-order mark": lambda wire, text: b"\xef\xbb\xbf" + body(wire, text),
    "one that is cut": lambda wire, text: [b"\xef\xbb", b"\xbf" + body(wire, text)],
    "dicts": frames,
}


@pytest.mark.parametrize("form", FORMS)
def test_markup_becomes_a_native_call_and_reasoning(wire, form):
    source = FORMS[form](wire, LEAK)
    untouched = copy.deepcopy(source)
    repaired = repair(source)
    assert (type(repaired), source) == (type(source), untouched)
    assert summary(wire, repaired) == ("Hm.", "Let me look.", [LOOK])
    reply = assemble(wire, repaired)
    assert (reply.finish_reason, reply.usage.output_tokens) == ("tool_calls", 9)
    assert "DSML" not in repr(repaired)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("tools", [None, []])
def test_a_reply_without_markup_keeps_its_very_bytes(wire, line_end, tools):
    sent = (b": hello\n\nid: 1\n" + body(wire, "Plain words.")).replace(b"\n", line_end)
    assert b"".join(repair(pieces(sent, 3), tools=tools)) == sent


def test_a_reply_without_markup_keeps_its_very_objects(wire):
    sent, whole = frames(wire, "Plain words."), document(wire, "Plain words.")
    assert list(map(id, repair(iter(sent)))) == list(map(id, sent))
    assert repair(whole) is whole


@pytest.mark.parametrize("text", ["a <", "<", "a\n\n", "<think>a <"])
def test_held_text_is_released(wire, text):
    thinking, answer, _ = summary(wire, repair(frames(wire, text)))
    assert thinking + answer == text.removeprefix("<think>")


def test_an_async_stream_is_repaired(wire):
    async def source():
        for frame in frames(wire, LEAK):
            yield frame

    async def read():
        return [frame async for frame in repair(source())]

    assert summary(wire, asyncio.run(read()))[2] == [LOOK]


def test_a_whole_response_is_repaired(wire):
    sent = document(wire, LEAK)
    for repaired in (repair(sent), json.loads(repair(json.dumps(sent, indent=2).encode()))):
        match repaired:
            case {"choices": [{"message": message, "finish_reason": "tool_calls"}]}:
                call = message["tool_calls"][0]["function"]
                found = (
                    message["reasoning_content"],
                    message["content"],
                    json.loads(call["arguments"]),
                )
            case {"content": [thought, text, call], "stop_reason": "tool_use"}:
                found = thought["thinking"], text["text"], call["input"]
            case _:
                thought, text, call = repaired["output"]
                texts = (item["content"][0]["text"] for item in (thought, text))
                found = *texts, json.loads(call["arguments"])
        assert (call["name"], found) == ("look", ("Hm.", "Let me look.", LOOK[1]))
        assert repaired["usage"] == sent["usage"]


def test_with_no_tools_markup_stays_text_and_thinking_still_moves(wire):
    repaired = repair(body(wire, LEAK), tools=[])
    assert summary(wire, repaired) == ("Hm.", f"Let me look.{markup()}", [])


def test_a_rehearsed_call_is_not_run_if_the_prompt_opens_thinking(wire):
    repaired = repair(body(wire, f"Perhaps {markup()}.</think>No."), begin_in_think=True)
    assert summary(wire, repaired)[1:] == ("No.", [])


@pytest.mark.parametrize("tools", [None, []])
def test_begin_in_think_yields_to_a_reasoning_field(tools):
    sent = [chunk(reasoning_content="Hm."), chunk("stop", content="Hi")]
    assert repair(sent, begin_in_think=True, tools=tools) == sent


@pytest.mark.parametrize("lost", [markup()[:-50], markup(invoke(value="{", string="false"))])
def test_a_lost_call_is_the_wires_error(wire, lost):
    stream = repair(iter([body(wire, f"Let me look.{lost}")]), "dsml")
    repaired = b"".join(stream)
    with pytest.raises(ReportedError, match="a tool call was lost") as raised:
        assemble(wire, repaired)
    assert (raised.value.partial.text(), raised.value.retryable) == ("Let me look.", True)
    assert not any(end in repaired for end in (b'"stop"', b"end_turn", b"[DONE]", b".completed"))
    assert stream.error == raised.value.message
    with pytest.raises(ProviderError, match="a tool call was lost"):
        repair(document(wire, lost), "dsml")


def test_a_stream_cut_anywhere_ends_with_an_error_or_is_whole(wire):
    sent = body(wire, f"Hi{markup()}")
    for cut in range(sent.index(b"\n\n") + 2, len(sent), 53):
        repaired = repair(sent[:cut])
        if b'"error"' in repaired:
            with pytest.raises(ReportedError):
                assemble(wire, repaired)
        else:
            assert summary(wire, repaired) == ("", "Hi", [LOOK])


@pytest.mark.parametrize(
    "error", [b'data: {"error": {"message": "busy"}}', b"error: busy", b'{"error": "busy"}']
)
def test_the_upstreams_error_reaches_the_client_once(error):
    repaired = repair(sse(chunk(content="a <")) + error + b"\n\n" + sse("[DONE]"))
    last = bodies.frames_of(repaired.decode())[-1]
    assert (last["error"]["message"], repaired.count(b'"error"')) == ("busy", 1)
    assert b'"<"' in repaired


def test_each_choice_is_repaired_apart():
    second = {"choices": [{"index": 1, "delta": {"content": "plain"}, "finish_reason": "stop"}]}
    repaired = repair([chunk(content=markup()[:40]), second, chunk("stop", content=markup()[40:])])
    assert repaired[1]["choices"][0]["delta"] == {"content": "plain"}
    assert summary("openai_chat", repaired)[2] == [LOOK]


@pytest.mark.parametrize("native_first", [True, False])
@pytest.mark.parametrize(("at", "count"), [("sky", 1), ("sea", 2)])
def test_a_call_sent_both_ways_is_one_call(wire, native_first, at, count):
    arguments, n = json.dumps({"at": at}), int(native_first)
    match wire:
        case "openai_chat":
            text, native = [chunk(content=markup())], [call_chunk(0, "c", "look", arguments)]
            sent = [*(native + text if native_first else text + native), chunk("tool_calls")]
        case "anthropic":
            text, native = (
                bodies.text_block(n, markup()),
                bodies.tool_block(1 - n, "look", arguments),
            )
            sent = bodies.message(*(native + text if native_first else text + native))
        case _:
            items = [bodies.said(markup()), bodies.function_call("look", arguments)][:: 1 - 2 * n]
            done = [bodies.event("output_item.done", i, item=item) for i, item in enumerate(items)]
            sent = [*done, bodies.closing(*items)]
    calls = summary(wire, repair(sent))[2]
    assert (len(calls), LOOK in calls) == (count, True)


def test_a_surrogate_pair_split_over_two_chunks_is_joined():
    sent = sse(chunk(content="<\ud83d"), chunk("stop", content="\ude00"))
    assert summary("openai_chat", repair(sent))[1] == "<😀"


def test_half_a_surrogate_pair_in_a_whole_response_is_replaced_as_in_a_stream(wire):
    repaired = json.dumps(repair(document(wire, f"a\ud83d{markup()}")), ensure_ascii=False)
    assert '"a\ufffd"' in repaired


@pytest.mark.parametrize("wire", PATHS)
def test_repair_then_assemble_agrees_with_recovery_on_the_stored_streams(wire):
    for case in bodies.CASES:
        if case["wire"] != wire or case["expect"]["error"]:
            continue
        start = {"begin_in_think": case.get("options", {}).get("begin_in_think")}
        expected = assemble(wire, case["sse"], recover_dsml=True, **start)
        if not expected.error:
            found = summary(wire, repair(case["sse"].encode(), "dsml", **start))
            assert found == (expected.reasoning(), expected.text(), calls_of(expected)), case["id"]


def fields_of(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from fields_of(value[key])


def test_a_field_of_the_wrong_type_passes_or_is_the_providers_error(wire):
    rng, sent = random.Random(0), json.dumps(frames(wire, "<think>a</think>b"))
    for _ in range(300):
        first, *rest = json.loads(sent)
        parent, key = rng.choice([field for frame in rest for field in fields_of(frame)])
        parent[key] = rng.choice([None, 1, "x", [], [1], [{}], {"a": 1}])
        with suppress(ProviderError):
            assert repair([first, *rest])[0] is first


def test_a_ping_and_a_reused_index_stay_where_they_were():
    start, *rest = bodies.text_block(0, "Hi")
    sent = sse(*bodies.message(start, {"type": "ping"}, *rest, *bodies.text_block(0, "Again")))
    assert repair(sent) == sent


@pytest.mark.parametrize(
    "source",
    [
        *("data: {}", 7, None, {"a": 1}, b"hello", b"hello\n\nworld", chunk(content="a")),
        *(["text"], [bodies.candidate()], [{"choices": [{"text": "a"}]}], [b": hi\n\n", chunk()]),
    ],
)
def test_anything_else_is_a_type_error(source):
    with pytest.raises(TypeError, match="repair takes a stream or a whole response"):
        repair(source)


@pytest.mark.parametrize("source", [[], b"", b": waiting\n\n"])
def test_a_stream_with_no_event_is_truncated(source):
    with pytest.raises(Truncated):
        repair(source)


def test_a_wrong_format_is_refused_before_the_stream_is_read():
    with pytest.raises(ValueError, match="did you mean 'dsml'"):
        repair(iter([]), "dsm")


def test_one_line_is_logged_for_a_repair_and_none_otherwise(wire, caplog):
    caplog.set_level(logging.INFO, "streamspec")
    repair(body(wire, "Plain."))
    repair(body(wire, LEAK))
    assert caplog.messages == [
        f"wire={wire} model='m' format=dsml calls=1 thinking_characters=3 fault=none "
        "outcome=repaired"
    ]


@pytest.mark.parametrize("created", [1, "1", None])
def test_a_changed_chunk_is_built_as_its_sdk_would_even_against_the_schema(created):
    def built(frames):
        return [ChatCompletionChunk.model_construct(**one) for one in frames]

    sent = [frame | {"created": created} for frame in frames("openai_chat", "<think>Hm.</think>A")]
    assert repr(repair(built(sent))) == repr(built(repair(sent)))
