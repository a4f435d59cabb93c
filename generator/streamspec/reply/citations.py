"""Citations as a provider states them, and as a reply keeps them: in bytes of UTF-8."""

from enum import StrEnum
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

from streamspec.variants import Variants

if TYPE_CHECKING:
    from streamspec.reply import citations


class Range(Struct, frozen=True):
    """A stretch of a source."""

    unit: Literal["chars", "pages", "blocks"]
    start: int
    end: int


class Location(Variants):
    """Where a source is."""

    __slots__ = ()

    if TYPE_CHECKING:
        Document: TypeAlias = citations.Document
        Url: TypeAlias = citations.Url
        File: TypeAlias = citations.File
        SearchResult: TypeAlias = citations.SearchResult
        ToolOutput: TypeAlias = citations.ToolOutput


class Document(Location, Struct, frozen=True, tag="document"):
    index: int | None = None
    id: str | None = None
    within: Range | None = None


class Url(Location, Struct, frozen=True, tag="url"):
    url: str


class File(Location, Struct, frozen=True, tag="file"):
    file_id: str
    filename: str | None = None
    container_id: str | None = None


class SearchResult(Location, Struct, frozen=True, tag="search_result"):
    index: int
    source: str
    blocks: Range | None = None


class ToolOutput(Location, Struct, frozen=True, tag="tool_output"):
    id: str


class Source(Struct, frozen=True):
    """What a citation points to. It is passed on unchecked."""

    location: Document | Url | File | SearchResult | ToolOutput
    title: str | None = None
    cited_text: str | None = None
    confidence: float | None = None


class Unit(StrEnum):
    """What a provider's offsets count."""

    Bytes = "bytes"
    Chars = "chars"
    Utf16 = "utf16"


class WireSpan(Struct, frozen=True):
    """A half-open stretch of a text. If `quoted` is given, the stretch must read exactly so."""

    start: int
    end: int
    unit: Unit
    quoted: str | None = None


class WireCitation(Struct, frozen=True):
    """A citation as the provider states it. With no span, it covers the whole block."""

    span: WireSpan | None
    sources: list[Source]


class Span(Struct, frozen=True):
    """A half-open stretch of a text, in bytes of UTF-8."""

    start: int
    end: int


class Citation(Struct, frozen=True):
    span: Span | None
    sources: list[Source]


_CODECS = {Unit.Bytes: ("utf-8", 1), Unit.Chars: ("utf-32-le", 4), Unit.Utf16: ("utf-16-le", 2)}


def resolve(citation: WireCitation, text: str) -> Citation:
    """Restate a citation of `text` in bytes, or raise ValueError with the reason."""
    if (span := citation.span) is None:
        return Citation(None, list(citation.sources))
    if not (isinstance(span.start, int) and isinstance(span.end, int) and span.unit in _CODECS):
        raise ValueError("its offsets are not whole numbers of a known unit")
    codec, width = _CODECS[span.unit]
    start, end = span.start * width, span.end * width
    try:
        units = text.encode(codec)
        if not 0 <= start <= end <= len(units):
            raise ValueError("its span is not within the text")
        before, covered = units[:start].decode(codec), units[start:end].decode(codec)
    except UnicodeError:
        raise ValueError("its span splits a character") from None
    if span.quoted is not None and span.quoted != covered:
        raise ValueError("its span does not cover the text that it quotes")
    offset = len(before.encode())
    return Citation(Span(offset, offset + len(covered.encode())), list(citation.sources))
