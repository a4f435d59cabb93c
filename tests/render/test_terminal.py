"""The terminal sink, seen through a small model of a terminal."""

import re
from io import BytesIO, StringIO, TextIOWrapper

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console
from rich.text import Text

from streamspec import StreamRenderer, TerminalSink
from streamspec.render.styles import MarkdownLook
from tests.render.markup import BROKEN, block, cut_up, invoke

_REPAINT = re.compile(r"\r(?:\x1b\[(\d+)A)?\x1b\[J")


def written(*chunks, terminal=True, environment=None, width=40, height=24):
    console = Console(
        file=StringIO(),
        force_terminal=terminal,
        width=width,
        height=height,
        _environ={"TERM": "xterm", **(environment or {})},
    )
    with TerminalSink(console) as sink:
        renderer = StreamRenderer(sink)
        for chunk in chunks:
            renderer.push(chunk)
        renderer.finish()
    return console.file.getvalue()


def screen(codes):
    """What is left after the repainting, colour codes included."""
    shown, *repaints = _REPAINT.split(codes)
    for up, text in zip(repaints[::2], repaints[1::2], strict=True):
        kept = shown.split("\n")[: -1 - int(up or 0)]
        shown = "\n".join([*kept, text])
    return shown


def styles(text):
    shown = Text.from_ansi(screen(written(*text)))
    return {shown.plain[span.start : span.end]: str(span.style) for span in shown.spans}


RED, GREEN, YELLOW, MAGENTA, CYAN = (f"color({number})" for number in (1, 2, 3, 5, 6))


def test_markdown_is_styled_and_its_markers_hidden():
    assert styles("# Title\n**a** *b* `c`") == {
        "# Title": f"bold {MAGENTA}",
        "a": "bold",
        "b": "italic",
        "c": CYAN,
    }


def test_what_only_looks_like_markdown_stays():
    text = "2 * 3, **kwargs, __init__, &#27; [a](b)\n"
    assert screen(written(*text, width=80)) == text


def test_code_is_highlighted_across_lines():
    found = styles('```python\nx = """\nif **a**\n"""\nreturn\n```\n**b**')
    assert (found["if **a**"], found["return"], found["b"]) == (YELLOW, "color(12)", "bold")


def test_code_in_an_unknown_language_is_plain():
    assert styles("~~~~nonesuch\n```\n**a**\n~~~~") == {"~~~~nonesuch": "dim", "~~~~": "dim"}


def test_each_channel_has_its_look():
    calls = block(invoke("edit", old="a", new="b"), invoke("bash", command="cat\n- c"))
    found = styles(f"<think>hm</think>{calls}{BROKEN}")
    assert found["hm"] == "dim italic"
    assert (found["- a"], found["+ b"], found["- c"]) == (RED, GREEN, CYAN)
    assert found["tag: <oops>]"] == RED


def test_text_shows_before_its_line_ends():
    console = Console(file=StringIO(), force_terminal=True, color_system="standard", width=40)
    TerminalSink(console).visible_text("a **b")
    assert console.file.getvalue() == "a **b"


def open_line(text, width):
    console = Console(file=StringIO(), force_terminal=True, color_system="standard", width=width)
    sink = TerminalSink(console)
    for character in text:
        sink.visible_text(character)
    return Text.from_ansi(screen(console.file.getvalue())).plain


def test_an_open_line_is_wrapped_and_styled_as_it_grows():
    shown = open_line("one three " * 30 + "**bold**", width=10)
    assert shown.split("\n") == ["one three"] * 30 + ["bold"]


def test_what_fits_in_the_last_row_is_added_without_repainting():
    console = Console(file=StringIO(), force_terminal=True, color_system="standard", width=8)
    sink, text = TerminalSink(console), "cafe" + "\N{COMBINING ACUTE ACCENT}" * 20 + " ok"
    for character in text:
        sink.visible_text(character)
    assert console.file.getvalue() == text


def test_a_line_is_styled_in_linear_time(monkeypatch):
    sizes, styled = [], MarkdownLook.styled
    monkeypatch.setattr(
        MarkdownLook, "styled", lambda look, line: sizes.append(len(line)) or styled(look, line)
    )
    text = "**a** `b` " * 60
    open_line(text, width=80)
    assert len(text) < sum(sizes) <= 8 * len(text)


def test_lines_wrap_at_words_and_very_long_ones_lose_nothing():
    assert screen(written(*"one two three", width=10)) == "one two \nthree\n"
    assert screen(written("x" * 3000, "y" * 3000)).replace("\n", "") == "x" * 3000 + "y" * 3000


def test_the_cursor_never_leaves_the_top_of_the_screen():
    codes = written("**" + "word " * 40, "end**", height=3)
    assert max(_REPAINT.findall(codes)) == "2"


@pytest.mark.parametrize("options", [{"terminal": False}, {"environment": {"NO_COLOR": "1"}}])
def test_a_pipe_or_no_color_gets_the_text_as_it_is(options):
    text = "<think>hm</think>**a**\r\nb" + block(invoke("bash", command="ls")) + "c"
    assert written(*text, **options) == "hm\n\n**a**\nb\n🛠️ $ ls\nc\n"


def test_what_the_encoding_lacks_is_spelled_out():
    file = TextIOWrapper(BytesIO(), "ascii")
    TerminalSink(Console(file=file)).visible_text("café")
    assert file.buffer.getvalue() == rb"caf\xe9"


_NASTY = ["\x1b[2J", "\x1b]0;t\x07", "\x9b", "\x7f", "\b", "\r", "\n", "\ud800", "```c\n", "**a** "]
nasty = st.lists(st.sampled_from([*_NASTY, "word " * 5, "`"]), max_size=6).map("".join)
everywhere = nasty.map(lambda x: f"<think>{x}</think>{x}{block(invoke('f', k=x))}{x}{BROKEN}")


@given(cut_up(everywhere), st.booleans())
def test_no_control_character_gets_through_however_the_text_is_cut(chunks, terminal):
    shown = screen(written(*chunks, terminal=terminal))
    assert shown == screen(written("".join(chunks), terminal=terminal))
    assert re.sub(r"\x1b\[[\d;]+m|\n|🛠️", "", shown).isprintable()
