"""What a decoder tells the writer that an item is."""

from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from streamspec.records import require_record
from streamspec.reply.content import ImageData
from streamspec.reply.errors import ProviderError
from streamspec.variants import Variants

if TYPE_CHECKING:
    from streamspec.reply import blocks


class CallFragment(Struct, frozen=True, gc=False):
    """A piece of a streamed tool call. An empty field, or the id `"null"`, counts as absent."""

    id: str | None = None
    name: str | None = None
    arguments: str | None = None


class Block(Variants):
    """What an item opens as."""

    __slots__ = ()

    if TYPE_CHECKING:
        Text: TypeAlias = blocks.Text
        Reasoning: TypeAlias = blocks.Reasoning
        Image: TypeAlias = blocks.Image
        Call: TypeAlias = blocks.Call
        Opaque: TypeAlias = blocks.Opaque


class Text(Block, Struct, frozen=True):
    """Text for the user."""


class Reasoning(Block, Struct, frozen=True):
    """The model's reasoning; `redacted` if the provider withheld its text."""

    redacted: bool = False


class Image(Block, Struct, frozen=True):
    """An image. Only base64 data can grow by fragments."""

    image: ImageData = ImageData()

    def __post_init__(self) -> None:
        require_record(self, "image", ImageData)


class Call(Block, Struct, frozen=True):
    """A tool call whose name is known. An empty id is replaced with one issued here."""

    id: str
    name: str

    def __post_init__(self) -> None:
        if not self.name:
            raise ProviderError("a tool call cannot open with an empty name")


class Opaque(Block, Struct, frozen=True):
    """An item that only its provider understands; `replay` if it may go back to the model."""

    replay: bool = True
