"""What the consumer of a reply receives. `part` is a block's place in the order of opening."""

from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from streamspec.reply.content import AnyContent
from streamspec.strict_json import compact
from streamspec.variants import Variants

if TYPE_CHECKING:
    from streamspec.reply import events

Kind: TypeAlias = Literal["text", "reasoning", "tool_call", "image", "opaque"]
Value = TypeVar("Value")


class ReplyEvent(Variants):
    """One event of a reply. A visible part is one `Start`, its fragments, and one `End`."""

    __slots__ = ()

    if TYPE_CHECKING:
        Start: TypeAlias = events.Start
        Text: TypeAlias = events.Text
        Reasoning: TypeAlias = events.Reasoning
        Arguments: TypeAlias = events.Arguments
        End: TypeAlias = events.End
        Unknown: TypeAlias = events.Unknown

    def to_dict(self) -> dict[str, Any]:
        """The event as JSON data, in the form that `Transcript.parse` reads."""
        return {"item": "event", "value": msgspec.to_builtins(self)}


class Start(ReplyEvent, Struct, frozen=True, gc=False, tag_field="event", tag="start"):
    part: int
    kind: Kind
    name: str | None = None
    """The tool's name, for a call."""


class Text(ReplyEvent, Struct, frozen=True, gc=False, tag_field="event", tag="text"):
    part: int
    text: str


class Reasoning(ReplyEvent, Struct, frozen=True, gc=False, tag_field="event", tag="reasoning"):
    part: int
    text: str


class Arguments(ReplyEvent, Struct, frozen=True, gc=False, tag_field="event", tag="arguments"):
    part: int
    json: str


class End(ReplyEvent, Struct, frozen=True, tag_field="event", tag="end"):
    """The completed block. Where it differs from the fragments, it is right."""

    part: int
    content: AnyContent


class Unknown(ReplyEvent, Struct, frozen=True):
    """JSON that the decoder does not model. It may be private, so `repr` gives only its size."""

    value: Any

    def __repr__(self) -> str:
        return f"Unknown(<{len(compact(self.value))} characters of JSON>)"

    def __rich_repr__(self) -> list[tuple[str, Any]]:
        return []

    def to_dict(self) -> dict[str, Any]:
        return {"item": "unknown", "value": msgspec.to_builtins(self.value)}


class Event(Struct, Generic[Value], frozen=True):
    """An event of a free operation, as its decoder made it."""

    value: Value


PartEvent: TypeAlias = Start | Text | Reasoning | Arguments | End
AnyReplyEvent: TypeAlias = PartEvent | Unknown
