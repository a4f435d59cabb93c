"""The events of one turn of an agent, and their fold into an outcome and a message."""

from streamspec.turn.display import TurnEvent
from streamspec.turn.events import StreamEvent, TokenUsage, ToolCall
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
