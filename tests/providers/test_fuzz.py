"""Damaged streams give a reply or a `ProviderError`. For a long run: --hypothesis-profile=long."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamspec import Assembler, ProviderError, assistant_messages
from tests.providers import bodies

FEWER = settings(max_examples=settings.default.max_examples // 4)
SAMPLES = {
    wire: [bodies.frames_of(case["sse"]) for case in bodies.CASES if case["wire"] == wire]
    for wire in bodies.WIRES
}
WORDS = [
    *("", "type", "index", "text", "thinking", "message", "reasoning", "function_call", "error"),
    *("content", "summary", "annotations", "citations", "citation", "citations_delta", "tool_use"),
    *("reasoning_details", "tool_calls", "refusal", "functionCall", "inlineData", "output", "name"),
    *("length", "max_tokens", "incomplete", "url_citation", "signature", "id", "call_id", "input"),
    *("\ud83c", "\udf31", "</think>", bodies.invoke()),
]
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 2**70, 1.5, *WORDS]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2)
    ),
    max_leaves=4,
)


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for child in value.values() if isinstance(value, dict) else value:
            yield from containers(child)


@st.composite
def damaged(draw, wire):
    """Two samples spliced, with some events moved and some values replaced or added."""
    first, second = (copy.deepcopy(draw(st.sampled_from(SAMPLES[wire]))) for _ in range(2))
    frames = first[: draw(st.integers(1, len(first)))] + second[draw(st.integers(0, len(second))) :]
    for _ in range(draw(st.integers(0, 3))):
        places = st.integers(0, len(frames) - 1)
        frames.insert(draw(places), copy.deepcopy(frames[draw(places)]))
    for _ in range(draw(st.integers(0, 3))):
        found = list(containers(frames))[1:]
        target = found[draw(st.integers(0, len(found) - 1))]
        if isinstance(target, dict):
            target[draw(st.sampled_from([*target, *target, *target, *WORDS]))] = draw(VALUES)
        else:
            target.append(draw(VALUES))
    return frames


def outcome(wire, pieces, recover_dsml):
    assembler = Assembler(wire, recover_dsml=recover_dsml)
    events = list(assembler.wire_events(pieces, model="m"))
    assert [event.is_terminal() for event in events] == [False] * (len(events) - 1) + [True]
    try:
        reply = assembler.finish()
    except ProviderError as error:
        reply = error.partial
    json.dumps([reply.raw, assistant_messages(reply)], ensure_ascii=False).encode()
    return reply.text(), reply.reasoning(), bodies.calls_of(reply), reply.error


@pytest.mark.parametrize("wire", bodies.WIRES)
@FEWER
@given(data=st.data(), recover_dsml=st.booleans())
def test_damaged_events_give_one_outcome_as_bytes_and_as_dicts(wire, data, recover_dsml):
    frames = data.draw(damaged(wire))
    as_bytes = b"".join(b"data: %s\n\n" % json.dumps(frame).encode() for frame in frames)
    assert outcome(wire, as_bytes, recover_dsml) == outcome(wire, frames, recover_dsml)


@FEWER
@given(st.sampled_from(bodies.CASES), st.data())
def test_damaged_bytes_give_one_outcome_however_they_are_cut(case, data):
    body = case["sse"].encode()
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(body)))
        body = (
            body[:at] + data.draw(st.binary(max_size=4)) + body[at + data.draw(st.integers(0, 4)) :]
        )
    size = data.draw(st.integers(1, 40))
    pieces = [body[at : at + size] for at in range(0, len(body), size)]
    assert outcome(case["wire"], pieces, True) == outcome(case["wire"], body, True)
