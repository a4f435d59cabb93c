"""Runs the manual's Python blocks, each page's in order, and follows its links."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from streamspec.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def specs(page):
    """The YAML blocks that begin with the name of their file."""
    return re.findall(r"^```yaml\n# (\w+\.yaml)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


# The tutorial's blocks are files, and its own test runs them.
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p) and p.stem != "tutorial"], ids=lambda page: page.name
)
def test_the_examples_run(page, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    if files := specs(page):
        for name, text in files:
            (tmp_path / name).write_text(text, "utf-8")
        generated = CliRunner().invoke(app, ["generate", str(tmp_path), "--out", str(tmp_path)])
        assert generated.exit_code == 0, generated.output
        monkeypatch.syspath_prepend(tmp_path)
    namespace = {"__name__": __name__}
    for block in blocks(page):
        exec(compile(block, page.name, "exec"), namespace)


def test_the_readme_prints_what_its_comments_say(capsys):
    [block] = blocks(ROOT / "README.md")
    exec(block, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)# ]*)#?([^) ]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
