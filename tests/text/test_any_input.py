"""What holds of every input, however damaged."""

import copy
import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamspec import Arguments, CallEnd, CallStart, Fault, Parser, Text, Thinking, parse
from streamspec_machines.dsml import AlreadyFinished
from tests.text.markup import END_OF_SENTENCE, M, block, calls_of, feed, invoke, parameter

MARKERS = [M, "|DSML|", " ｜｜ DSML ‖ ", "SSML｜"]
TAGS = ["tool_calls", " calls", "tool", "invoke", "parameter", "param", "cmd", 'invoke name="f"']
TAGS += ['invoke name="g"/', 'parameter name="a" string="true"', 'parameter name="b"']
TAGS += ['parameter name="a" string="false"']
SCRAPS = [
    *'<>/|\n\r `"\\{}1',
    "```",
    "~~~",
    "<think>",
    "</think>",
    END_OF_SENTENCE,
    "word ",
    "x" * 300,
]

tags = st.builds("<{}{}{}>".format, *map(st.sampled_from, (["", "", "/"], MARKERS, TAGS)))
scraps = st.sampled_from(SCRAPS) | st.text(max_size=3)
soup = st.lists(tags | scraps, max_size=20).map("".join)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)
values = st.lists(scraps, max_size=5).map("".join) | json_values
arguments = st.dictionaries(st.sampled_from(["a", "b", "é\\"]), values, max_size=3)
calls = st.lists(st.tuples(st.sampled_from("fg"), arguments), min_size=1, max_size=3)
options = st.fixed_dictionaries(
    {"begin_in_think": st.booleans(), "thinking_tool_calls": st.booleans()}
)


def written(some_calls):
    def one(key, value):
        return parameter(
            key, *((value, "true") if isinstance(value, str) else (json.dumps(value), "false"))
        )

    return block(
        *(invoke(name, *(one(*item) for item in given.items())) for name, given in some_calls)
    )


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(["", "a ", "<think>", "a</think>"])) + written(draw(calls))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(tags | scraps) + text[start + draw(st.integers(0, 30)) :]
    return text


inputs = soup | damaged()


def joined(events, kind):
    return "".join(event.text for event in events if isinstance(event, kind))


def story(events):
    """The events, with adjacent fragments joined."""
    told = []
    for event in map(copy.copy, events):
        if told and hasattr(event, "text") and type(event) is type(told[-1]):
            told[-1].text += event.text
        else:
            told.append(event)
    return told


@given(calls, st.sampled_from(["", "Before.\n"]), st.sampled_from(["", "\nAfter."]))
def test_any_calls_come_back_as_they_were_written(some_calls, before, after):
    result = parse(before + written(some_calls) + after)
    assert (calls_of(result), result.text, result.error) == (some_calls, before + after, None)


@given(inputs, options, st.lists(st.integers(0, 600), max_size=12))
def test_any_chunking_gives_the_same_events_and_result(text, options, cuts):
    events, result = feed([text], **options)
    pieces = [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    for chunks in (text, pieces):
        other_events, other_result = feed(chunks, **options)
        assert (story(other_events), other_result) == (story(events), result)


@given(inputs, options)
def test_events_tell_the_same_story_as_the_result(text, options):
    events, result = feed([text], **options)
    assert (joined(events, Text), joined(events, Thinking)) == (result.text, result.thinking)
    assert next((event for event in events if isinstance(event, Fault)), None) == result.error
    starts = [event for event in events if isinstance(event, CallStart)]
    assert [start.index for start in starts] == list(range(len(starts)))
    ends = [event for event in events if isinstance(event, CallEnd)]
    assert [end.call for end in ends] == result.calls
    assert len(ends) == len(starts) or result.error
    for end in ends:
        own = [event for event in events if getattr(event, "index", None) == end.index]
        assert json.loads(joined(own, Arguments)) == end.call.arguments
        assert own[0].name == end.call.name


@given(inputs, st.booleans())
def test_no_prefix_delivers_a_call_that_the_whole_does_not(text, thinking_tool_calls):
    whole = parse(text, thinking_tool_calls=thinking_tool_calls).calls
    parser = Parser(thinking_tool_calls=thinking_tool_calls)
    for piece in re.findall(r"(?s)[a-z]{1,4}|.", text)[:150]:
        parser.push(piece)
        cut = copy.deepcopy(parser)
        cut.finish()
        result = cut.result()
        if "missing_think_closer" not in result.repairs:
            assert result.calls == whole[: len(result.calls)]


@given(st.lists(scraps.filter(lambda scrap: scrap != END_OF_SENTENCE), max_size=20).map("".join))
def test_text_without_markup_passes_unchanged(text):
    assert parse("a" + text).text == "a" + text


@given(damaged())
def test_prose_around_any_damage_is_kept(text):
    closers = f'"\n</{M}parameter></{M}invoke></{M}tool_calls>'
    result = parse(f"Before.\n{text}{closers}\nAfter.")
    assert result.text.startswith("Before.\n")
    assert result.text.endswith("\nAfter.")


@given(inputs.map(lambda text: re.sub("[`~]", "", text)), options)
def test_no_marked_tag_reaches_text_outside_code(text, options):
    tag = re.compile(rf'</?{M}(invoke|parameter|tool_calls)( name="\w")?>')
    events, _ = feed([text], **options)
    assert not [event for event in events if isinstance(event, Text) and tag.search(event.text)]


def test_a_finished_parser_refuses_more_and_keeps_its_result():
    parser = Parser()
    parser.push("a")
    parser.finish()
    for late in (lambda: parser.push("b"), parser.finish):
        with pytest.raises(AlreadyFinished, match="make a new parser"):
            late()
    assert parser.result().text == "a"


def test_bytes_are_refused_with_a_type_error():
    with pytest.raises(TypeError):
        Parser().push(b"a")
