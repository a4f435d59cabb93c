import asyncio

import pytest

from streamspec import Block, Driver, Finish, Flow, ProviderError, ReplyEvent, Truncated, drive
from streamspec.reply import Content, Event, FreeDriver, FreeReply, Usage
from tests.reply.stepper import Stepper, Steps, natives, texts

Start, Text, End = ReplyEvent.Start, ReplyEvent.Text, ReplyEvent.End


def say(text):
    return lambda out: out.run(Block.Text(), text)


def stop(out):
    return out.end(Finish(reason="stop"))


def say_and_fail(out):
    out.run(Block.Text(), "a")
    raise ProviderError("overloaded", retryable=True)


class Frames:
    """A reassembler that counts."""

    seen = 0

    def absorb(self, frame):
        self.seen += 1

    def finish(self):
        return {"frames": self.seen}


def test_the_reply_carries_what_the_end_said():
    out = Stepper(provider="acme", requested_model="big")
    usage = Usage(1, 2, 3, 4, 5, 6, 7)
    reply = out.end("paused", usage=usage, response_id="r", model="big-2", provider_reason="PAUSE")
    assert (reply.provider, reply.requested_model, reply.model) == ("acme", "big", "big-2")
    assert (reply.finish_reason, reply.provider_finish_reason) == ("paused", "PAUSE")
    assert (reply.usage, reply.response_id, reply.error, reply.aborted) == (usage, "r", None, False)


def test_what_is_empty_or_unreported_is_none(out):
    reply = out.end(response_id="", model="")
    assert (reply.response_id, reply.model, reply.usage.input_tokens, reply.raw) == (None,) * 4


def test_blocks_of_a_kind_are_joined_with_no_separator(out):
    for block, text in zip([Block.Text(), Block.Reasoning()] * 2, "abcd", strict=True):
        out.run(block, text)
    reply = out.end()
    assert (reply.text(), reply.reasoning(), reply.tool_calls()) == ("ac", "bd", [])


def test_the_end_finishes_the_run_and_closes_the_rest_in_order(out):
    out.open(1, Block.Text(), {"n": 0})
    out.edit(out.run(Block.Text(), "run"), lambda _: {"n": 1})
    out.open(0, Block.Text(), {"n": 2})
    out.push(0, "b")
    out.push(1, "a")
    out.end()
    ends = [(event.part, event.content.native) for event in out.events[-3:]]
    assert ends == [(0, None), (1, {"n": 1}), (2, None)]


def test_no_frame_is_read_after_the_end():
    frames = iter([say("a"), stop, "unread"])
    assert drive(Steps(), frames).text() == "a"
    assert list(frames) == ["unread"]


def test_frames_pushed_after_the_end_are_ignored(out):
    reply = out.end()
    assert (out.driver.push(say("late")), out.driver.finish()) == ([], [])
    assert (out.driver.wants_frames, out.driver.result()) == (False, reply)


@pytest.mark.parametrize(
    ("reason", "cut"), [("length", False), ("content_filter", False), ("refusal", True)]
)
def test_a_call_cut_off_before_any_text_is_invalid(out, reason, cut):
    out.open(0, Block.Call("c", "f"), None)
    out.announce(0, {})
    (call,) = out.end(reason, cut).choice
    assert (call.arguments, call.invalid_arguments, call.argument_text) == ({}, "", "")
    assert out.events == [Start(0, "tool_call", "f"), End(0, call)]


@pytest.mark.parametrize("text", ["", '{"a":1}'])
def test_an_abandoned_call_is_invalid_whatever_its_text(out, text):
    out.piece(0, "c", "f", text)
    assert out.driver.call_id(0) == "c"
    out.abandon(0)
    (call,) = out.end().choice
    assert (call.invalid_arguments, out.events[-1]) == (text, End(0, call))
    assert len(out.events) == (3 if text else 2)


