import uuid

import pytest

from streamspec import Block, CallFragment, Finish, ReplyEvent, drive
from streamspec.reply import ToolFunction
from streamspec.reply.arguments import MAX_ARGUMENT_BYTES
from tests.reply.stepper import Stepper, Steps, calls, natives

Start, Arguments = ReplyEvent.Start, ReplyEvent.Arguments


def streamed(out):
    return [event.json for event in out.events if isinstance(event, Arguments)]


def test_a_call_is_invisible_until_it_has_a_name(out):
    out.piece(0, "c", None, '{"a"')
    out.piece(0, None, "", ":")
    assert out.events == []
    out.piece(0, None, "f", "1")
    out.piece(0, arguments="}")
    assert out.events == [Start(0, "tool_call", "f"), Arguments(0, '{"a":1'), Arguments(0, "}")]
    out.finish(0)
    assert out.events[-1].content.id == "c"


def test_a_call_that_is_never_named_is_dropped_with_a_warning(out, caplog):
    out.piece(0, "c", None, '{"secret": 1}')
    out.finish(0)
    assert (out.end().choice, out.events) == ([], [])
    assert "never named" in caplog.text
    assert "secret" not in caplog.text


@pytest.mark.parametrize("named_first", [True, False])
@pytest.mark.parametrize(
    ("pieces", "text", "arguments"),
    [
        (["null", '{"a":1}'], '{"a":1}', {"a": 1}),
        ([" nu", "ll", " ", "\n", "null", '{"a":1}'], '{"a":1}', {"a": 1}),
        ([" ", '{"a":1}'], ' {"a":1}', {"a": 1}),
        (["nu", "t"], "nut", {}),
        (["nu", " ", "ll", "1"], "nu ll1", {}),
        (["null"], "{}", {}),
        (['{"a":', "null", "}"], '{"a":null}', {"a": None}),
    ],
)
def test_a_null_placeholder_is_held_back_and_discarded(out, named_first, pieces, text, arguments):
    out.piece(0, "c", "f" if named_first else None)
    for piece in pieces:
        out.push(0, piece)
    out.piece(0, name="f")
    assert calls(out.end()) == [("c", "f", arguments)]
    assert "".join(streamed(out)) == text


@pytest.mark.parametrize(
    ("announced", "arguments", "invalid", "json"),
    [
        ({"é": [1, 2]}, {"é": [1, 2]}, None, '{"é":[1,2]}'),
        (None, {}, None, "{}"),
        ('{"a": 1}', {"a": 1}, None, '{"a":1}'),
        ('{"a": 1', {"a": 1}, '{"a": 1', '{"a":1}'),
        ([1, 2], {}, "[1,2]", "{}"),
        (False, {}, "false", "{}"),
    ],
)
def test_a_call_with_no_text_streams_its_latest_announcement(announced, arguments, invalid, json):
    out = Stepper()
    out.open(0, Block.Call("c", "f"), None)
    out.announce(0, {"earlier": 1})
    out.announce(0, announced)
    assert streamed(out) == []
    out.finish(0)
    assert streamed(out) == [json]
    assert out.events[-1].content.function == ToolFunction("f", arguments, invalid)


@pytest.mark.parametrize(("text", "arguments"), [('{"b":2}', {"b": 2}), (" ", {})])
def test_any_argument_text_outranks_an_announcement(out, text, arguments):
    out.open(0, Block.Call("c", "f"), None)
    out.announce(0, {"a": 1})
    out.push(0, text)
    assert calls(out.end()) == [("c", "f", arguments)]


def test_restated_arguments_are_not_streamed(out):
    out.piece(0, "c", "f", '{"a"')
    out.restate(0, '{"b":2}')
    out.piece(1, "d", "g")
    out.restate(1, '{"c":3}')
    assert calls(out.end()) == [("c", "f", {"b": 2}), ("d", "g", {"c": 3})]
    assert streamed(out) == ['{"a"']


def test_a_nameless_call_streams_its_restated_text_once_named(out):
    out.piece(0, "c", None, '{"a"')
    out.restate(0, '{"b":2}')
    out.piece(0, name="f")
    assert streamed(out) == ['{"b":2}']


def test_a_call_keeps_its_argument_text_as_written(out):
    out.whole(0, Block.Call("c", "f"), None, '{ "a": 1.0 }')
    assert out.end().tool_calls()[0].argument_text == '{ "a": 1.0 }'


