"""The events of one turn of an agent, and their fold into an outcome and a message."""

from streamspec.turn.display import AnyTurnEvent, TurnEvent
from streamspec.turn.events import AnyStreamEvent, StreamEvent, TokenUsage, ToolCall
from streamspec.turn.result import (
    AssistantText,
    AssistantWithToolCalls,
    Failed,
    Responded,
    TurnResult,
    UsedTools,
)
from streamspec.turn.runner import TurnRunner

__all__ = [
    "AnyStreamEvent",
    "AnyTurnEvent",
    "AssistantText",
    "AssistantWithToolCalls",
    "Failed",
    "Responded",
    "StreamEvent",
    "TokenUsage",
    "ToolCall",
    "TurnEvent",
    "TurnResult",
    "TurnRunner",
    "UsedTools",
]
