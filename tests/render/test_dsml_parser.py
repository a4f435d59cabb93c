"""The strict parser on its own."""

import pytest
from hypothesis import given

from streamspec import TOOL_START_SCAN_HOLD, DsmlParser, DsmlState, find_tool_start
from tests.render.markup import (
    BROKEN,
    CLOSE,
    END_VALUE,
    LS,
    OPEN,
    block,
    cut_up,
    invoke,
    plain,
    start_invoke,
    start_value,
    value,
)


def fed(*chunks):
    parser = DsmlParser()
    for chunk in chunks:
        parser.feed(chunk)
    return parser


def test_the_states_of_one_block():
    parser = DsmlParser()
    for chunk, state in [
        ("prose <｜DS", DsmlState.Search),
        ("ML｜tool_calls>" + start_invoke("f"), DsmlState.Structural),
        (start_value("k"), DsmlState.ParamValue),
        (END_VALUE + "<", DsmlState.Structural),
        (CLOSE[1:], DsmlState.Done),
        (BROKEN, DsmlState.Done),
    ]:
        parser.feed(chunk)
        assert (parser.state, parser.error) == (state, "")
    assert (plain(parser.calls), parser.pending_call()) == ([("f", [("k", "")])], None)


@pytest.mark.parametrize("opener", ["<DSML｜tool_calls>", start_invoke("f"), "<tool_calls>"])
def test_only_a_whole_marker_opens_the_block(opener):
    parser = fed(opener + "<")
    assert (parser.state, parser.raw) == (DsmlState.Search, "")


def test_raw_is_the_block_with_a_standard_opener():
    assert fed("a<｜SSML｜tool_calls｜>" + LS[len(OPEN) :] + "b").raw == LS
    assert fed(BROKEN + "b").raw == BROKEN
    assert fed(LS[:-45]).raw == LS[:-45]


def test_the_pending_call_is_a_copy_with_the_closed_arguments():
    parser = fed(OPEN + start_invoke("f") + value("a", "1") + start_value("b") + "2")
    parser.pending_call().args.clear()
    assert plain([parser.pending_call()]) == [("f", [("a", "1")])]


def test_a_repeated_argument_is_kept_and_the_first_is_looked_up():
    (call,) = fed(block(start_invoke("f") + value("k", "1") + value("k", "2"))).calls
    assert (len(call.args), call.arg_value("k"), call.arg_value("j")) == (2, "1", None)


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        ("</｜DSML", False),
        ("</｜DSML｜", True),
        ("</SSML｜parameter ｜", True),
        ("</｜DSML｜c", False),
        ("</｜DSML｜parameter" + " " * 30 + "｜" + " " * 30, False),
        (END_VALUE, False),
    ],
)
def test_a_closer_in_progress(tail, expected):
    assert fed(OPEN + start_invoke("f") + start_value("k") + tail).param_close_prefix is expected


@pytest.mark.parametrize(
    ("inside", "error"),
    [
        (start_invoke(""), "tool invoke without name"),
        (start_value("k"), "tool invoke without name"),
        ('<｜DSML｜invoke filename="x">', "tool invoke without name"),
        ('<｜DSML｜invoke title="a name="b">', "tool invoke without name"),
        (END_VALUE, f"unexpected DSML tag: {END_VALUE}"),
        ("<think>", "unexpected DSML tag: <think>"),
        ("é" * 90 + ">", "unexpected DSML tag: " + "é" * 80),
        ("x" * 5000, "DSML tag is longer than 4096 characters: " + "x" * 80),
    ],
    ids=lambda text: text[:30],
)
def test_errors(inside, error):
    parser = fed(OPEN + inside + LS)
    assert (parser.state, parser.error, parser.calls) == (DsmlState.Error, error, [])


def test_a_value_past_the_limit_is_refused():
    parser = fed(OPEN + start_invoke("f") + start_value("k"), "x" * (2**24 + 1))
    assert parser.error == "parameter value is longer than 16777216 characters"
    assert parser.pending_call() is None


def test_harmless_oddities():
    parser = fed(OPEN + "<｜DSML｜tool_calls｜>" + start_invoke("$HOME") + invoke("g") + CLOSE)
    assert plain(parser.calls) == [("$HOME", []), ("g", [])]


def test_reset_searches_again():
    parser = fed(BROKEN)
    parser.reset()
    parser.feed(LS)
    assert (parser.state, parser.error, len(parser.calls)) == (DsmlState.Done, "", 1)


@given(cut_up())
def test_chunking_changes_nothing(chunks):
    one, other = (
        (p.state, p.calls, p.error, p.raw, p.pending_call(), p.param_close_prefix)
        for p in (fed(OPEN, *chunks), fed(OPEN + "".join(chunks)))
    )
    assert one == other


@pytest.mark.parametrize("opener", [OPEN, "<SSML｜tool_calls｜>", "<tool_calls>"])
def test_the_first_complete_wrapper_is_found_by_string_index(opener):
    assert find_tool_start(f"é <{opener} {OPEN}") == 3
    assert find_tool_start(opener[:-1] + start_invoke("f")) is None
    assert len(opener) < TOOL_START_SCAN_HOLD
