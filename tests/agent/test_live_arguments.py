import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamspec import Arguments, LiveArguments, Parser

TEXTS = st.text(list('ab"\\/\n\0é😀{['), max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


def after(*fragments):
    live = LiveArguments()
    for fragment in fragments:
        live.push(fragment)
    return live.value


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("", {}),
        ('{"pa', {}),
        ('{"path": ', {}),
        ('{"path": "', {"path": ""}),
        ('{"path": "a\\n\\', {"path": "a\n"}),
        ('{"face": "a\\ud83d', {"face": "a"}),
        ('{"face": "a\\ud83d\\ude00', {"face": "a😀"}),
        ('{"n": 12', {}),
        ('{"n": 12 ', {"n": 12}),
        ('{"a": [true, {"b": ["x", "y', {"a": [True, {"b": ["x", "y"]}]}),
        ('{"a": [[], {}], "b": "', {"a": [[], {}], "b": ""}),
    ],
)
def test_it_shows_what_is_settled_and_the_open_string(text, arguments):
    assert after(text) == after(*text) == arguments


@pytest.mark.parametrize(
    "rest",
    [
        *('"b": 2}', ', "b" 2}', ", b: 2}", ', "b": NaN}', ', "b": 01}', ', "b": ]', '], "b": 2'),
        ', "a": "again"}',
        *('}{"b": 2}', ', "\\x": 2}', ', "\\ud800": 2}', ', "\n": 2}', f', "b": {"9" * 999}}}'),
    ],
    ids=lambda rest: rest[:20],
)
def test_it_stops_at_what_is_not_json(rest):
    text = '{"a": 1 ' + rest
    assert after(text) == after(*text) == {"a": 1}


@pytest.mark.parametrize("text", ["[1]", '"{}"', "null ", "k"])
def test_only_an_object_is_arguments(text):
    assert after(text, '{"a": 1}') == {}


def test_nesting_stops_where_a_call_would_be_invalid():
    assert json.dumps(after('{"a":', "[" * 100_000)).count("[") == 127


@given(st.dictionaries(TEXTS, VALUES, max_size=3), st.booleans(), st.sampled_from([None, 1]))
def test_every_prefix_reads_the_same_however_it_is_cut(arguments, is_ascii, indent):
    text, live = json.dumps(arguments, ensure_ascii=is_ascii, indent=indent), LiveArguments()
    for end, character in enumerate(text, 1):
        assert live.push(character) == after(text[:end])
    assert live.value == arguments


def test_a_file_shows_while_the_model_writes_it():
    opening = '<｜DSML｜invoke name="write"><｜DSML｜parameter name="body" string="true">'
    parser, live, shown = Parser(), LiveArguments(), []
    for chunk in (opening, 'print("', 'hi")'):
        for event in parser.push(chunk):
            if isinstance(event, Arguments):
                live.push(event.text)
        shown.append(copy.copy(live.value))
    assert shown == [{"body": ""}, {"body": 'print("'}, {"body": 'print("hi")'}]
