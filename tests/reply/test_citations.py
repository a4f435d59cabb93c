import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamspec import Block
from streamspec.reply import Citation, Location, Range, Source, Span, Unit, WireCitation, WireSpan
from tests.reply.stepper import Stepper

TEXT = "aé😀b"


def cite(*span, url="u"):
    return WireCitation(WireSpan(*span) if span else None, [Source(Location.Url(url))])


def cited(out):
    (block,) = out.end().choice
    return [block.cited(citation) for citation in block.citations]


@pytest.mark.parametrize("span", [(2, 3, Unit.Chars), (2, 4, Unit.Utf16), (3, 7, Unit.Bytes, "😀")])
def test_a_span_is_kept_in_bytes(out, span):
    out.whole(0, Block.Text(), None, TEXT)
    out.cite(0, cite(*span))
    assert out.end().choice[0].citations == [Citation(Span(3, 7), [Source(Location.Url("u"))])]


@given(st.text(max_size=4), st.text(max_size=4), st.text(min_size=1, max_size=4))
def test_every_unit_covers_the_same_text(before, covered, after):
    out = Stepper()
    out.whole(0, Block.Text(), None, before + covered + after)
    sizes = {
        Unit.Chars: len,
        Unit.Bytes: lambda text: len(text.encode()),
        Unit.Utf16: lambda text: sum(1 + (ord(character) > 0xFFFF) for character in text),
    }
    for unit, size in sizes.items():
        out.cite(0, cite(size(before), size(before + covered), unit))
    assert cited(out) == [covered] * 3


@pytest.mark.parametrize(
    "span",
    [
        (2, 3, Unit.Utf16),
        (3, 3, Unit.Utf16),
        (0, 2, Unit.Bytes),
        (2, 2, Unit.Bytes),
        (-1, 1, Unit.Chars),
        (0, 5, Unit.Chars),
        (2, 1, Unit.Chars),
        (0, 1, Unit.Chars, "secret"),
        (None, 1, Unit.Chars),
        (0, 1.5, Unit.Chars),
    ],
)
def test_a_span_that_does_not_fit_is_dropped_alone(out, span, caplog):
    out.open(0, Block.Text(), None)
    out.push(0, TEXT)
    out.set_citations(0, [cite(0, 1, Unit.Chars), cite(*span), cite(4, 4, Unit.Chars)])
    assert cited(out) == ["a", ""]
    assert len(caplog.records) == 1
    assert "secret" not in caplog.text


def test_a_span_is_resolved_against_the_final_text(out):
    out.open(0, Block.Text(), None)
    out.cite(0, cite(0, 5, Unit.Chars, "final"))
    assert out.events == []
    out.push(0, "no")
    out.restate(0, "final text")
    assert cited(out) == ["final"]


def test_citations_keep_their_order_and_repeats(out):
    out.open(0, Block.Text(), None)
    out.push(0, "ab")
    out.cite(0, cite(1, 2, Unit.Chars))
    out.close(0)
    out.cite(0, cite())
    out.cite(0, cite())
    assert len(out.events[-1].content.citations) == 1
    assert cited(out) == ["b", "ab", "ab"]


def test_a_late_citation_shows_in_an_end_not_yet_taken(out):
    steps = [lambda out: out.whole(0, Block.Text(), None, "a"), lambda out: out.cite(0, cite())]
    assert len(out.driver.extend(steps)[-1].content.citations) == 1


@pytest.mark.parametrize("has_ended", [False, True])
@pytest.mark.parametrize(("new", "covered"), [([], []), ([cite(0, 1, Unit.Chars)], ["a"])])
def test_set_citations_replaces_them_all(out, has_ended, new, covered):
    out.open(0, Block.Text(), None)
    out.push(0, "ab")
    out.cite(0, cite())
    if has_ended:
        out.finish(0)
    out.set_citations(0, new)
    assert cited(out) == covered


def test_citing_what_is_not_text_only_warns(out, caplog):
    out.open(1, Block.Reasoning(), None)
    out.open(2, Block.Call("c", "f"), None)
    out.whole(3, Block.Opaque(True), {}, "")
    out.whole(4, Block.Text(), None, "")
    for index in range(5):
        out.cite(index, cite())
    out.whole(0, Block.Text(), None, "a")
    assert len(caplog.records) == 5
    assert out.end().choice[-1].citations == []


def test_sources_pass_through_unchecked(out):
    sources = [
        Source(Location.Document(1, "d", Range("pages", 9, 2)), "title", "quote", confidence=7.0),
        Source(Location.Url("not a url")),
        Source(Location.File("f", "a.txt", "container")),
        Source(Location.SearchResult(0, "web", Range("blocks", 0, 1))),
        Source(Location.ToolOutput("t")),
    ]
    out.whole(0, Block.Text(), None, "a")
    out.cite(0, WireCitation(None, sources))
    assert out.end().choice[0].citations == [Citation(None, sources)]
