import json
import re
from pathlib import Path

import pytest

from tests.audit.ring import ring

TOYS = Path(__file__).parents[1] / "specs"


def machines(file):
    data = re.search(r'id="data">(.*?)</script>', file.read_text("utf-8"))[1]
    return {one["name"]: one for one in json.loads(data)["machines"]}


def test_the_page_names_no_address_and_no_folder(page_file):
    html = page_file.read_text("utf-8")
    assert not re.search(r"https?:|\ssrc=|url\(", html)
    assert str(page_file.parent) not in html


def test_a_respelling_brings_its_family_which_alone_is_drawn(cli, tmp_path):
    file = tmp_path / "page.html"
    cli("audit", Path(__file__).parent / "spec/formats/bracketed.yaml", "--out", file)
    assert list(machines(file)) == ["bracketed", "calls"]
    assert file.read_text("utf-8").count("<svg") == 1


def test_a_machine_too_large_for_one_diagram_is_drawn_in_parts(cli, tmp_path):
    (spec := tmp_path / "ring.yaml").write_text(ring(130))
    cli("audit", spec, "--out", file := tmp_path / "page.html")
    names = [view["name"] for view in machines(file)["ring"]["views"]]
    assert names == ["overview", "s0 to s39", "s40 to s79", "s80 to s119", "s120 to s129"]


@pytest.mark.parametrize(
    ("guide", "message"),
    [
        ('first = ["dor"]', "did you mean 'door'"),
        ("frist = []", "unknown field `frist`"),
        ("first = [", "cannot read the guide"),
    ],
)
def test_a_fault_in_the_guide_is_named(cli, variant, tmp_path, guide, message):
    folder = variant("door").parent
    (folder / "audit.toml").write_text(guide)
    result = cli("audit", folder, "--out", tmp_path / "page.html")
    assert result.exit_code == 1
    assert "audit.toml" in result.stderr
    assert message in result.stderr


def test_a_file_that_was_not_generated_is_not_replaced(cli, tmp_path):
    (file := tmp_path / "mine.html").write_text("mine")
    result = cli("audit", TOYS / "door.yaml", "--out", file)
    assert (result.exit_code, file.read_text()) == (1, "mine")


def test_a_trace_must_say_which_of_several_machines_reads_it(cli, tmp_path):
    result = cli("audit", TOYS, "--out", tmp_path / "page.html", "--trace", "calls.txt")
    assert result.exit_code == 2
    assert "MACHINE=FILE" in result.stderr
