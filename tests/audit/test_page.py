"""The audit page, in a real browser."""

import re
from pathlib import Path
from shutil import which

import pytest
from typer.testing import CliRunner

from streamspec.cli import app

TOYS = Path(__file__).parent / "specs"
HOSTILE = "</script><script>document.title = 'run'</script><img src=x>"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not which("chromium"):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=which("chromium"))


@pytest.fixture(scope="module")
def toys_page(tmp_path_factory):
    file = tmp_path_factory.mktemp("audit") / "toys.html"
    specs = [str(TOYS / f"{name}.yaml") for name in ("aside", "door", "hall")]
    assert CliRunner().invoke(app, ["audit", *specs, "--out", str(file)]).exit_code == 0
    return file


@pytest.fixture
def visit(browser, toys_page):
    """Whatever a test does, the page raises no error and loads nothing."""
    page, problems = browser.new_page(), []
    page.set_default_timeout(10_000)
    page.on("pageerror", problems.append)
    page.on("console", problems.append)
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request))

    def go(address, file=toys_page):
        page.goto(f"{file.as_uri()}#{address}")
        return page

    yield go
    page.close()
    assert problems == []


def lit_states(page):
    return [box.get_attribute("id") for box in page.locator("svg .state.lit").all()]


def test_clicking_a_state_shows_its_rows_and_the_input_that_reaches_it(visit):
    page = visit("door")
    page.click("#m0_jammed")
    assert page.inner_text("#arrival").splitlines() == ["enter('visitor')"] * 3
    assert page.locator("#panel .refusal").all_inner_texts() == ["reject Jammed"] * 3
    assert lit_states(page) == ["m0_jammed"]
    assert page.url.endswith("#door/jammed")


def test_the_input_that_reaches_a_state_can_be_stepped_through(visit):
    page = visit("door/open")
    page.click("text=Step through it")
    assert "locked: enter if is_right(typed) → open" in page.inner_text("[aria-current].frame")


def test_stepping_a_trace_lights_each_state_and_shows_what_is_emitted(visit):
    page = visit("aside")
    page.click("#panels >> text=Trace")
    seen = [(lit_states(page), page.locator(".frame[aria-current=true] .event").all_inner_texts())]
    for _ in range(3):
        page.click("#next")
        events = page.locator(".frame[aria-current=true] .event").all_inner_texts()
        seen.append((lit_states(page), events))
    assert seen == [
        (["m0_prose"], ["Text('a ')"]),
        (["m0_padding"], []),
        (["m0_padding"], []),
        (["m0_inside"], []),
    ]
    assert page.locator("svg .label.lit").text_content().strip() == "text"
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#progress").startswith("3 of")


def test_a_trace_follows_a_call_into_an_instance(visit):
    page = visit("hall")
    page.click("#panels >> text=Trace")
    page.click("#next")
    assert lit_states(page) == ["m1_taken"]
    assert "seat" in page.inner_text("#machines")


def test_a_row_opens_at_its_spec_line_and_its_generated_code(visit):
    page = visit("door/locked")
    page.click("#panel .row:has-text('enter otherwise') .link")
    spec, code = (one.locator(".cited").all_inner_texts() for one in page.locator(".listing").all())
    assert [line.strip() for line in spec] == [
        "- {input: enter, if: otherwise, do: Alarm(), to: jammed}"
    ]
    assert 'self.state = "jammed"' in map(str.strip, code)


def test_the_matrix_has_a_cell_for_each_state_and_input(visit):
    page = visit("door")
    lines = [line.locator("th, td").all_inner_texts() for line in page.locator("#matrix tr").all()]
    assert lines == [
        ["", "press", "enter", "shut"],
        ["locked", "•", "→ open\n•\n→ jammed", "•"],
        ["open", "•", "•", "→ locked"],
        ["jammed", "✕ Jammed", "✕ Jammed", "✕ Jammed"],
    ]


@pytest.mark.parametrize(
    ("machine", "claim", "standing"),
    [
        ("door", "shutting_locks", "proved"),
        ("door", "is_right(code)", "assumed"),
        ("hall", "everyone_leaves", "proved for any number of keys, by abstracting the others"),
        ("aside", "At most 2 characters are held back", "proved"),
    ],
)
def test_each_claim_has_its_standing(visit, machine, claim, standing):
    assert visit(machine).inner_text(f"#claims tr:has-text('{claim}') .badge") == standing


def test_search_lights_the_states_whose_rows_mention_it(visit):
    page = visit("door")
    page.fill("#search", "alarm()")
    assert lit_states(page) == ["m0_locked"]
    assert page.locator("#matrix .found").count() == 1


def test_zoom_and_the_dark_theme(visit):
    page = visit("door")

    def look():
        fill = page.evaluate("getComputedStyle(document.querySelector('#m0_locked path')).fill")
        return round(page.locator("#m0_locked").bounding_box()["width"]), fill

    width, light = look()
    page.click("#zoom-in")
    page.click("#theme")
    assert look()[0] > width
    assert (light, look()[1]) == ("rgb(255, 255, 255)", "rgb(13, 17, 23)")


def test_markup_in_a_spec_or_a_trace_stays_text(visit, variant, cli, tmp_path):
    edits = [("cluster: remark", f'cluster: "{HOSTILE}"'), ("about: Sep", f"about: {HOSTILE} Sep")]
    (reply := tmp_path / "reply.txt").write_text(HOSTILE)
    file = tmp_path / "page.html"
    assert cli("audit", variant("aside", *edits), "--out", file, "--trace", reply).exit_code == 0
    page = visit("aside", file)
    page.click("#panels >> text=Trace")
    assert page.title() == "aside · streamspec audit"
    assert page.locator("img").count() == 0
    for place in ("#about", "#diagram", "#panel"):
        assert HOSTILE in page.text_content(place)


def test_the_page_names_no_address_and_no_folder(toys_page):
    html = toys_page.read_text("utf-8")
    assert not re.search(r"https?:|\ssrc=|url\(", html)
    assert str(TOYS) not in html


def test_a_file_that_was_not_generated_is_not_replaced(cli, tmp_path):
    (file := tmp_path / "mine.html").write_text("mine")
    result = cli("audit", TOYS / "door.yaml", "--out", file)
    assert (result.exit_code, file.read_text()) == (1, "mine")


def test_a_trace_must_say_which_of_several_machines_reads_it(cli, tmp_path):
    result = cli("audit", TOYS, "--out", tmp_path / "page.html", "--trace", "calls.txt")
    assert result.exit_code == 2
    assert "MACHINE=FILE" in result.stderr
