"""What every shipped spec must claim, and that DSML's claim to lose no text has teeth."""

from dataclasses import replace
from shutil import copytree

import pytest

from streamspec.compiler.check import prove
from streamspec.compiler.faults import SpecError
from streamspec.compiler.load import load
from tests.compiler.shipped import OWN_ROWS, SPECS


@pytest.fixture(scope="module")
def shipped():
    return [load(file) for file in OWN_ROWS]


def test_every_property_has_a_sentence(shipped):
    claims = [claim for spec in shipped for claim in spec.properties]
    assert len(claims) > 200
    sentences = {claim.at.brief: claim.about.strip() for claim in claims}
    assert [at for at, about in sentences.items() if not (" " in about and about[-1] == ".")] == []


def test_every_scanner_conserves_its_text(shipped):
    kinds = {
        one.name: {claim.kind for claim in one.properties} for one in shipped if one.is_scanner
    }
    assert "dsml" in kinds
    assert [name for name in kinds if "conserves" not in kinds[name]] == []


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("tool_calls", "do: spacing += text", "do: spacing = text", "'spacing' is overwritten"),
        ("markdown_code", "text, do: Text(text), to: prose", "text, to: prose", "'text' is lost"),
        ("parser_base", "say(held); end_block()", "end_block()", "'held' is lost"),
        ("thinking", "text, do: Thinking(text)", "text, do: Thinking(text + text)", "on twice"),
        ("tool_calls", "say(spacing); spacing = ''", "say(spacing)", "without being cleared"),
        ("tool_calls", "peek: true, to: after_block", "to: after_block", "'text' is lost"),
    ],
    ids=["overwritten", "dropped", "dropped held", "doubled", "not cleared", "not peeked"],
)
def test_dsml_with_a_slip_is_refused_with_no_examples(tmp_path, file, old, new, problem):
    part = copytree(SPECS, tmp_path / "spec") / f"parts/{file}.yaml"
    text = part.read_text("utf-8")
    assert old in text
    part.write_text(text.replace(old, new, 1), "utf-8")
    spec = load(tmp_path / "spec/formats/dsml.yaml")
    claims = tuple(claim for claim in spec.properties if claim.kind == "conserves")
    with pytest.raises(SpecError, match=f"'no_text_is_lost' is false: .*{problem}"):
        prove(replace(spec, examples=(), properties=claims))
