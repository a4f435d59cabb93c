"""What a turn comes to: an outcome to act on, and a message for the history."""

from typing import Any

from msgspec import Struct

from streamspec import strict_json
from streamspec.turn.events import ThinkingBlock, TokenUsage, ToolCall


class Responded(Struct, frozen=True):
    """The model answered. If `truncated`, it should be asked to continue."""

    text: str
    tokens: int
    truncated: bool


class UsedTools(Struct, frozen=True):
    """The model wants tools run. If `truncated`, the last call's arguments may be cut off."""

    text: str | None
    tool_calls: tuple[ToolCall, ...]
    tokens: int
    truncated: bool


class Failed(Struct, frozen=True):
    """The turn gave nothing to act on."""

    message: str


Outcome = Responded | UsedTools | Failed


class AssistantText(Struct, frozen=True):
    """An assistant's message that is only text."""

    text: str

    def anthropic_content(self) -> list[dict[str, Any]]:
        """The `content` of this message in a request to Anthropic."""
        return [{"type": "text", "text": self.text}]


class AssistantWithToolCalls(Struct, frozen=True):
    """An assistant's message with calls, reasoning or thinking blocks."""

    text: str | None
    tool_calls: tuple[ToolCall, ...]
    reasoning_content: str | None
    thinking_blocks: tuple[ThinkingBlock, ...]

    def anthropic_content(self) -> list[dict[str, Any]]:
        """The `content` of this message in a request to Anthropic: thinking, text, then calls."""
        content: list[dict[str, Any]] = [
            {"type": "thinking", "thinking": block.text, "signature": block.signature}
            for block in self.thinking_blocks
        ]
        # Anthropic refuses a text block that is blank.
        if self.text and not self.text.isspace():
            content.append({"type": "text", "text": self.text})
        content += (
            {"type": "tool_use", "id": call.id, "name": call.name, "input": _input_of(call)}
            for call in self.tool_calls
        )
        return content


class TurnResult(Struct, frozen=True):
    """A folded turn. `message` is None when the history has nothing to keep."""

    outcome: Outcome
    message: AssistantText | AssistantWithToolCalls | None
    usage: TokenUsage


def marked_invalid(text: str) -> dict[str, Any]:
    """Stands in for arguments that are no JSON object, which a request must not hold."""
    return {"INVALID_JSON": text}


def _input_of(call: ToolCall) -> dict[str, Any]:
    if not call.arguments.strip():
        return {}
    arguments = strict_json.as_object(call.arguments)
    return marked_invalid(call.arguments) if arguments is None else arguments
