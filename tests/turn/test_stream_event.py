"""`StreamEvent` as a value."""

import copy

import pytest

from streamspec import StreamEvent
from streamspec.turn import TokenUsage, ToolCall

FIELDS = {
    "Delta": {"text": "a"},
    "Reasoning": {"text": "a"},
    "ThinkingBlock": {"text": "a", "signature": "s"},
    "ToolCallStart": {"id": "1", "name": "ls"},
    "ToolCallDelta": {"text": "a"},
    "ToolCallDone": {"call": ToolCall(id="1", name="ls", arguments="{}")},
    "Usage": {"usage": TokenUsage(prompt_tokens=3, completion_tokens=2, cached_tokens=1)},
    "Done": {"truncated": True},
    "Error": {"message": "a"},
    "Warning": {"message": "a"},
}
EVENTS = [getattr(StreamEvent, name)(**fields) for name, fields in FIELDS.items()]


def test_there_are_ten_variants_and_no_two_are_equal():
    assert {variant.__name__ for variant in StreamEvent.__subclasses__()} == set(FIELDS)
    assert all(EVENTS.count(event) == 1 for event in EVENTS)


@pytest.mark.parametrize("event", EVENTS, ids=FIELDS)
class TestEachVariant:
    def test_it_is_copied_and_compared_by_value(self, event):
        assert {event, event.clone(), copy.copy(event), copy.deepcopy(event)} == {event}

    def test_it_is_immutable(self, event):
        for name in (*FIELDS[type(event).__name__], "new"):
            with pytest.raises(AttributeError):
                setattr(event, name, None)

    def test_its_repr_names_the_variant_and_the_fields(self, event):
        variant = type(event).__name__
        fields = ", ".join(f"{name}={value!r}" for name, value in FIELDS[variant].items())
        assert repr(event) == f"{variant}({fields})"


def test_variants_are_taken_apart_by_match():
    found = []
    for event in EVENTS:
        match event:
            case StreamEvent.ThinkingBlock(text, signature):
                found += [text, signature]
            case StreamEvent.ToolCallDone(ToolCall(name=name)):
                found.append(name)
            case StreamEvent.Done(truncated=True):
                found.append("cut")
    assert found == ["a", "s", "ls", "cut"]


def test_a_provider_without_a_cache_has_no_cached_tokens():
    assert TokenUsage(3, 2).cached_tokens == 0


@pytest.mark.parametrize("name", ["prompt_tokens", "completion_tokens", "cached_tokens"])
@pytest.mark.parametrize("count", [-1, 1.0, True, None])
def test_a_count_is_a_non_negative_integer(name, count):
    with pytest.raises(ValueError, match=f"{name} must be a non-negative integer"):
        TokenUsage(**{"prompt_tokens": 0, "completion_tokens": 0, name: count})


def test_a_record_may_be_given_as_a_dict():
    call = {"id": "1", "name": "ls", "arguments": "{}"}
    assert StreamEvent.ToolCallDone(call).call == ToolCall(**call)
    usage = {"prompt_tokens": 3, "completion_tokens": 2}
    assert StreamEvent.Usage(usage).usage == TokenUsage(**usage)
