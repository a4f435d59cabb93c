"""A record that a writer takes may be given as a dict of its fields."""

import pytest

from streamspec import Block, drive
from streamspec.reply import ImageData, Location, Span, Usage
from tests.reply.stepper import Steps, calls


def test_a_call_fragment(out):
    out.fragment(0, {"id": "c", "name": "f"})
    out.fragment(0, {"arguments": '{"a": 1}'})
    assert calls(out.end()) == [("c", "f", {"a": 1})]


def test_citations(out):
    citation = {
        "span": {"start": 1, "end": 2, "unit": "chars"},
        "sources": [{"location": {"type": "tool_output", "id": "t"}}],
    }
    out.whole(0, Block.Text(), None, "aéb")
    out.set_citations(0, [citation])
    out.cite(0, citation)
    first, second = out.end().choice[0].citations
    assert first == second
    assert (first.span, first.sources[0].location) == (Span(1, 3), Location.ToolOutput("t"))


def test_an_image():
    assert Block.Image({"media_type": "image/png"}).image == ImageData(media_type="image/png")


def test_an_end_and_its_usage(out):
    assert out.end(usage={"input_tokens": 3}).usage == Usage(input_tokens=3)
    assert drive(Steps(), [lambda out: out.end({"reason": "length"})]).finish_reason == "length"


def test_an_end_may_say_nothing():
    reply = drive(Steps(), [lambda out: out.end()], states_finish_reasons=False)
    assert (reply.finish_reason, reply.error) == (None, None)


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ({"name": "f", "args": "{}"}, "CallFragment has no field 'args'"),
        ({"name": "f", "arguments": {}}, r"got `object` - at `\$.arguments`"),
        ("{}", "not a CallFragment or a dict of its fields"),
    ],
)
def test_any_other_value_is_refused_with_the_cause(out, fragment, cause):
    with pytest.raises(TypeError, match=cause):
        out.fragment(0, fragment)
