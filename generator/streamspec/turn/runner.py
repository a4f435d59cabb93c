"""The turn fold. `spec/turn/turn.yaml` decides; this module translates its inputs and outputs."""

from collections.abc import AsyncIterable, Callable, Iterable

from streamspec.turn.display import AnyTurnEvent, TurnEvent
from streamspec.turn.events import StreamEvent, TokenUsage, ToolCall
from streamspec.turn.host import TurnHost
from streamspec.turn.result import (
    AssistantText,
    AssistantWithToolCalls,
    Failed,
    Outcome,
    Responded,
    TurnResult,
    UsedTools,
)
from streamspec.variants import not_a_variant
from streamspec_machines import turn

Display = Callable[[AnyTurnEvent], object]


class TurnRunner:
    """Folds the `StreamEvent`s of one turn into a `TurnResult`."""

    def __init__(self) -> None:
        self._host = TurnHost()
        self._machine = turn.Turn(self._host)

    @classmethod
    def run(cls, events: Iterable[StreamEvent], display: Display | None = None) -> TurnResult:
        """Read events until the turn ends. An exception from the source fails the turn."""
        runner, source = cls(), iter(events)
        while not runner.is_complete():
            try:
                event = next(source)
            except StopIteration:
                break
            except Exception as error:
                event = _failure_of_source(error)
            runner._forward(event, display)
        return runner.finish()

    @classmethod
    async def run_async(
        cls, events: AsyncIterable[StreamEvent], display: Display | None = None
    ) -> TurnResult:
        """Like `run`, for an async source. Cancellation passes through."""
        runner, source = cls(), aiter(events)
        while not runner.is_complete():
            try:
                event = await anext(source)
            except StopAsyncIteration:
                break
            except Exception as error:
                event = _failure_of_source(error)
            runner._forward(event, display)
        return runner.finish()

    def push(self, event: StreamEvent) -> list[AnyTurnEvent]:
        """Fold in one event and return what to show. Events after the end are ignored."""
        return [_shown(output) for output in self._send(event)]

    def is_complete(self) -> bool:
        """Whether `Done` or `Error` has come."""
        return self._machine.complete

    def call_in_progress(self) -> ToolCall | None:
        """The call that is streaming now, with its argument text so far."""
        machine = self._machine
        if not machine.drafting:
            return None
        return ToolCall(machine.draft_id, machine.draft_name, machine.draft_arguments)

    def finish(self) -> TurnResult:
        """The result, if no more events come. This changes nothing and may be repeated."""
        machine = self._machine
        usage = TokenUsage(machine.prompt_tokens, machine.completion_tokens, machine.cached_tokens)
        return TurnResult(self._outcome(usage.completion_tokens), self._message(), usage)

    def _forward(self, event: StreamEvent, display: Display | None) -> None:
        for shown in self.push(event):
            if display is not None:
                display(shown)

    def _send(self, event: StreamEvent) -> list[turn.Output]:
        machine = self._machine
        match event:
            case StreamEvent.Delta():
                return machine.delta(event.text)
            case StreamEvent.Reasoning():
                return machine.reasoning(event.text)
            case StreamEvent.ToolCallDelta():
                return machine.tool_call_delta(event.text)
            case StreamEvent.ThinkingBlock():
                return machine.thinking_block(event)
            case StreamEvent.ToolCallStart():
                return machine.tool_call_start(event.id, event.name)
            case StreamEvent.ToolCallDone():
                return machine.tool_call_done(event.call)
            case StreamEvent.Usage(used):
                return machine.usage(used.prompt_tokens, used.completion_tokens, used.cached_tokens)
            case StreamEvent.Done():
                return machine.done(event.truncated)
            case StreamEvent.Error():
                return machine.error(event.message)
            case StreamEvent.Warning():
                return machine.warning(event.message)
        raise not_a_variant(StreamEvent, event)

    def _outcome(self, tokens: int) -> Outcome:
        match self._machine.outcome():
            case [turn.Responded(text, truncated)]:
                return Responded(text, tokens, truncated)
            case [turn.UsedTools(text, truncated)]:
                return UsedTools(text or None, tuple(self._host.calls), tokens, truncated)
            case [turn.Failed(message)]:
                return Failed(message)
            case outputs:
                raise AssertionError(f"not an outcome: {outputs}")

    def _message(self) -> AssistantText | AssistantWithToolCalls | None:
        host = self._host
        match self._machine.history():
            case [turn.KeepText(text)]:
                return AssistantText(text)
            case [turn.KeepParts(text, reasoning, with_calls)]:
                return AssistantWithToolCalls(
                    text=text or None,
                    tool_calls=tuple(host.calls) if with_calls else (),
                    reasoning_content=None if host.blank(reasoning) else reasoning,
                    thinking_blocks=tuple(host.blocks),
                )
        return None


def _shown(output: turn.Output) -> AnyTurnEvent:
    match output:
        case turn.ShowText():
            return TurnEvent.TextDelta(output.text)
        case turn.ShowReasoning():
            return TurnEvent.ReasoningDelta(output.text)
        case turn.ShowCall():
            return TurnEvent.ToolCallStreaming(output.name)
        case turn.ShowUsage():
            return TurnEvent.Usage(output.prompt, output.completion, output.cached)
        case turn.ShowWarning():
            return TurnEvent.Warning(output.message)
    raise AssertionError(f"not for display: {output}")


def _failure_of_source(error: Exception) -> StreamEvent:
    return StreamEvent.Error(str(error) or type(error).__name__)
