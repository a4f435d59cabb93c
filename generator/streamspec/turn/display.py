"""What the fold hands to a display while a turn streams."""

from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from streamspec.variants import Variants

if TYPE_CHECKING:
    from streamspec.turn import display


class TurnEvent(Variants):
    """Something to show now. The variants are immutable and compare by value."""

    __slots__ = ()

    if TYPE_CHECKING:
        TextDelta: TypeAlias = display.TextDelta
        ReasoningDelta: TypeAlias = display.ReasoningDelta
        ToolCallStreaming: TypeAlias = display.ToolCallStreaming
        Usage: TypeAlias = display.Usage
        Warning: TypeAlias = display.Warning


class TextDelta(TurnEvent, Struct, frozen=True):
    """A piece of the answer, never empty."""

    text: str


class ReasoningDelta(TurnEvent, Struct, frozen=True):
    """A piece of the model's thinking, never empty."""

    text: str


class ToolCallStreaming(TurnEvent, Struct, frozen=True):
    """The model has begun to call this tool."""

    name: str


class Usage(TurnEvent, Struct, frozen=True):
    """The counts of one usage event, or an estimate for a turn that had none."""

    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int

    @property
    def total_tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


class Warning(TurnEvent, Struct, frozen=True):
    """Advice for the user."""

    message: str


AnyTurnEvent: TypeAlias = TextDelta | ReasoningDelta | ToolCallStreaming | Usage | Warning
