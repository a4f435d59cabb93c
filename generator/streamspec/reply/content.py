"""The completed blocks of a reply.

A block's `native` is the provider's own JSON for it, kept to be sent back in a later request. It is
`None` unless the provider declared the item complete.
"""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from msgspec import Struct

from streamspec.reply.arguments import ToolFunction
from streamspec.reply.citations import Citation
from streamspec.variants import Variants

if TYPE_CHECKING:
    from streamspec.reply import content


class ImageData(Struct, frozen=True):
    """An image. `data` is its base64 text or, for another `source`, where to find it."""

    data: str = ""
    source: Literal["base64", "url", "file"] = "base64"
    media_type: str | None = None
    detail: str | None = None


class Content(Variants):
    """A completed block."""

    __slots__ = ()

    if TYPE_CHECKING:
        Text: TypeAlias = content.Text
        Reasoning: TypeAlias = content.Reasoning
        ToolCall: TypeAlias = content.ToolCall
        Image: TypeAlias = content.Image
        Opaque: TypeAlias = content.Opaque


class Text(Content, Struct, frozen=True, tag="text"):
    text: str
    citations: list[Citation] = []
    native: Any = None

    def cited(self, citation: Citation) -> str:
        """The text that one of its citations covers."""
        span = citation.span
        return self.text if span is None else self.text.encode()[span.start : span.end].decode()


class Reasoning(Content, Struct, frozen=True, tag="reasoning"):
    text: str
    redacted: bool = False
    native: Any = None


class ToolCall(Content, Struct, frozen=True, tag="toolcall"):
    id: str
    function: ToolFunction
    native: Any = None
    id_is_local: bool = False
    """The id was issued here, since the provider gave none or repeated one."""
    argument_text: str = ""
    """The arguments as the provider wrote them."""

    @property
    def name(self) -> str:
        return self.function.name

    @property
    def arguments(self) -> dict[str, Any]:
        return self.function.arguments

    @property
    def invalid_arguments(self) -> str | None:
        return self.function.invalid_arguments


class Image(Content, Struct, frozen=True, tag="image"):
    image: ImageData
    native: Any = None


class Opaque(Content, Struct, frozen=True, tag="opaque"):
    item: Any
    replay: bool

    @property
    def native(self) -> Any:
        """The item, if it may be sent back."""
        return self.item if self.replay else None


AnyContent: TypeAlias = Text | Reasoning | ToolCall | Image | Opaque
