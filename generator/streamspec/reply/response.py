"""How a reply ended, and the reply as a whole."""

from typing import Any, Self

import msgspec
from msgspec import Struct

from streamspec.records import require_record
from streamspec.reply.content import AnyContent, Reasoning, Text, ToolCall


class Usage(Struct, frozen=True):
    """Tokens as the provider counts them; `None` for a count that it did not report."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    total_tokens: int | None = None
    cached_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    tool_use_prompt_tokens: int | None = None
    reasoning_tokens: int | None = None


class Finish(Struct, frozen=True):
    """What the provider said at the end of a completion."""

    usage: Usage | None = None
    reason: str | None = None
    """`stop`, `length`, `tool_calls`, `content_filter`, or the provider's word for another."""
    response_id: str | None = None
    model: str | None = None
    error: str | None = None
    provider_reason: str | None = None
    """The reason as it was sent."""

    def __post_init__(self) -> None:
        if self.usage is not None:
            require_record(self, "usage", Usage)


class Reply(Struct, frozen=True, kw_only=True):
    """A completion: its blocks in order, and how it ended."""

    choice: list[AnyContent]
    usage: Usage = Usage()
    finish_reason: str | None = None
    provider_finish_reason: str | None = None
    provider: str | None = None
    requested_model: str | None = None
    model: str | None = None
    """The model that the provider reported."""
    response_id: str | None = None
    error: str | None = None
    """Why the reply should not be taken as whole, if it should not."""
    aborted: bool = False
    """The consumer stopped reading before the end."""
    raw: Any = None
    """The provider's own document for the reply."""

    def text(self) -> str:
        return "".join(block.text for block in self.choice if isinstance(block, Text))

    def reasoning(self) -> str:
        return "".join(block.text for block in self.choice if isinstance(block, Reasoning))

    def tool_calls(self) -> list[ToolCall]:
        return [block for block in self.choice if isinstance(block, ToolCall)]

    def to_dict(self) -> dict[str, Any]:
        """The whole reply as JSON data."""
        data: dict[str, Any] = msgspec.to_builtins(self)
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """The reply that `to_dict` gave this data for, or ValueError with the cause."""
        try:
            # The inner call copies, so that the reply and the data never change each other.
            return msgspec.convert(msgspec.to_builtins(data), cls)
        except (msgspec.ValidationError, TypeError) as error:
            raise ValueError(f"not a reply: {error}") from None
