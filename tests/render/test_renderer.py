"""Settings, errors, thinking and hooks."""

import logging
import re
from types import SimpleNamespace

import pytest

from streamspec import StreamRenderer
from tests.render.markup import (
    BROKEN,
    CLOSE,
    END_INVOKE,
    END_VALUE,
    LS,
    OPEN,
    block,
    channels,
    invoke,
    plain,
    rendered,
    start_invoke,
    start_value,
    started,
    value,
)

IN_BASH = OPEN + start_invoke("bash") + start_value("command")
OLD = OPEN + start_invoke("edit") + value("path", "a.py") + value("old", "x")
NEW = value("new", "y") + END_INVOKE + CLOSE
IN_THINK = (
    "Tool calls are not allowed inside <think></think>; finish thinking before emitting DSML."
)


def test_a_sink_with_two_methods_gets_banners_and_notices_as_visible_text():
    visible = []
    sink = SimpleNamespace(visible_text=visible.append, think_text=visible.append)
    renderer = StreamRenderer(sink)
    renderer.push("<think></think>" + block(invoke("bash", command="")) + OPEN)
    renderer.finish()
    assert "".join(visible) == "\n🛠️ $ \n[tool call interrupted]\n"
    assert all(visible)
    assert renderer.sink() is renderer.sink_mut() is renderer.into_sink() is sink


def test_notices_fall_back_to_the_tool_channel():
    tool = []
    sink = SimpleNamespace(visible_text=print, think_text=print, tool_text=tool.append)
    StreamRenderer(sink).push(BROKEN)
    assert tool == ["[invalid tool call: unexpected DSML tag: <oops>]\n"]


def test_mistaken_arguments_are_named():
    with pytest.raises(TypeError, match="a sink needs visible_text and think_text"):
        StreamRenderer(object())
    with pytest.raises(ValueError, match="no format 'xml'"):
        started(format="xml")
    with pytest.raises(TypeError, match="a list of names"):
        started(tool_names="bash")


@pytest.mark.parametrize("format", ["dsml-strict", "dsml"])
def test_the_stream_ends_once(format):
    renderer = started(IN_BASH, format=format)
    renderer.finish()
    renderer.finish()
    assert renderer.sink().error == "[tool call interrupted]\n"
    with pytest.raises(Exception, match="has been finished"):
        renderer.push("more")


def test_settings_can_change_between_chunks():
    renderer = started("<think>a")
    renderer.set_show_thinking(False)
    renderer.set_show_tool_calls(False)
    renderer.push("b</think>" + LS)
    assert channels(renderer.sink()) == ("\n", "a", "", "")


def test_blocks_add_up():
    sink, end = rendered(LS + "and" + block(invoke("bash", command="pwd")))
    assert channels(sink) == ("and", "", "🛠️ $ ls\n\n🛠️ $ pwd\n", "")
    assert [call.arg_value("command") for call in end.calls] == ["ls", "pwd"]
    assert started(LS + OPEN).wants_greedy_sampling()


def test_an_open_block_is_incomplete_only_until_it_closes():
    renderer = started(LS[:-1])
    assert renderer.finished().error == "incomplete DSML tool call"
    renderer.push(">")
    assert renderer.finished().error is None


def test_after_an_error_blocks_are_shown_but_do_not_count():
    sink, end = rendered(LS + BROKEN + invoke("bash", command="rm") + CLOSE + "|DSML| bye")
    assert sink.tool == "🛠️ $ ls\n🛠️ $ rm\n"
    assert sink.visible == "|DSML| bye"
    assert sink.error == "[invalid tool call: unexpected DSML tag: <oops>]\n"
    assert plain(end.calls) == [("bash", [("command", "ls")])]


def test_a_frozen_renderer_ignores_think_tags():
    sink, end = rendered(BROKEN + "</think>a<think>b", freeze_on_error=True)
    assert (sink.visible, sink.think, end.ended_in_think) == ("", "", False)


def test_a_notice_starts_a_line_when_banners_are_hidden():
    sink, _ = rendered("Try" + BROKEN, show_tool_calls=False)
    assert (sink.visible, sink.tool) == ("Try\n", "")


def test_no_text_is_lost_at_a_bracket():
    assert rendered("</think>< 5")[0].visible == "\n< 5"
    assert rendered(IN_BASH + "cat <")[0].tool == "🛠️ $ cat <\n"


def test_a_broken_off_opener_is_not_greedy():
    assert started("<｜D").wants_greedy_sampling()
    assert not started("<｜D<").wants_greedy_sampling()


def test_control_characters_reach_the_calls_unchanged():
    _, end = rendered(block(invoke("bash", command="\x1b[2J\0\r\n")))
    assert end.calls[0].arg_value("command") == "\x1b[2J\0\r\n"


def test_a_wrapper_quoted_in_thinking_does_not_swallow_the_answer():
    sink, end = rendered(f"<think>use {OPEN} to start</think>Answer")
    assert channels(sink) == ("\nAnswer", f"use {OPEN} to start", "", "")
    assert (end.error, end.dsml_in_think) == (None, True)


