"""The events of one turn of an agent, and their fold into an outcome and a message."""

from streamspec.turn.events import StreamEvent, TokenUsage, ToolCall

__all__ = ["StreamEvent", "TokenUsage", "ToolCall"]
