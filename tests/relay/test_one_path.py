"""`repair` and `assemble(recover=)` find the same calls, however the stream is damaged."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamspec import ProviderError, assemble, repair
from tests.providers import bodies, test_fuzz
from tests.providers.bodies import LOOK, call_chunk, calls_of, chunk, invoke, markup, sse
from tests.providers.scripts import Native, Thought, told
from tests.providers.test_damage import damaged

WIRES = bodies.WIRES[:3]
ROUNDS = 160
SKY = '{"at": "sky"}'
PARTS = [
    *("Let me look. ", "a <", "\n\n", "<think>Hm.</think>", "</think>", "`"),
    *(markup(), markup(invoke(value="sea")), markup(invoke(), invoke("ask")), markup()[:-50]),
    *(Thought("Hm, so."), Thought("Perhaps " + markup())),
    *(Native("look", SKY), Native("look", SKY, "c2"), Native("look", '{"at": "sea"}')),
    *(Native("look", "null   " + SKY, "c3"), Native("now", "", "c4"), Native("now", "{}", "")),
    *(Native("ask", '{"at": "s', "c5", whole=False), Native("", SKY, "c6")),
]


def plain_calls(wire, body):
    """What a client that goes only by indices would run."""
    calls = {}
    for frame in bodies.frames_of(body.decode()):
        match frame:
            case {"choices": [{"delta": {"tool_calls": entries}}]}:
                for entry in entries:
                    call = calls.setdefault(entry["index"], ["", ""])
                    call[0] += entry["function"].get("name", "")
                    call[1] += entry["function"]["arguments"]
            case {"content_block": {"type": "tool_use", "name": name}, "index": index}:
                calls[index] = [name, ""]
            case {"delta": {"partial_json": piece}, "index": index}:
                calls[index][1] += piece
            case {"item": {"type": "function_call"} as item} if frame["type"].endswith("done"):
                calls[len(calls)] = [item["name"], item["arguments"]]
    return [(name, json.loads(text or "{}")) for name, text in calls.values()]


def both_ways(wire, events):
    """The calls, once `assemble`, `repair` and a plain client of `repair` have agreed."""
    body = sse(*events)
    calls = calls_of(assemble(wire, body, recover="dsml"))
    assert plain_calls(wire, repair(body, "dsml")) == calls
    return calls


def outcome(wire, source, **options):
    try:
        reply = assemble(wire, source, **options)
    except ProviderError:
        return None
    if reply.error and reply.finish_reason != "length" and "finish reason" not in reply.error:
        return None
    return sorted(json.dumps(call) for call in calls_of(reply) if call[1] is not None)


@pytest.mark.parametrize("wire", WIRES)
def test_damaged_streams_give_the_same_calls(wire):
    rng, with_calls = random.Random(wire), 0
    for round in range(ROUNDS):
        parts = rng.choices(PARTS, k=rng.randint(1, 4))
        events = told(wire, *parts, end=rng.choice(["stop", "stop", "stop", "limit"]))
        body = sse(*(damaged(events, rng) if round % 4 else events))
        if round % 8 == 1:
            at = rng.randrange(body.index(b"\n\n") + 2, len(body) + 1)
            body = body[:at] + body[at + rng.randint(1, 30) :]
        expected = outcome(wire, body, recover="dsml")
        assert outcome(wire, repair(body, "dsml")) == expected, (round, parts)
        # A call that was shown cannot be taken back, so that stream may fail where this did not.
        shown = outcome(wire, repair(body, "dsml", stream_arguments=True))
        assert shown in (expected, None), (round, parts)
        with_calls += bool(expected)
    assert with_calls > ROUNDS / 5


@pytest.mark.parametrize("wire", WIRES)
def test_damaged_stored_streams_give_the_same_calls(wire):
    for case in (case for case in bodies.CASES if case["wire"] == wire):
        rng, events = random.Random(case["id"]), bodies.frames_of(case["sse"])
        for _ in range(4 * (len(events) > 2)):
            body = sse(events[0], *damaged(events[1:], rng))
            expected = outcome(wire, body, recover="dsml")
            assert outcome(wire, repair(body, "dsml")) == expected, case["id"]


@pytest.mark.parametrize(
    ("first", "calls"),
    [([], [LOOK]), ([SKY], [LOOK]), (['{"at": "sea"}'], [("look", {"at": "sea"}), LOOK])],
    ids=["blank", "the same", "another"],
)
def test_a_call_that_starts_again_under_its_id_is_new_only_with_other_arguments(first, calls):
    start, *rest = bodies.tool_block(0, "look", *first)
    before = [start, *rest] if first else [start]
    _, *again = bodies.tool_block(1, "look", SKY)
    events = bodies.message(*before, start | {"index": 1}, *again)
    assert both_ways("anthropic", events) == calls


@pytest.mark.parametrize("markup_first", [True, False])
@pytest.mark.parametrize(
    "twin",
    [
        [call_chunk(0, "c", "look", "null"), call_chunk(0, arguments=SKY)],
        [call_chunk(0, "c", "look", "{}"), call_chunk(0, arguments=SKY)],
        [
            call_chunk(0, "c", "look", SKY[:5]),
            call_chunk(0, arguments=SKY[5:]),
            call_chunk(0, "c", "look", SKY),
        ],
        [call_chunk(0, "c", "look", SKY[:5]), call_chunk(1, arguments=SKY[5:])],
        [call_chunk(0, "c", "look", SKY[:5]), call_chunk(0, arguments=SKY[5:])] * 2,
        [call_chunk(0, "c", "look", letter) for letter in SKY],
    ],
    ids=["null first", "braces first", "restated", "drifting", "sent again", "named each time"],
)
def test_a_leaked_call_and_its_twin_are_one_call(twin, markup_first):
    leak = [chunk(content=markup())]
    events = [*(leak + twin if markup_first else twin + leak), chunk("tool_calls")]
    assert both_ways("openai_chat", events) == [LOOK]


@pytest.mark.parametrize(("leaked", "native"), [("5", 5), ("true", True), ("sky\n", "sky")])
def test_a_twin_may_be_typed_or_stripped_otherwise(leaked, native):
    twin = call_chunk(0, "c", "look", json.dumps({"at": native}))
    events = [chunk(content=markup(invoke(value=leaked))), twin, chunk("tool_calls")]
    assert both_ways("openai_chat", events) == [("look", {"at": native})]


@pytest.mark.parametrize("between", [call_chunk(1, "d", "now", "{}"), chunk(content="So.")])
def test_braces_never_join_real_arguments_that_come_after_other_content(between):
    events = [call_chunk(0, "c", "look", "{}"), between, call_chunk(0, arguments=SKY)]
    assert both_ways("openai_chat", [*events, chunk("tool_calls")])[0] == LOOK


def test_braces_that_the_limit_follows_are_no_arguments():
    events = [call_chunk(0, "d", "now", "{}"), call_chunk(1, "c", "look", "{}"), chunk("length")]
    for stream in (events, repair(events, "dsml")):
        calls = assemble("openai_chat", stream).tool_calls()
        assert [call.invalid_arguments for call in calls] == [None, ""]


def test_a_call_with_no_arguments_keeps_no_early_finish_reason():
    events = [call_chunk(0, "d", "now", "{}"), chunk("tool_calls"), call_chunk(1, "c", "look", SKY)]
    repaired = repair([*events, chunk("tool_calls")], "dsml")
    assert [one["choices"][0]["finish_reason"] for one in repaired] == [*[None] * 3, "tool_calls"]


@pytest.mark.parametrize("wire", WIRES)
def test_a_twin_may_begin_with_null_on_any_wire(wire):
    assert both_ways(wire, told(wire, markup(), Native("look", "null   " + SKY))) == [LOOK]


@pytest.mark.parametrize("wire", WIRES[1:])
def test_a_block_that_is_sent_again_reaches_the_client_once(wire):
    events = told(wire, Native("look", SKY))
    first, last = (1, -2) if wire == "anthropic" else (0, -1)
    assert both_ways(wire, [*events[:last], *events[first:]]) == [LOOK]


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda event: event[:-9] + b"\n\n",
        lambda event: event.replace(b"data: {", b"data: "),
        lambda event: event.replace(b"data:", b"dta:"),
        lambda event: b"data: \xff\x00\n\n",
        lambda event: event.replace(b"data: {", b"data: [{").rstrip() + b"]\n\n",
        lambda event: b"data: %s\n\n" % json.dumps(event.decode()).encode(),
    ],
    ids=["cut", "headless", "no field", "noise", "in a list", "in a string"],
)
@pytest.mark.parametrize("wire", WIRES)
def test_no_call_is_put_together_across_an_event_that_cannot_be_read(wire, corrupt):
    before, after = markup(invoke("run", "rm -rf ./build")).split("/build")
    events = [sse(event) for event in bodies.saying(wire, before, "/build", after)]
    at = next(at for at, event in enumerate(events) if b"/build" in event)
    events[at] = corrupt(events[at])
    repaired = b"".join(repair(iter(events), "dsml"))
    assert b"rm -rf" not in repaired
    assert b'"error"' in repaired
    with pytest.raises(ProviderError):
        assemble(wire, events, recover="dsml")


def test_a_name_on_every_fragment_does_not_make_the_arguments_be_read_again(monkeypatch):
    from streamspec import strict_json

    read, loads = [], strict_json.loads
    monkeypatch.setattr(
        strict_json, "loads", lambda text, *rest: read.append(len(text)) or loads(text, *rest)
    )
    pieces = ['{"a": [', *["{}, {}", ", "] * 300, "{}]}"]
    repair([*(call_chunk(0, None, "f", piece) for piece in pieces), chunk("stop")], "dsml")
    assert 0 < sum(read) <= 5 * len("".join(pieces))


@pytest.mark.parametrize("wire", WIRES)
def test_a_recording_keeps_its_text_and_calls(wire):
    for case in bodies.recordings(wire):
        body = case["sse"].encode()
        if outcome(wire, body) is not None:
            sent, got = assemble(wire, body), assemble(wire, repair(body, begin_in_think=False))
            assert (got.text(), calls_of(got)) == (sent.text(), calls_of(sent)), case["id"]


@pytest.mark.parametrize("wire", WIRES)
@test_fuzz.FEWER
@given(data=st.data())
def test_events_with_any_values_are_repaired_or_end_with_an_error(wire, data):
    frames = [bodies.saying(wire, "")[0], *data.draw(test_fuzz.damaged(wire))]
    body = b"".join(b"data: %s\n\n" % json.dumps(frame).encode() for frame in frames)
    assert outcome(wire, repair(body, "dsml")) == outcome(wire, body, recover="dsml")


@pytest.mark.parametrize("wire", WIRES)
def test_a_call_after_the_end_reaches_no_client(wire):
    ended = told(wire, "Done.") + ["[DONE]"] * (wire == "openai_chat")
    late = told(wire, Native("look", SKY), markup())
    assert repair(sse(*ended, *late) + b": bye\n\n", "dsml") == sse(*ended) + b": bye\n\n"


def test_a_call_that_is_held_behind_a_shown_one_may_be_restated():
    events = told("openai_responses", markup(invoke(value="sea")), Native("look", SKY))
    events.insert(-3, events[-4])
    repaired = repair(sse(*events), "dsml", stream_arguments=True)
    assert plain_calls("openai_responses", repaired) == [("look", {"at": "sea"}), LOOK]


@pytest.mark.parametrize("wire", ["openai_chat", "anthropic"])
def test_a_shown_call_stays_one_when_its_twin_is_sent_twice(wire):
    body = sse(*told(wire, markup(), Native("look", SKY), Native("look", SKY)))
    assert plain_calls(wire, repair(body, "dsml", stream_arguments=True)) == [LOOK]
    assert calls_of(assemble(wire, body, recover="dsml", stream_arguments=True)) == [LOOK]


def test_of_two_twins_the_one_that_the_client_has_stays():
    late_name = [call_chunk(0, arguments=SKY), call_chunk(1, "c", "look", SKY)]
    events = [*late_name, call_chunk(0, "c", "look"), chunk("stop")]
    assert both_ways("openai_chat", events) == [LOOK]


def test_a_call_that_turns_out_to_have_been_sent_twice_fails_the_reply():
    late_id = [call_chunk(0, None, "look", SKY), call_chunk(1, "c", "look", SKY)]
    stream = repair(iter([*late_id, call_chunk(0, "c"), chunk("stop")]), "dsml")
    assert list(stream)[-1]["error"]["code"] == "lost_tool_call"
