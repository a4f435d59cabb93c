"""A respelling is explored only where its patterns allow a run that its family's do not."""

import pytest

from streamspec.compiler.check import check
from streamspec.compiler.load import load
from tests.compiler.toy import faults_of, write

FAMILY = """
streamspec: 2
scanner: calls
initial: prose
markers: {opener: '<call>', closer: '</call>', note: '<note>'}
outputs: {Call: {}, Note: {}}
states:
  prose:
    - {input: text}
    - {match: opener, to: call}
    - {match: note, do: Note()}
    - {input: eof, to: done}
  call: [{input: text}, {match: closer, do: Call(), to: prose}, {input: eof, to: done}]
  done: {final: true, rows: [{input: any}]}
properties:
  the_end_delivers_nothing: {after: eof, then: not emitted(Call)}
  a_note_can_come: {reachable: state == call}
"""


def respelling(folder, own):
    write(folder, FAMILY)
    return write(folder, f"streamspec: 2\nformat: other\nfamily: toy.yaml\n{own}", "other.yaml")


@pytest.mark.parametrize("own", ["markers: {opener: '[C]', closer: '[/C]'}", "markers: {note: []}"])
def test_a_spelling_that_allows_nothing_new_is_not_explored(tmp_path, own):
    checked = check(load(respelling(tmp_path, own)))
    assert checked.explored is None
    assert [checked.standing_of(claim) for claim in checked.spec.properties] == [
        "proved",
        "proved of its family only",
    ]


def test_a_spelling_that_breaks_its_familys_claim_is_refused(tmp_path):
    (fault,) = faults_of(respelling(tmp_path, r"patterns: {closer: '</call>\n?'}"))
    assert "'the_end_delivers_nothing' is false" in fault


def test_a_spelling_that_allows_more_is_explored(tmp_path):
    assert check(load(respelling(tmp_path, r"patterns: {note: '<note>\n?'}"))).explored


def test_a_covered_spelling_still_runs_its_examples(tmp_path):
    own = "markers: {closer: ']'}\nexamples: {old: [{text: '<call></call>', expect: Call}]}"
    assert "the example 'old' fails" in faults_of(respelling(tmp_path, own))[0]


def test_a_fault_of_the_family_is_a_fault_of_its_respelling(tmp_path):
    path = respelling(tmp_path, "markers: {note: []}")
    write(tmp_path, FAMILY.replace("not emitted(Call)", "emitted(Call)"))
    assert "toy.yaml" in faults_of(path)[0]
