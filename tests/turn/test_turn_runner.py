"""The turn fold: what is shown, the outcome, and the message for the history."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamspec import StreamEvent as Event
from streamspec import TurnRunner, WireStreamEvent
from streamspec.turn import (
    AssistantText,
    AssistantWithToolCalls,
    Failed,
    Responded,
    TokenUsage,
    ToolCall,
    TurnEvent,
    UsedTools,
)

Delta, Reasoning = Event.Delta, Event.Reasoning
CALL = ToolCall("1", "ls", '{"path": "."}')
CALLED, USAGE = Event.ToolCallDone(CALL), Event.Usage(TokenUsage(9, 5))
BLOCK = Event.ThinkingBlock("Hmm", "signed")
DONE, CUT_OFF = Event.Done(False), Event.Done(True)
EMPTY = Failed("the response was empty")


def run(*events):
    return TurnRunner.run(events)


def shown(*events):
    seen = []
    TurnRunner.run(events, seen.append)
    return seen


def raising(items):
    for item in items:
        if isinstance(item, BaseException):
            raise item
        yield item


def run_async(events, display=None):
    async def source():
        for event in events:
            yield event

    return asyncio.run(TurnRunner.run_async(source(), display))


both_ways = pytest.mark.parametrize("fold", [TurnRunner.run, run_async])


class TestWhileStreaming:
    def test_text_is_joined_and_shown_unless_empty(self):
        events = Delta("Hel"), Delta(""), Delta("lo\r\n")
        assert shown(*events) == [TurnEvent.TextDelta("Hel"), TurnEvent.TextDelta("lo\r\n")]
        assert run(*events, USAGE, DONE).outcome == Responded("Hello\r\n", 5, False)

    def test_reasoning_is_kept_apart_and_shown_unless_empty(self):
        events = Reasoning("a"), Reasoning(""), Reasoning("b")
        assert shown(*events) == [TurnEvent.ReasoningDelta("a"), TurnEvent.ReasoningDelta("b")]
        message = run(*events, Delta("Yes"), DONE).message
        assert (message.text, message.reasoning_content) == ("Yes", "ab")

    def test_thinking_blocks_are_stored_in_order_and_neither_shown_nor_added_to_reasoning(self):
        blocks = BLOCK, Event.ThinkingBlock("", "another")
        assert shown(*blocks) == []
        message = run(*blocks, Delta("Yes"), DONE).message
        assert message == AssistantWithToolCalls("Yes", (), None, blocks)

    def test_a_start_is_shown_at_once_and_replaces_the_call_in_progress(self):
        runner = TurnRunner()
        assert runner.push(Event.ToolCallStart("1", "ls")) == [TurnEvent.ToolCallStreaming("ls")]
        assert runner.push(Event.ToolCallDelta("[")) == runner.push(Event.ToolCallDelta("1")) == []
        assert runner.call_in_progress() == ToolCall("1", "ls", "[1")
        runner.push(Event.ToolCallStart("2", "cat"))
        assert runner.call_in_progress() == ToolCall("2", "cat", "")

    def test_argument_text_without_a_start_is_ignored(self):
        runner = TurnRunner()
        assert runner.push(Event.ToolCallDelta("[")) == []
        assert runner.call_in_progress() is None

    def test_a_done_call_clears_the_progress_and_is_taken_as_given(self):
        runner = TurnRunner()
        for event in (Event.ToolCallStart("9", "other"), Event.ToolCallDelta("[]"), CALLED):
            runner.push(event)
        assert runner.call_in_progress() is None
        runner.push(DONE)
        assert runner.finish().outcome.tool_calls == (CALL,)

    def test_calls_need_no_start_and_keep_their_order(self):
        broken = ToolCall("1", "cat", "{not json")
        assert run(CALLED, Event.ToolCallDone(broken), DONE).outcome.tool_calls == (CALL, broken)

    def test_a_call_that_is_never_done_is_not_part_of_the_turn(self):
        result = run(Event.ToolCallStart("1", "ls"), Event.ToolCallDelta("{}"), DONE)
        assert (result.outcome, result.message) == (EMPTY, None)

    def test_usage_is_summed_while_each_event_is_shown_with_its_own_counts(self):
        events = Event.Usage(TokenUsage(1, 2, 4)), Event.Usage(TokenUsage(10, 20, 40))
        assert shown(*events) == [TurnEvent.Usage(1, 2, 4), TurnEvent.Usage(10, 20, 40)]
        assert [usage.total_tokens for usage in shown(*events)] == [3, 30]
        result = run(*events, Delta("Yes"), DONE)
        assert (result.usage, result.outcome.tokens) == (TokenUsage(11, 22, 44), 22)

    def test_a_warning_is_shown_and_changes_nothing_else(self):
        warning = Event.Warning("input cut")
        assert shown(warning) == [TurnEvent.Warning("input cut")]
        assert run(Delta("a"), warning, Delta("b"), DONE) == run(Delta("ab"), DONE)

    def test_what_is_not_a_stream_event_is_refused_by_name(self):
        with pytest.raises(
            TypeError, match=r"StreamEvent, not streamspec\.wire\.events\.TextDelta"
        ):
            run(WireStreamEvent.TextDelta("a"))


class TestEnding:
    @both_ways
    @pytest.mark.parametrize(
        ("end", "outcome"),
        [
            (DONE, Responded("Yes", 1, False)),
            (CUT_OFF, Responded("Yes", 1, True)),
            (Event.Error("overloaded"), Failed("overloaded")),
        ],
    )
    def test_nothing_after_the_end_is_read(self, fold, end, outcome):
        source, seen = iter([Delta("Yes"), end, Delta("late")]), []
        assert fold(source, seen.append).outcome == outcome
        assert (seen[0], list(source)) == (TurnEvent.TextDelta("Yes"), [Delta("late")])

    def test_events_pushed_after_the_end_are_ignored(self):
        runner = TurnRunner()
        runner.push(Delta("Yes"))
        assert not runner.is_complete()
        runner.push(DONE)
        assert runner.is_complete()
        for event in (Delta("late"), CALLED, USAGE, Event.Error("late"), CUT_OFF):
            assert runner.push(event) == []
        assert runner.finish() == runner.finish() == run(Delta("Yes"), DONE)

    @pytest.mark.parametrize(("before", "text"), [([], None), ([Delta("Look")], "Look")])
    @pytest.mark.parametrize("truncated", [False, True])
    def test_any_call_makes_the_outcome_used_tools(self, before, text, truncated):
        outcome = run(*before, CALLED, USAGE, Event.Done(truncated)).outcome
        assert outcome == UsedTools(text, (CALL,), 5, truncated)

    @pytest.mark.parametrize("text", ["", " \n\u3000"])
    def test_a_blank_response_fails(self, text):
        assert run(Delta(text), USAGE, DONE).outcome == EMPTY


class TestPromotion:
    @pytest.mark.parametrize("text", ["", " \n"])
    @pytest.mark.parametrize("truncated", [False, True])
    def test_reasoning_with_no_answer_is_appended_and_is_no_longer_reasoning(self, text, truncated):
        result = run(Delta(text), Reasoning("Paris"), USAGE, Event.Done(truncated))
        assert result.outcome == Responded(text + "Paris", 5, truncated)
        assert result.message == AssistantText(text + "Paris")

    def test_promoted_text_is_shown_in_one_piece_before_the_estimate(self):
        seen = shown(Reasoning("Par"), Reasoning("is!"), DONE)
        assert seen[2:] == [TurnEvent.TextDelta("Paris!"), TurnEvent.Usage(0, 2, 0)]

    def test_a_whole_call_prevents_promotion_but_a_started_one_does_not(self):
        message = run(Reasoning("Look"), CALLED, DONE).message
        assert message == AssistantWithToolCalls(None, (CALL,), "Look", ())
        assert run(Reasoning("Look"), Event.ToolCallStart("1", "ls"), DONE).outcome.text == "Look"

    def test_a_thinking_block_is_never_promoted(self):
        assert run(BLOCK, DONE).outcome == EMPTY

    @pytest.mark.parametrize(
        "filler",
        [
            " \n",
            "· ·",
            "(no reasoning recorded)",
            "(no reasoning detected)",
            "no reasoning recorded\n·no reasoning detected",
        ],
    )
    def test_filler_is_not_promoted(self, filler):
        assert run(*map(Reasoning, filler), DONE).outcome == EMPTY

    @pytest.mark.parametrize("text", ["2 · 3", "(no reasoning recorded) Paris", "()"])
    def test_real_reasoning_keeps_what_looks_like_filler(self, text):
        assert run(Reasoning(text), DONE).outcome.text == text
        assert run(Reasoning(text), Delta("Yes"), DONE).message.reasoning_content == text


class TestEstimate:
    @pytest.mark.parametrize(
        ("events", "tokens"),
        [
            ([], 1),
            ([Delta("ab")], 1),
            ([Delta("12345678")], 2),
            ([Delta("日本語"), Reasoning("not counted")], 3),
            ([Delta("ab"), CALLED], 5),
            ([Delta("\ud83d\ud83d")], 2),
        ],
    )
    def test_without_usage_a_token_is_three_bytes_of_text_and_arguments(self, events, tokens):
        assert shown(*events, DONE)[-1] == TurnEvent.Usage(0, tokens, 0)
        assert run(*events, DONE).usage == TokenUsage(0, tokens, 0)

    def test_stated_usage_is_believed_even_if_zero(self):
        events = Event.Usage(TokenUsage(0, 0)), Delta("A long answer"), DONE
        assert run(*events).outcome.tokens == 0
        assert shown(*events)[-1] == TurnEvent.TextDelta("A long answer")


class TestHistory:
    @pytest.mark.parametrize("reasoning", ["", " \n"])
    def test_text_alone_is_a_plain_message(self, reasoning):
        message = run(Reasoning(reasoning), Delta("Yes"), DONE).message
        assert message == AssistantText("Yes")
        assert message.anthropic_content() == [{"type": "text", "text": "Yes"}]

    def test_blank_reasoning_is_none(self):
        assert run(Reasoning(" "), CALLED, DONE).message.reasoning_content is None

    def test_with_neither_text_nor_calls_nothing_is_stored(self):
        assert run(Reasoning("·"), BLOCK, DONE).message is None

    def test_thinking_blocks_are_echoed_unchanged_ahead_of_the_text_and_the_calls(self):
        later = Event.ThinkingBlock(" · \n", "a+/=")
        assert run(BLOCK, CALLED, Delta("Look"), later, DONE).message.anthropic_content() == [
            {"type": "thinking", "thinking": "Hmm", "signature": "signed"},
            {"type": "thinking", "thinking": " · \n", "signature": "a+/="},
            {"type": "text", "text": "Look"},
            {"type": "tool_use", "id": "1", "name": "ls", "input": {"path": "."}},
        ]

    @pytest.mark.parametrize("arguments", ["", '{"path":', "[1]"])
    def test_the_echo_has_no_blank_text_and_no_input_but_an_object(self, arguments):
        message = run(Delta("\n"), Event.ToolCallDone(ToolCall("1", "ls", arguments)), DONE).message
        expected = {"INVALID_JSON": arguments} if arguments else {}
        assert message.anthropic_content() == [
            {"type": "tool_use", "id": "1", "name": "ls", "input": expected}
        ]


@both_ways
@pytest.mark.parametrize(
    ("ending", "why"),
    [
        ([Event.Error("overloaded")], "overloaded"),
        ([ConnectionResetError("peer left")], "peer left"),
        ([TimeoutError()], "TimeoutError"),
        ([], "the stream ended without Done"),
    ],
)
class TestWithoutDone:
    def test_text_and_thinking_are_stored_but_calls_are_not(self, fold, ending, why):
        result = fold(raising([Reasoning("Hmm"), BLOCK, Delta("So far"), CALLED, *ending]))
        assert result.outcome == Failed(why)
        assert result.message == AssistantWithToolCalls("So far", (), "Hmm", (BLOCK,))

    def test_nothing_is_promoted_or_estimated(self, fold, ending, why):
        seen = []
        result = fold(raising([Reasoning("Paris"), *ending]), seen.append)
        assert seen == [TurnEvent.ReasoningDelta("Paris")]
        assert (result.outcome, result.message) == (Failed(why), None)
        assert result.usage == TokenUsage(0, 0)


@both_ways
def test_cancellation_is_not_a_failed_turn(fold):
    with pytest.raises(asyncio.CancelledError):
        fold(raising([Delta("a"), asyncio.CancelledError()]))


@both_ways
def test_a_fault_in_the_display_is_not_blamed_on_the_source(fold):
    with pytest.raises(ZeroDivisionError):
        fold([Delta("a"), DONE], lambda _: 1 / 0)


PIECES = st.sampled_from(["", " ", "·", "word"])
CONTENT = st.one_of(
    PIECES.map(Delta),
    PIECES.map(Reasoning),
    st.sampled_from([BLOCK, CALLED, USAGE, Event.ToolCallStart("1", "ls"), Event.Warning("w")]),
)


@given(st.lists(CONTENT, max_size=8), st.sampled_from([[], [DONE], [Event.Error("down")]]))
def test_the_history_holds_what_was_shown_and_exactly_the_calls_to_run(content, ending):
    seen = []
    result = TurnRunner.run([*content, *ending], seen.append)
    text = "".join(event.text for event in seen if isinstance(event, TurnEvent.TextDelta))
    to_run = (CALL,) * content.count(CALLED) if ending == [DONE] else ()
    assert getattr(result.outcome, "tool_calls", ()) == to_run
    assert getattr(result.message, "tool_calls", ()) == to_run
    if text.strip() or to_run:
        assert result.message.text == (text or None)
        assert isinstance(result.outcome, Failed) == (ending != [DONE])
    else:
        assert result.message is None
        assert isinstance(result.outcome, Failed)
