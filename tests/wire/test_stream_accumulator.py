"""`StreamAccumulator` on well-formed streams and on all others."""

import asyncio
import copy
import json
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamspec import StreamAccumulator, StreamEvent, WireError
from streamspec import WireStreamEvent as Event
from streamspec.wire import ConversationTurn, Message, Response, TextBlock, ToolCall, Usage

Text, Open, Piece, End = (
    Event.TextDelta,
    Event.ToolCallStart,
    Event.ToolCallDelta,
    Event.ToolCallEnd,
)
START, STOP = Event.message_start("small", "openai"), Event.MessageStop("stop")
REFUSAL = WireError("rate_limit", "slow down", "anthropic", retryable=True)
ERROR = Event.Error(REFUSAL)


def result(id, content):
    return Message("tool", content, tool_call_id=id)


def turn(text="", calls=(), results=(), blocks=()):
    answer = Message("assistant", text, list(blocks), list(calls))
    return Event.TurnComplete(ConversationTurn(Message("user", "Well?"), answer, list(results)))


CONTENT = [
    Text("x"),
    Open("a", "f"),
    Piece("a", "1"),
    End("a", "f", "1"),
    Event.ToolResult("a", "r"),
    Event.Usage(Usage(1, 1, 2)),
    turn("x"),
]


def fed(*events):
    """Pushes every event, and holds `push` to raising for an error event and for no other."""
    accumulator = StreamAccumulator()
    for event in events:
        if isinstance(event, Event.Error):
            with pytest.raises(WireError) as raised:
                accumulator.push(event)
            assert raised.value is event.error
        else:
            assert accumulator.push(event) is None
    return accumulator


def response(*events):
    return fed(START, *events, STOP).finish()


def calls(*events):
    return [(c.id, c.name, c.arguments) for c in response(*events).messages[0].tool_calls]


def failure(accumulator):
    with pytest.raises(WireError) as raised:
        accumulator.finish()
    return raised.value


def complaint(accumulator):
    """The message of a failure that is the stream's and not the provider's."""
    error = failure(accumulator)
    assert (error.kind, error.provider, error.retryable) == ("stream", None, False)
    return error.message


def readings(accumulator):
    return accumulator.protocol_version(), accumulator.text(), accumulator.usage()


class TestReading:
    def test_a_new_accumulator_is_empty(self):
        assert readings(StreamAccumulator()) == (None, "", None)
        assert StreamAccumulator().is_complete() is False

    @pytest.mark.parametrize("ending", [[], [STOP], [ERROR]])
    def test_what_has_come_stays_readable(self, ending):
        accumulator = fed(START, Text("so "), Event.Usage(Usage(3)), Text("far"), *ending)
        assert readings(accumulator) == (1, "so far", Usage(3))

    @pytest.mark.parametrize("terminal", [STOP, ERROR])
    @pytest.mark.parametrize("before", [[], [START], [START, *CONTENT], CONTENT, [START, START]])
    def test_any_terminal_event_completes_the_stream(self, before, terminal):
        assert not fed(*before).is_complete()
        assert fed(*before, terminal).is_complete()
        assert fed(*before, terminal, Text("late")).is_complete()