@pytest.mark.parametrize("block", [Block.Text(), Block.Call("c", "f")])
def test_a_block_abandoned_without_keep_ends_and_leaves_no_trace(out, block):
    out.open(0, block, {"n": 0})
    out.push(0, "{}")
    out.abandon(0, keep=False)
    assert (type(out.events[-1]), out.driver.partial().choice) == (End, [])
    out.whole(1, Block.Call("c", "g"), {"n": 1}, "{}")
    (call,) = out.end().choice
    assert (call.id, call.name, call.native) == ("c", "g", {"n": 1})


def test_a_token_limit_leaves_other_calls_valid(out):
    out.whole(0, Block.Call("c", "f"), None, "")
    out.piece(1, "d", "g", "{}")
    assert [call.invalid_arguments for call in out.end("length").choice] == [None, None]


@pytest.mark.parametrize(
    ("states_reasons", "reason", "is_open", "given", "error"),
    [
        (True, "stop", False, None, None),
        (True, "length", True, None, None),
        (True, "content_filter", True, None, "a tool call was still open when the reply ended"),
        (True, None, False, None, "the reply ended with no finish reason"),
        (True, "stop", True, None, "a tool call was still open when the reply ended"),
        (True, None, True, "boom", "boom"),
        (False, None, True, None, None),
        (False, "stop", False, "boom", "boom"),
    ],
)
def test_a_doubtful_reply_is_returned_with_an_error(states_reasons, reason, is_open, given, error):
    out = Stepper(states_finish_reasons=states_reasons)
    out.piece(0, "c", "f", "{}")
    if not is_open:
        out.finish(0)
    reply = out.end(reason, error=given)
    assert (reply.error, len(reply.choice)) == (error, 1)


@pytest.mark.parametrize(
    ("name", "sent", "reason"),
    [("f", "stop", "tool_calls"), ("f", "length", "length"), (None, "stop", "stop")],
)
def test_stop_becomes_tool_calls_if_there_is_a_call(out, name, sent, reason):
    out.piece(0, "c", name, "{}")
    assert out.end(sent).finish_reason == reason


class EndsAtEof(Steps):
    def eof(self, out):
        return stop(out)


class AsksForMoreAtEof(Steps):
    def eof(self, out):
        return Flow.More


def test_eof_may_end_the_reply():
    driver = Driver(EndsAtEof())
    driver.push(say("a"))
    assert driver.finish() == [End(0, Content.Text("a"))]
    assert driver.result().text() == "a"


@pytest.mark.parametrize("decoder", [Steps(), AsksForMoreAtEof()])
def test_frames_that_run_out_are_truncated(decoder):
    with pytest.raises(Truncated) as caught:
        drive(decoder, [say("a")], reassembler=Frames())
    assert isinstance(caught.value, ProviderError)
    partial = caught.value.partial
    assert (partial.text(), partial.error, partial.raw) == ("a", str(caught.value), {"frames": 1})


def test_pushed_events_come_before_the_failure_and_open_items_never_end():
    driver = Driver(Steps())
    assert driver.push(say_and_fail) == [Start(0, "text"), Text(0, "a")]
    for call in (lambda: driver.push(stop), driver.finish, driver.result):
        with pytest.raises(ProviderError, match="overloaded"):
            call()


def test_a_failure_with_no_events_before_it_is_raised_at_once():
    with pytest.raises(ProviderError, match="index 3: No item is open"):
        Driver(Steps()).push(lambda out: out.push(3, "a"))


def test_streamed_events_come_before_the_failure():
    events = []
    with pytest.raises(ProviderError, match="overloaded") as caught:
        events.extend(Driver(Steps()).stream([say_and_fail, stop]))
    assert events == [Start(0, "text"), Text(0, "a")]
    assert caught.value.retryable


def test_a_transport_error_fails_the_reply():
    def frames():
        yield say("a")
        raise ConnectionError("reset")

    driver = Driver(EndsAtEof())
    with pytest.raises(ConnectionError):
        list(driver.stream(frames()))
    assert (driver.partial().text(), driver.partial().error) == ("a", "reset")


