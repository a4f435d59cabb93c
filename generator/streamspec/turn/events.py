"""What a provider's adapter yields during one turn."""

import copy
from typing import TYPE_CHECKING, Self, TypeAlias

from msgspec import Struct, structs

from streamspec.records import require_record
from streamspec.variants import Variants

if TYPE_CHECKING:
    from streamspec.turn import events


class ToolCall(Struct, frozen=True):
    """A call whose arguments are still JSON text."""

    id: str
    name: str
    arguments: str


class TokenUsage(Struct, frozen=True):
    """Token counts. `cached_tokens` is 0 for a provider without a cache."""

    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int = 0

    def __post_init__(self) -> None:
        for name, count in structs.asdict(self).items():
            if type(count) is not int or count < 0:
                raise ValueError(f"{name} must be a non-negative integer, not {count!r}")


class StreamEvent(Variants):
    """One event of a model's turn. The variants are immutable and compare by value."""

    __slots__ = ()

    if TYPE_CHECKING:
        Delta: TypeAlias = events.Delta
        Reasoning: TypeAlias = events.Reasoning
        ThinkingBlock: TypeAlias = events.ThinkingBlock
        ToolCallStart: TypeAlias = events.ToolCallStart
        ToolCallDelta: TypeAlias = events.ToolCallDelta
        ToolCallDone: TypeAlias = events.ToolCallDone
        Usage: TypeAlias = events.Usage
        Done: TypeAlias = events.Done
        Error: TypeAlias = events.Error
        Warning: TypeAlias = events.Warning

    def clone(self) -> Self:
        """An equal event."""
        return copy.copy(self)


class Delta(StreamEvent, Struct, frozen=True):
    """A piece of the answer."""

    text: str


class Reasoning(StreamEvent, Struct, frozen=True):
    """A piece of the model's thinking."""

    text: str


class ThinkingBlock(StreamEvent, Struct, frozen=True):
    """A whole signed block of thinking, which the next request must repeat unchanged."""

    text: str
    signature: str


class ToolCallStart(StreamEvent, Struct, frozen=True):
    """The model has begun a call."""

    id: str
    name: str


class ToolCallDelta(StreamEvent, Struct, frozen=True):
    """A piece of the latest call's arguments, good only for showing progress."""

    text: str


class ToolCallDone(StreamEvent, Struct, frozen=True):
    """A whole call. Only this event makes a call part of the turn."""

    call: ToolCall

    def __post_init__(self) -> None:
        require_record(self, "call", ToolCall)


class Usage(StreamEvent, Struct, frozen=True):
    """Token counts to add to the turn's."""

    usage: TokenUsage

    def __post_init__(self) -> None:
        require_record(self, "usage", TokenUsage)


class Done(StreamEvent, Struct, frozen=True):
    """Ends the stream. `truncated` means that the token limit cut the model off."""

    truncated: bool


class Error(StreamEvent, Struct, frozen=True):
    """Ends the stream and fails the turn."""

    message: str


class Warning(StreamEvent, Struct, frozen=True):
    """Advice for the user. The turn goes on."""

    message: str


AnyStreamEvent: TypeAlias = (
    Delta
    | Reasoning
    | ThinkingBlock
    | ToolCallStart
    | ToolCallDelta
    | ToolCallDone
    | Usage
    | Done
    | Error
    | Warning
)