class TestWellFormed:
    def test_the_response_joins_the_text_and_names_its_source(self):
        whole = response(Text("do"), Text(""), Text("ne\r\n"))
        assert whole == Response(
            [Message("assistant", "done\r\n")], None, "small", "openai", "stop"
        )
        assert whole.text() == "done\r\n"

    def test_an_empty_stream_still_has_an_assistant_message(self):
        whole = fed(START, Event.MessageStop()).finish()
        assert (whole.messages, whole.finish_reason) == ([Message("assistant")], None)

    def test_the_stop_ends_an_open_call_with_its_pieces(self):
        pieces = Piece("a", '{"n":'), Piece("a", "1}")
        assert calls(Open("a", "f"), *pieces) == [("a", "f", {"n": 1})]

    def test_a_second_start_ends_the_call_with_the_same_id(self):
        events = Open("a", "f"), Piece("a", "1"), Open("a", "g"), Piece("a", "2")
        assert calls(*events) == [("a", "f", 1), ("a", "g", 2)]

    def test_an_end_replaces_the_name_and_the_pieces(self):
        assert calls(Open("a", "f"), Piece("a", "1"), End("a", "g", "2")) == [("a", "g", 2)]

    def test_an_end_without_arguments_uses_the_pieces(self):
        assert calls(Open("a", "f"), Piece("a", "1"), End("a", "g", "")) == [("a", "g", 1)]

    def test_an_end_without_an_open_call_adds_a_whole_one(self):
        assert calls(End("a", "f", "1"), End("a", "g", "")) == [("a", "f", 1), ("a", "g", None)]

    def test_results_follow_the_answer_in_order_and_their_ids_are_not_checked(self):
        events = [Event.ToolResult(id, content) for id, content in ("z1", "a2", "z3")]
        assert response(*events, Text("late")).messages == [
            Message("assistant", "late"),
            result("z", "1"),
            result("a", "2"),
            result("z", "3"),
        ]

    def test_usage_is_replaced_whole(self):
        first, last = Usage(10, 1, 11), Usage(completion_tokens=5)
        assert response(Event.Usage(first), Event.Usage(last)).usage == last

    @pytest.mark.parametrize("text", ["[1]", '"s"', "1.5", "true", " {} ", "1" + "0" * 30])
    def test_arguments_may_be_any_json_value(self, text):
        assert calls(End("a", "f", text)) == [("a", "f", json.loads(text))]

    @pytest.mark.parametrize("text", ["", " ", '{"n":', "NaN", "[Infinity]", "{}{}", '"\ud83d"'])
    def test_arguments_that_are_not_strict_json_are_none(self, text):
        assert calls(Open("a", "f"), Piece("a", text)) == [("a", "f", None)]

    @pytest.mark.parametrize(("depth", "is_read"), [(128, True), (129, False), (100_000, False)])
    def test_arguments_are_read_up_to_the_nesting_limit(self, depth, is_read):
        [(_, _, arguments)] = calls(End("a", "f", "[" * depth + "]" * depth))
        assert (arguments is not None) == is_read

    def test_interleaved_calls_are_kept_apart_and_listed_by_first_appearance(self):
        events = Piece("c", "3"), Open("a", "f"), Open("b", "g"), Piece("a", "[1"), Piece("b", "2")
        events += End("b", "g", ""), Piece("a", "]"), Open("c", "h")
        assert calls(*events) == [("c", "h", 3), ("a", "f", [1]), ("b", "g", 2)]

    @pytest.mark.parametrize(
        ("naming", "arguments"),
        [(Open("a", "f"), 12), (End("a", "f", ""), 12), (End("a", "f", "3"), 3)],
    )
    def test_pieces_that_come_first_wait_for_a_name(self, naming, arguments):
        assert calls(Piece("a", "1"), Piece("a", "2"), naming) == [("a", "f", arguments)]


class TestTurns:
    CALL = ToolCall("t", "tides", {"at": ["Brest"]})

    def test_a_turn_supplies_what_did_not_stream_and_drops_the_question(self):
        assert response(turn("High", [self.CALL], [result("t", "4")])).messages == [
            Message("assistant", "High", tool_calls=[self.CALL]),
            result("t", "4"),
        ]

    def test_the_text_of_a_turn_may_be_in_blocks(self):
        assert response(turn("unused", blocks=[TextBlock("a"), TextBlock("b")])).text() == "a\nb"

    def test_streamed_text_wins_while_the_calls_are_taken(self):
        [answer] = response(Text(" "), turn("High", [self.CALL])).messages
        assert (answer.content, answer.tool_calls) == (" ", [self.CALL])

    def test_streamed_calls_win_while_the_text_is_taken(self):
        [answer] = response(Open("a", "f"), Piece("a", "1"), turn("High", [self.CALL])).messages
        assert (answer.content, answer.tool_calls) == ("High", [ToolCall("a", "f", 1)])

    def test_only_the_first_turn_with_calls_supplies_them(self):
        turns = [turn(calls=[ToolCall(id, "f", 1) for id in ids]) for ids in ("", "ab", "c")]
        assert calls(*turns) == [("a", "f", 1), ("b", "f", 1)]

    def test_a_turn_ends_the_open_calls_but_not_the_stream(self):
        events = Open("a", "f"), Piece("a", "1"), turn(), End("a", "g", "")
        assert calls(*events) == [("a", "f", 1), ("a", "g", None)]

    def test_a_turn_skips_results_that_are_already_there(self):
        failed = Message("tool", "", [TextBlock("no")], tool_call_id="b", tool_error=True)
        restated = turn(results=[result("a", "again"), failed])
        whole = response(Event.ToolResult("a", "first"), restated, restated)
        assert whole.messages[1:] == [result("a", "first"), failed]

    def test_results_without_an_id_are_all_kept(self):
        results = [result(None, "1"), result(None, "2")]
        assert response(turn(results=results)).messages[1:] == results