@pytest.mark.parametrize("last", [stop, say("b")])
def test_frames_may_arrive_asynchronously(last):
    async def frames():
        yield say("a")
        yield last

    async def read(driver):
        return [event async for event in driver.astream(frames())]

    expected = list(Driver(EndsAtEof()).stream([say("a"), last]))
    assert isinstance(expected[-1], End)
    assert asyncio.run(read(Driver(EndsAtEof()))) == expected


def test_there_is_no_result_before_the_end(out):
    with pytest.raises(RuntimeError, match="has not ended"):
        out.driver.result()


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="no option 'provder'"):
        Driver(Steps(), provder="acme")


def test_a_partial_reply_has_no_open_call_and_nothing_to_replay(out):
    out.order_by_index()
    out.whole(4, Block.Call("c", "f"), {"n": 4}, "{}")
    out.whole(3, Block.Opaque(True), {"n": 3}, "")
    out.piece(2, "d", "g", "{}")
    out.open(1, Block.Text(), {"n": 1})
    out.push(1, "streamed")
    out.restate(1, "never seen")
    out.open(5, Block.Reasoning(), {"n": 5})
    out.push(5, "hm")
    out.lead(5)
    with pytest.raises(Truncated):
        out.driver.finish()
    partial = out.driver.partial()
    assert partial.choice[:3] == [
        Content.Reasoning("hm"),
        Content.Text("streamed"),
        Content.Opaque({"n": 3}, False),
    ]
    assert [call.id for call in partial.tool_calls()] == ["c"]
    assert (natives(partial), partial.aborted) == ([None] * 4, False)


def test_a_consumer_that_stops_reading_gets_only_what_it_took():
    def everything(out):
        out.run(Block.Text(), "a")
        out.run(Block.Text(), "b")
        return stop(out)

    driver = Driver(Steps())
    events = driver.stream([everything])
    assert [next(events), next(events)] == [Start(0, "text"), Text(0, "a")]
    partial = driver.partial()
    assert (texts(partial), partial.aborted, partial.error) == (["a"], True, None)


def test_an_unknown_payload_reaches_the_consumer_in_order_and_hidden(out):
    out.run(Block.Text(), "a")
    out.unknown({"key": "secret"})
    out.run(Block.Text(), "b")
    assert out.events[2].value == {"key": "secret"}
    assert repr(out.events[2]) == "Unknown(<16 characters of JSON>)"
    assert out.end().choice == [Content.Text("ab")]


@pytest.mark.parametrize(("body", "raw"), [(None, {"frames": 2}), ({"whole": 1}, {"whole": 1})])
def test_a_completions_raw_is_the_body_or_else_the_reassembled_document(body, raw):
    assert drive(Steps(), [say("a"), stop], reassembler=Frames(), body=body).raw == raw


def test_a_free_operation_emits_its_own_events():
    steps = [lambda out: out.event([0.5]), lambda out: out.unknown(1), lambda out: out.end("done")]
    driver = FreeDriver(Steps())
    assert list(driver.stream(steps)) == [Event([0.5]), ReplyEvent.Unknown(1)]
    assert driver.result() == FreeReply([[0.5]], "done", raw=None)


@pytest.mark.parametrize(("body", "raw"), [(None, {"n": 2}), ({"whole": 1}, {"whole": 1})])
def test_a_free_replys_raw_is_the_body_or_else_the_latest_recorded(body, raw):
    steps = [lambda out: out.raw({"n": 1}), lambda out: out.raw({"n": 2}), lambda out: out.end(0)]
    assert FreeDriver(Steps(), body=body).run(steps).raw == raw


def test_a_free_operation_can_be_truncated():
    with pytest.raises(Truncated):
        FreeDriver(Steps()).run([lambda out: out.event(1)])