def test_a_block_that_leaves_thinking_catches_up():
    renderer = started("<think>" + IN_BASH + "ls" + END_VALUE)
    assert (renderer.sink().tool, renderer.finished().error) == ("", IN_THINK)
    renderer.push("</think>" + END_INVOKE + CLOSE)
    end = renderer.finished()
    assert renderer.sink().tool == "🛠️ $ ls\n"
    assert (len(end.calls), end.error, end.in_think_rejected) == (1, None, False)


@pytest.mark.parametrize("allowed", [False, True])
@pytest.mark.parametrize(
    ("ending", "error"),
    [("", "incomplete DSML tool call"), (END_VALUE + "<b>", "unexpected DSML tag: <b>")],
)
def test_a_think_closer_in_a_value_is_real_if_the_block_fails(allowed, ending, error):
    sink, end = rendered(*f"<think>{IN_BASH}ls</think>Hi{ending}", thinking_tool_calls=allowed)
    assert (end.error, end.ended_in_think, end.in_think_rejected) == (error, False, False)
    assert (sink.visible, sink.tool) == ("", "🛠️ $ ls</think>Hi\n")


def test_a_good_block_after_an_ignored_one_counts():
    _, end = rendered(f"<think>{LS}</think>{LS}", freeze_on_error=True)
    assert (len(end.calls), end.error) == (1, IN_THINK)


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        (f'<invoke name="{"x" * 200}">\n', True),
        ("<tool_call>" + " " * 200 + "is a tag\n", False),
        ("  ```\n<tool_call>\n", False),
        ("~~~\n```\n<tool_call>\n", False),
        ("~~~\n~~~\n<tool_call>\n", True),
        ("a</think><tool_call>", True),
        (f"a{LS}<tool_call>", False),
    ],
)
def test_a_pseudo_tool_is_judged_by_its_whole_line(text, is_reported):
    assert ("is not a tool call" in rendered(text)[0].error) == is_reported


def test_the_preflight_hook_sees_the_call_when_old_closes():
    seen = []
    renderer = started(OLD, preflight=seen.append)
    renderer.push(NEW + block(invoke("post", old="z")))
    assert plain(seen) == [("edit", [("path", "a.py"), ("old", "x")])]
    assert renderer.preflight_error() is None


def test_a_failed_preflight_names_the_stop():
    renderer = started(OLD, preflight=lambda call: "no match")
    renderer.finish()
    assert renderer.preflight_error().endswith("failed before new was generated: no match")
    assert renderer.sink().error == "[tool call stopped: edit old selector failed]\n"


def test_a_hook_may_raise_and_then_is_not_called_again():
    seen = []

    def hook(call):
        seen.append(call)
        raise FileNotFoundError("a.py is gone")

    renderer = started((OLD + NEW) * 2, preflight=hook)
    assert renderer.preflight_error().endswith(": a.py is gone")
    assert (len(seen), len(renderer.finished().calls), renderer.finished().error) == (1, 2, None)


def test_a_silent_block_has_no_preflight():
    assert started("<think>" + OLD + NEW, preflight=lambda call: "no").preflight_error() is None


def test_invalid_and_ignored_blocks_are_logged(caplog):
    rendered(f"<think>{LS}</think>{BROKEN} after {IN_BASH}")
    assert [re.sub(r"^\[\d+\]", "[T]", message) for message in caplog.messages] == [
        f"[T] tool calling is not allowed inside <think></think>\n---\n{LS}\n===\n",
        f"[T] unexpected DSML tag: <oops>\n---\n{BROKEN}\n===\n",
    ]


def test_a_replay_logs_nothing_and_cuts_nothing(caplog):
    sink, _ = rendered(BROKEN + "rest", replay=True)
    assert (sink.visible, caplog.messages) == ("rest", [])


def test_the_log_is_silent_unless_configured(capsys, monkeypatch):
    monkeypatch.setattr(logging.getLogger("streamspec.render"), "propagate", False)
    rendered(BROKEN)
    assert capsys.readouterr() == ("", "")


def test_a_failing_log_does_not_stop_the_stream(monkeypatch):
    monkeypatch.setattr(logging.getLogger("streamspec.render"), "filters", [lambda record: 1 / 0])
    assert rendered(BROKEN + "rest")[0].visible == "rest"


def test_new_makes_a_renderer_whose_repr_names_its_sink():
    sink = started("").sink()
    renderer = StreamRenderer.new(sink)
    renderer.push("Hi")
    assert sink.visible == "Hi"
    assert repr(renderer).startswith(f"StreamRenderer(sink={sink!r}, state=")


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="expected text, not bytes"):
        started("").push(b"Hi")


def test_a_hook_that_answers_with_a_bool_is_told_what_to_return():
    with pytest.raises(TypeError, match="returns a message or None, not False"):
        started(OLD, preflight=lambda call: False)