class TestViolations:
    @pytest.mark.parametrize("event", CONTENT, ids=Event.tag)
    def test_an_event_before_the_start_is_discarded_and_fails_the_stream(self, event):
        accumulator = fed(event, START, Text("kept"), STOP)
        assert readings(accumulator) == (1, "kept", None)
        assert complaint(accumulator) == f"{event.tag()} came before message_start"

    def test_a_stop_before_the_start_ends_the_stream(self):
        accumulator = fed(STOP, START, Text("late"), STOP)
        assert readings(accumulator) == (None, "", None)
        assert "message_start" in complaint(accumulator)

    def test_a_second_start_is_discarded_and_fails_the_stream(self):
        accumulator = fed(
            START, Text("a"), Event.MessageStart("other", "other", 2), Text("b"), STOP
        )
        assert readings(accumulator) == (1, "ab", None)
        assert "second message_start" in complaint(accumulator)

    @pytest.mark.parametrize("event", [START, *CONTENT, STOP], ids=Event.tag)
    def test_an_event_after_the_stop_is_discarded_and_fails_the_stream(self, event):
        accumulator = fed(START, STOP, event)
        assert readings(accumulator) == (1, "", None)
        assert complaint(accumulator) == f"{event.tag()} came after message_stop"

    @pytest.mark.parametrize("version", [0, 2])
    def test_another_version_fails_the_stream_but_can_be_read(self, version):
        accumulator = fed(Event.MessageStart("small", "openai", version), STOP)
        assert accumulator.protocol_version() == version
        assert f"protocol version {version}" in complaint(accumulator)

    @pytest.mark.parametrize("ending", [[STOP], [turn("lost"), Open("b", "late"), STOP]])
    def test_a_call_that_ends_without_a_name_fails_the_stream(self, ending):
        accumulator = fed(START, Open("a", "f"), Piece("b", "1"), *ending)
        assert (accumulator.text(), accumulator.is_complete()) == ("", True)
        expected = f"{ending[0].tag()} ended the tool call 'b', which has no name"
        assert complaint(accumulator) == expected

    def test_a_piece_after_its_call_has_ended_begins_a_nameless_one(self):
        assert "no name" in complaint(fed(START, End("a", "f", "1"), Piece("a", "2"), STOP))

    def test_an_id_cannot_put_control_codes_in_a_message(self):
        assert complaint(fed(START, Piece("\x1b[2J\n", "1"), STOP)).isprintable()

    def test_only_the_first_violation_is_described(self):
        accumulator = fed(Text("a"), turn(), START, START, Piece("a", "1"), STOP, STOP)
        assert complaint(accumulator) == "text_delta came before message_start"

    @pytest.mark.parametrize("stranger", [None, '{"type":"usage"}', StreamEvent.Error("other")])
    def test_what_is_not_a_wire_event_is_refused_and_changes_nothing(self, stranger):
        accumulator = fed(START, STOP)
        with pytest.raises(TypeError, match=f"WireStreamEvent, not .*{type(stranger).__name__}"):
            accumulator.push(stranger)
        assert accumulator.finish() == response()


class TestFinish:
    @pytest.mark.parametrize(
        "before", [[], [START], [START, STOP], [STOP], [START, START], CONTENT]
    )
    @pytest.mark.parametrize("after", [[], [Text("late"), STOP]])
    def test_an_error_event_is_reported_unchanged_wherever_it_came(self, before, after):
        assert failure(fed(*before, ERROR, *after)) is REFUSAL

    def test_a_second_error_is_raised_but_the_first_is_kept(self):
        assert failure(fed(START, ERROR, Event.Error(WireError("auth", "later")))) is REFUSAL

    @pytest.mark.parametrize("events", [[], [Text("a")], [STOP], [Text("a"), STOP]])
    def test_a_missing_start_outranks_a_violation_and_a_cut(self, events):
        message = complaint(fed(*events))
        assert "message_start" in message
        assert "text_delta" not in message

    def test_a_violation_outranks_a_cut(self):
        assert "second message_start" in complaint(fed(START, START))

    @pytest.mark.parametrize("length", range(len(CONTENT) + 1))
    def test_a_dropped_connection_is_never_a_partial_success(self, length):
        assert "terminal event" in complaint(fed(START, *CONTENT[:length]))

    def test_completeness_tells_a_senders_stream_error_from_a_cut(self):
        reported, cut = fed(START, Event.Error(WireError("stream", "upstream"))), fed(START)
        assert failure(reported).kind == failure(cut).kind
        assert (reported.is_complete(), cut.is_complete()) == (True, False)

    def test_finishing_too_early_changes_nothing(self):
        accumulator = fed(START, Open("a", "f"), Piece("a", "[1"))
        failure(accumulator)
        accumulator.push(Piece("a", "]"))
        accumulator.push(STOP)
        assert accumulator.finish() == accumulator.finish() == response(End("a", "f", "[1]"))

    def test_repeating_a_failure_does_not_lengthen_its_traceback(self):
        accumulator = fed(ERROR)
        depths = {len(traceback.extract_tb(failure(accumulator).__traceback__)) for _ in range(3)}
        assert len(depths) == 1

    def test_nothing_mutable_is_shared_with_a_response_or_an_event(self):
        def restated():
            return turn("", [ToolCall("a", "f", {"n": [1]})], [result("a", "r")])

        event = restated()
        accumulator = fed(START, event, STOP)
        whole = accumulator.finish()
        for answer, results in [
            (whole.messages[0], whole.messages[1:]),
            (event.turn.assistant_message, event.turn.tool_results),
        ]:
            answer.tool_calls.pop().arguments["n"].clear()
            results[0].content_blocks.append(TextBlock("added"))
        whole.messages.clear()
        assert accumulator.finish() == response(restated())


