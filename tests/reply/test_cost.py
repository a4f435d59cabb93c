"""Long replies. Work is counted rather than timed."""

import sys

import pytest

from streamspec import Block, CallFragment, Finish, drive, strict_json
from tests.reply.stepper import Steps


def one_call(index, new_ids):
    def write(out, size):
        out.fragment(index, CallFragment("c", "f", '{"a":['))
        for number in range(size):
            out.fragment(index, CallFragment(str(number) if new_ids else None, None, "{},"))
        out.fragment(index, CallFragment(arguments="{}]}"))

    return write


def many_calls(out, size):
    for number in range(size):
        out.fragment(number, CallFragment("same", "f", "{"))
        out.fragment(None, CallFragment("same", None, " "))


def many_texts(out, size):
    for number in range(size):
        out.open(number, Block.Text(), None)
        out.push(number, "a")
        out.finish_open()


def reply_of(write, size):
    return drive(Steps(), [lambda out: write(out, size), lambda out: out.end(Finish())])


def lines_run(write, size):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    outer = sys.gettrace()
    sys.settrace(trace)
    try:
        reply_of(write, size)
    finally:
        sys.settrace(outer)
    return count


@pytest.mark.parametrize(
    "write", [one_call(0, False), one_call(0, True), one_call(None, False), many_calls, many_texts]
)
def test_twice_the_writes_is_twice_the_work(write):
    assert lines_run(write, 600) < 2.1 * lines_run(write, 300)


@pytest.mark.parametrize(("index", "new_ids"), [(0, True), (None, False)])
def test_arguments_are_not_parsed_again_for_each_fragment(index, new_ids, monkeypatch):
    parsed, loads = [], strict_json.loads
    monkeypatch.setattr(strict_json, "loads", lambda text: parsed.append(text) or loads(text))
    (call,) = reply_of(one_call(index, new_ids), 100_000).tool_calls()
    assert (len(call.arguments["a"]), len(parsed)) == (100_001, 1)
