"""The events that a server forwards to its client, and their JSON."""

from typing import TYPE_CHECKING, Annotated, TypeAlias, get_args

import msgspec
from msgspec import Meta, Struct

from streamspec import strict_json
from streamspec.records import require_record
from streamspec.variants import Variants
from streamspec.wire import encoding, messages
from streamspec.wire.errors import UnknownEventType, WireError

if TYPE_CHECKING:
    from streamspec.wire import events

PROTOCOL_VERSION = 1


class WireStreamEvent(Variants):
    """One event of a forwarded stream. The variants are immutable and compare by value."""

    __slots__ = ()

    if TYPE_CHECKING:
        MessageStart: TypeAlias = events.MessageStart
        TextDelta: TypeAlias = events.TextDelta
        ToolCallStart: TypeAlias = events.ToolCallStart
        ToolCallDelta: TypeAlias = events.ToolCallDelta
        ToolCallEnd: TypeAlias = events.ToolCallEnd
        ToolResult: TypeAlias = events.ToolResult
        Usage: TypeAlias = events.Usage
        MessageStop: TypeAlias = events.MessageStop
        TurnComplete: TypeAlias = events.TurnComplete
        Error: TypeAlias = events.Error

    @staticmethod
    def message_start(model: str, provider: str) -> "events.MessageStart":
        """The opening event, stamped with the version of the protocol that is spoken here."""
        return MessageStart(model, provider, PROTOCOL_VERSION)

    @staticmethod
    def from_json(text: str | bytes) -> "AnyWireEvent":
        """Read one event, or raise ValueError with the cause.

        A `type` that is not known here raises the subclass `UnknownEventType`.
        """
        if not isinstance(text, str | bytes | bytearray):
            raise TypeError(f"expected the JSON text of an event, not {type(text).__name__}")
        try:
            source = text if isinstance(text, str) else text.decode()
            fields = strict_json.loads(source.removeprefix("\N{BYTE ORDER MARK}"))
            tag = msgspec.convert(fields, _Envelope).type
            if tag in _VARIANTS:
                return msgspec.convert(fields, _VARIANTS[tag], dec_hook=encoding.read_error)
        except (ValueError, msgspec.ValidationError) as error:
            raise ValueError(f"not a wire event: {error}") from None
        raise UnknownEventType(tag)

    def to_json(self) -> str:
        """This event as one line of JSON. A lone surrogate is written as U+FFFD."""
        return encoding.dumps(self)

    def tag(self) -> str:
        """The `type` that this event has in JSON."""
        return _TAGS[type(self)]

    def is_terminal(self) -> bool:
        """Whether this event ends a stream."""
        return isinstance(self, MessageStop | Error)


class MessageStart(WireStreamEvent, Struct, frozen=True, tag="message_start"):
    """Opens the stream."""

    model: str
    provider: str
    protocol_version: Annotated[int, Meta(ge=0, lt=2**32)] = 1


class TextDelta(WireStreamEvent, Struct, frozen=True, tag="text_delta"):
    """A piece of the answer."""

    text: str


class ToolCallStart(WireStreamEvent, Struct, frozen=True, tag="tool_call_start"):
    """Opens a tool call."""

    id: str
    name: str


class ToolCallDelta(WireStreamEvent, Struct, frozen=True, tag="tool_call_delta"):
    """A piece of a call's argument text."""

    id: str
    arguments: str


class ToolCallEnd(WireStreamEvent, Struct, frozen=True, tag="tool_call_end"):
    """Ends a call, with the whole of its argument text."""

    id: str
    name: str
    arguments: str


class ToolResult(WireStreamEvent, Struct, frozen=True, tag="tool_result"):
    """What a tool gave when the sender ran it."""

    id: str
    result: str


class Usage(WireStreamEvent, Struct, frozen=True, tag="usage"):
    """The token counts so far."""

    usage: messages.Usage

    def __post_init__(self) -> None:
        require_record(self, "usage", messages.Usage)


class MessageStop(WireStreamEvent, Struct, frozen=True, tag="message_stop", omit_defaults=True):
    """Ends the stream well."""

    finish_reason: str | None = None


class TurnComplete(WireStreamEvent, Struct, frozen=True, tag="turn_complete"):
    """Restates a whole turn. The stream goes on."""

    turn: messages.ConversationTurn

    def __post_init__(self) -> None:
        require_record(self, "turn", messages.ConversationTurn)


class Error(WireStreamEvent, Struct, frozen=True, tag="error"):
    """Ends the stream with a failure."""

    error: WireError

    def __post_init__(self) -> None:
        if not isinstance(self.error, WireError):
            raise TypeError(f"an error event carries a WireError, not {type(self.error).__name__}")


AnyWireEvent: TypeAlias = (
    MessageStart
    | TextDelta
    | ToolCallStart
    | ToolCallDelta
    | ToolCallEnd
    | ToolResult
    | Usage
    | MessageStop
    | TurnComplete
    | Error
)


class _Envelope(Struct):
    type: str


_VARIANTS: dict[str, type[AnyWireEvent]] = {
    variant.__struct_config__.tag: variant for variant in get_args(AnyWireEvent)
}
_TAGS: dict[type, str] = {variant: tag for tag, variant in _VARIANTS.items()}