def overwritten(source):
    target = fed(START, Text("old"), End("z", "old", ""), ERROR)
    target.clone_from(source)
    return target


@pytest.mark.parametrize("copied", [StreamAccumulator.clone, copy.copy, copy.deepcopy, overwritten])
class TestCopies:
    def test_a_copy_and_its_source_go_their_own_ways(self, copied):
        shared = Text("a"), Open("a", "f"), Piece("a", "[1")
        source = fed(START, *shared)
        endings = {
            copied(source): [Text("b"), Piece("a", "]"), Event.ToolResult("a", "r")],
            source: [Text("c"), Piece("a", ",2]"), End("b", "g", "3")],
        }
        for accumulator, ending in endings.items():
            for event in (*ending, STOP):
                accumulator.push(event)
        for accumulator, ending in endings.items():
            assert accumulator.finish() == response(*shared, *ending)

    def test_a_copy_remembers_a_failure(self, copied):
        error = failure(copied(fed(START, ERROR)))
        assert error == REFUSAL
        assert error is not REFUSAL
        assert "second message_start" in complaint(copied(fed(START, START)))


def test_repr_shows_the_state():
    shown = repr(fed(START, Text("so far"), Open("a", "f"), ERROR))
    for part in ("StreamAccumulator(", "'failed'", "'small'", "'so far'", "calls=1", "slow down"):
        assert part in shown


class TestAccumulate:
    @staticmethod
    def accumulate(items):
        async def source():
            for item in items:
                if isinstance(item, BaseException):
                    raise item
                yield item

        return asyncio.run(StreamAccumulator.accumulate(source()))

    def test_a_whole_stream_gives_its_response(self):
        whole = self.accumulate([Event.message_start("big", "anthropic"), Text("hi"), STOP])
        assert (whole.text(), whole.model, whole.finish_reason) == ("hi", "big", "stop")

    def test_a_source_that_runs_dry_is_a_cut(self):
        with pytest.raises(WireError, match=r"stream: .*terminal event"):
            self.accumulate([START, Text("hi")])

    def test_reading_stops_at_an_error(self):
        events = iter([START, ERROR, STOP])
        with pytest.raises(WireError) as raised:
            self.accumulate(events)
        assert (raised.value, list(events)) == (REFUSAL, [STOP])

    def test_reading_goes_on_after_the_stop(self):
        with pytest.raises(WireError, match="slow down"):
            self.accumulate([START, STOP, ERROR])

    def test_an_exception_of_the_source_passes_through(self):
        reset = ConnectionResetError()
        with pytest.raises(ConnectionResetError) as raised:
            self.accumulate([START, STOP, reset])
        assert raised.value is reset

    def test_cancellation_passes_through(self):
        with pytest.raises(asyncio.CancelledError):
            self.accumulate([START, asyncio.CancelledError()])


@given(st.lists(st.sampled_from([START, STOP, ERROR, *CONTENT]), max_size=6), st.booleans())
def test_success_needs_one_start_first_and_one_stop_last(events, framed):
    events = [START, *events, STOP] if framed else events
    framing = [event for event in events if event not in CONTENT]
    try:
        fed(*events).finish()
    except WireError as error:
        failure = error
    else:
        failure = None
        assert framing == [events[0], events[-1]] == [START, STOP]
    assert (failure is REFUSAL) == (ERROR in events)


@given(st.lists(st.lists(st.integers()), max_size=5), st.randoms(use_true_random=False))
def test_any_interleaving_of_calls_gives_each_its_own_arguments(values, random):
    scripts = {
        id: [Open(id, "f"), *(Piece(id, character) for character in json.dumps(value))]
        + [End(id, "f", "")] * random.randint(0, 1)
        for id, value in zip("abcde", values, strict=False)
    }
    order = [id for id, script in scripts.items() for _ in script]
    random.shuffle(order)
    expected = [(id, "f", values["abcde".index(id)]) for id in dict.fromkeys(order)]
    assert calls(*(scripts[id].pop(0) for id in order)) == expected


@pytest.mark.parametrize("make", [StreamAccumulator.new, StreamAccumulator.default])
def test_new_and_default_give_an_empty_accumulator(make):
    assert repr(make()) == repr(StreamAccumulator())
