"""The calls that a renderer returns, and passes to a preflight hook."""

from streamspec.text.strict.calls import ToolArg, ToolCall

__all__ = ["ToolArg", "ToolCall"]