def test_argument_text_is_capped_in_bytes(out, caplog):
    kept = '{"a":"' + "é" * (MAX_ARGUMENT_BYTES // 2 - 5) + '"}'
    out.piece(0, "c", "f", kept)
    out.push(0, "   ")
    out.push(0, " ")
    out.piece(0, "d", None, "{}")
    assert len(out.events) == 2
    (call,) = out.end().tool_calls()
    assert (call.id, call.invalid_arguments == kept) == ("d", True)
    assert len(caplog.records) == 1


def test_argument_text_may_reach_the_cap(out):
    out.whole(0, Block.Call("c", "f"), None, "{}".ljust(MAX_ARGUMENT_BYTES))
    assert out.end().tool_calls()[0].invalid_arguments is None


def test_the_call_that_ends_first_keeps_a_repeated_id(out, caplog):
    out.open(0, Block.Call("c", "f"), {"id": "c"})
    out.whole(1, Block.Call("c", "g"), {"id": "c"}, "")
    out.finish(0)
    reply = out.end()
    assert [(call.id, call.id_is_local) for call in reply.choice] == [
        ("local0", True),
        ("c", False),
    ]
    assert natives(reply) == [None, {"id": "c"}]
    assert "repeats" in caplog.text


@pytest.mark.parametrize(("has_id_slot", "native"), [(False, None), (True, {"name": "f"})])
def test_a_call_built_with_no_id_keeps_its_native_only_if_that_has_a_slot(has_id_slot, native):
    out = Stepper(has_id_slot=has_id_slot)
    out.piece(0, "null", "f", "{}")
    out.edit(0, lambda _: {"name": "f"})
    out.finish(0)
    (call,) = out.end().choice
    assert (call.id, call.id_is_local, call.native) == ("local0", True, native)


def test_a_call_opened_with_no_id_gets_a_uuid_and_keeps_its_native():
    steps = [lambda out: out.whole(0, Block.Call("", "f"), {"a": 1}), lambda out: out.end(Finish())]
    (call,) = drive(Steps(), steps).choice
    assert (uuid.UUID(call.id).version, call.id_is_local, call.native) == (4, True, {"a": 1})


A, B = {"a": 1}, {"b": 2}
ROUTES = {
    "indices tell calls apart": (
        [(0, "c", "f", '{"a"'), (1, "d", "g", '{"b":2}'), (0, None, None, ":1}")],
        [("c", "f", A), ("d", "g", B)],
    ),
    "no id, or the same, stays with even a complete call": (
        [(0, "c", "f", '{"a":1}'), (0, "", "g", " "), (0, "null", "g", " "), (0, "c", "g", " ")],
        [("c", "f", A)],
    ),
    "a call with no id takes the first that comes": (
        [(0, None, "f", '{"a":1}'), (0, "c", "g", "")],
        [("c", "f", A)],
    ),
    "a new id after a complete call starts another": (
        [(0, "c", "f", '{"a":1}'), (0, "d", None, '{"b":2}'), (0, None, "g", "")],
        [("c", "f", A), ("d", "g", B)],
    ),
    "a new id with a name starts another": (
        [(0, "c", "f", '{"a":1'), (0, "d", "g", '{"b":2}')],
        [("c", "f", A), ("d", "g", B)],
    ),
    "a new id on each piece is one call, with the last id": (
        [(0, "c", "f", ""), (0, "d", None, '{"a":'), (0, "e", None, "1}")],
        [("e", "f", A)],
    ),
    "with no index, an open call's id finds it": (
        [(None, "c", "f", '{"a"'), (None, "d", "g", '{"b":2}'), (None, "c", None, ":1}")],
        [("c", "f", A), ("d", "g", B)],
    ),
    "of several with the id, the lowest index": (
        [(5, "c", "f", '{"a":1}'), (2, "c", "g", '{"b"'), (None, "c", None, ":2}")],
        [("c", "f", A), ("local0", "g", B)],
    ),
    "an id that a call no longer has is a new call's": (
        [(0, "c", "f", '{"a"'), (0, "d", None, ":1}"), (None, "c", "g", '{"b":2}')],
        [("d", "f", A), ("c", "g", B)],
    ),
    "an ended call's id is a new call's": (
        [(0, "c", "f", '{"a":1}'), (0, "d", "h", "{}"), (None, "c", "g", '{"b":2}')],
        [("c", "f", A), ("d", "h", {}), ("local0", "g", B)],
    ),
    "no index and no id continues the latest call": (
        [
            (1, "c", "f", '{"a"'),
            (0, "d", "g", "{}"),
            (1, None, None, ":"),
            (None, None, None, "1}"),
        ],
        [("c", "f", A), ("d", "g", {})],
    ),
    "even after an empty first piece": (
        [(None, "c", "f", ""), (None, None, None, '{"a":1}')],
        [("c", "f", A)],
    ),
    "but not once it is complete": (
        [(None, "c", "f", '{"a":1}'), (None, None, "g", '{"b":2}')],
        [("c", "f", A), ("local0", "g", B)],
    ),
    "nor if it is blank and the piece has a name": (
        [(None, "c", "f", " "), (None, None, "g", '{"b":2}')],
        [("c", "f", {}), ("local0", "g", B)],
    ),
}


@pytest.mark.parametrize(("pieces", "expected"), ROUTES.values(), ids=ROUTES)
def test_a_fragment_reaches_its_call(out, pieces, expected):
    for piece in pieces:
        out.piece(*piece)
    assert calls(out.end()) == expected


@pytest.mark.parametrize(("text", "native"), [("{}", {}), ("", {}), ("{", None)])
def test_a_displaced_call_is_finished_only_if_it_is_complete(out, text, native):
    out.open(0, Block.Call("c", "f"), {})
    out.push(0, text)
    out.piece(0, "d", "g")
    assert out.events[-2].content.native == native


def test_a_block_that_reuses_the_index_of_the_latest_call_is_not_the_latest(out):
    out.piece(0, "c", "f", "{")
    out.close(0)
    out.open(0, Block.Call("d", "g"), None)
    out.piece(None, arguments='{"a":1}')
    out.piece(2**30, name="h")
    assert calls(out.end()) == [("c", "f", {}), ("d", "g", {}), ("local0", "h", A)]


def test_a_fragment_may_be_empty(out):
    out.fragment(0, CallFragment())
    out.piece(0, "c", "f")
    assert calls(out.end()) == [("c", "f", {})]
