"""The providers' citations in portable form. One of an unknown type stays in the native alone."""

from typing import Literal

from streamspec.providers.fields import Json, count_at, text_at
from streamspec.reply.citations import Location, Range, Source, Unit, WireCitation, WireSpan

_RANGES: dict[Literal["chars", "pages", "blocks"], str] = {
    "chars": "char_index",
    "pages": "page_number",
    "blocks": "block_index",
}


def from_anthropic(citation: Json) -> WireCitation | None:
    """Anthropic cites whole blocks."""
    location: Location.Document | Location.Url | Location.SearchResult
    name = text_at(citation, "type")
    if name in ("char_location", "page_location", "content_block_location"):
        index, file = count_at(citation, "document_index"), text_at(citation, "file_id")
        location = Location.Document(index, file or None, _range_in(citation))
    elif name == "web_search_result_location":
        location = Location.Url(text_at(citation, "url"))
    elif name == "search_result_location":
        result = count_at(citation, "search_result_index") or 0
        location = Location.SearchResult(result, text_at(citation, "source"), _range_in(citation))
    else:
        return None
    title = text_at(citation, "document_title") or text_at(citation, "title")
    return WireCitation(
        None, [Source(location, title or None, text_at(citation, "cited_text") or None)]
    )


def from_openai(annotation: Json, offset: int) -> WireCitation | None:
    """An annotation of a text that begins `offset` characters into its block."""
    location: Location.Url | Location.File
    name = text_at(annotation, "type")
    if name == "url_citation":
        location = Location.Url(text_at(annotation, "url"))
    elif name in ("file_citation", "container_file_citation", "file_path"):
        location = Location.File(
            text_at(annotation, "file_id"),
            text_at(annotation, "filename") or None,
            text_at(annotation, "container_id") or None,
        )
    else:
        return None
    start, end = count_at(annotation, "start_index"), count_at(annotation, "end_index")
    span = None
    if start is not None and end is not None:
        span = WireSpan(offset + start, offset + end, Unit.Chars)
    return WireCitation(span, [Source(location, text_at(annotation, "title") or None)])


def _range_in(citation: Json) -> Range | None:
    for unit, field in _RANGES.items():
        start, end = count_at(citation, f"start_{field}"), count_at(citation, f"end_{field}")
        if start is not None and end is not None:
            return Range(unit, start, end)
    return None
