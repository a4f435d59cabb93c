import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamspec.reply import ToolFunction
from streamspec.reply.arguments import ArgumentText
from streamspec.strict_json import as_object

TRICKY = st.text('{}[]"\\:, a1\né', max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-99, 99) | TRICKY,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY, inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.dictionaries(TRICKY, VALUES, max_size=3)


@pytest.mark.parametrize(
    ("text", "arguments"),
    [('{"a": 1}', {"a": 1}), ("", {}), (" \n", {}), (" null ", {}), ('"{\\"a\\": 1}"', {"a": 1})],
)
def test_sound_text_gives_its_object(text, arguments):
    assert ToolFunction.parse("f", text) == ToolFunction("f", arguments, None)


@pytest.mark.parametrize("text", ["[1]", "1", "true", '"a"', '""', json.dumps(json.dumps("{}"))])
def test_other_json_is_invalid(text):
    assert ToolFunction.parse("f", text) == ToolFunction("f", {}, text)


@pytest.mark.parametrize(
    ("text", "salvaged"),
    [
        ('{"q":"ab', {"q": "ab"}),
        ('{"q":"ab\\', {"q": "ab"}),
        ('{"q":"a\\"}', {"q": 'a"}'}),
        ('{"a":1,"q":"\\u00', {"a": 1}),
        ('{"a":1,"b":', {"a": 1}),
        ('{"a":[1,2', {"a": [1, 2]}),
        ('{"a":[{"b":true},{', {"a": [{"b": True}, {}]}),
        ('{"a":tru', {}),
        ('{"a":1}{"b":2}', {"a": 1}),
        ("[1,", {}),
        ('{"a":1,"b":NaN}', {"a": 1}),
        ('{"a":1,"b":-Infinity}', {"a": 1}),
        ('{"a":1,"b":"\\ud800"}', {"a": 1}),
        ('{"a":1,"b":"\ud800"}', {"a": 1}),
    ],
)
def test_the_longest_sound_prefix_of_broken_text_is_salvaged(text, salvaged):
    assert ToolFunction.parse("f", text) == ToolFunction("f", salvaged, text)


@pytest.mark.parametrize(("junk", "salvaged"), [(255, {"a": 1}), (256, {})])
def test_only_the_last_cuts_are_tried(junk, salvaged):
    assert ToolFunction.parse("f", '{"a":1}' + " x" * junk).arguments == salvaged


@pytest.mark.parametrize(("depth", "is_valid"), [(100, True), (200, False), (20_000, False)])
def test_excessive_nesting_is_invalid(depth, is_valid):
    text = '{"a":' + "[" * depth + "]" * depth + "}"
    assert (ToolFunction.parse("f", text).invalid_arguments is None) == is_valid


@given(OBJECTS, st.data())
def test_cut_text_is_never_taken_for_whole(arguments, data):
    text = json.dumps(arguments)
    cut = text[: data.draw(st.integers(1, len(text) - 1))]
    function = ToolFunction.parse("f", cut)
    assert function.invalid_arguments == cut
    assert list(function.arguments) == list(arguments)[: len(function.arguments)]


@given(OBJECTS.map(json.dumps) | TRICKY, TRICKY, st.integers(1, 4))
def test_growing_text_is_complete_just_when_it_parses(start, rest, size):
    text, whole = ArgumentText(), start + rest
    for at in range(0, len(whole), size):
        text.add(whole[at : at + size])
        assert text.is_object() == (as_object(whole[: at + size]) is not None)
