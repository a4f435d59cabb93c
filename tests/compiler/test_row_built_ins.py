"""`input` and `any_in`, in a toy spec that is compiled and then used."""

import runpy

import pytest

from streamspec.compiler.check import check
from streamspec.compiler.emit.python import module
from streamspec.compiler.faults import SpecError
from streamspec.compiler.load import load

LAMP = """
streamspec: 1
machine: lamp
initial: dark
inputs: {light: {}, smash: {}}
states:
  dark: [{input: light, to: lit}, {input: smash, to: broken}]
  lit: [{input: light}, {input: smash, to: broken}]
  broken: {final: true, rows: [{input: any}]}
"""
HALL = """
streamspec: 1
machine: hall
initial: open
children: {lamps: {spec: lamp.yaml, explore: 2}}
inputs: {light: {at: key}, smash: {at: key}, riot: {}, look: {}, peer: {}}
outputs: {Saw: {what: str, shards: bool}}
states:
  open:
    - {input: light, do: "lamps[at].light()"}
    - {input: smash, do: "lamps[at].smash()"}
    - {input: riot, do: lamps.smash()}
    - input: [look, peer]
      if: any_in(lamps, lit)
      do: Saw(f'light by {input}', any_in(lamps, broken))
    - {input: [look, peer], if: otherwise, do: "Saw('nothing', any_in(lamps, broken))"}
"""


@pytest.fixture
def build(tmp_path):
    def build(text):
        (tmp_path / "lamp.yaml").write_text(LAMP)
        (tmp_path / "hall.yaml").write_text(text)
        (tmp_path / "hall.py").write_text(module(check(load(tmp_path / "hall.yaml")).spec))
        return runpy.run_path(tmp_path / "hall.py")["Hall"]()

    return build


def seen(outputs):
    return [(output.what, output.shards) for output in outputs]


@pytest.mark.parametrize(
    "text", [HALL, HALL.replace(", do: lamps.smash()", "")], ids=["broadcast", "no broadcast"]
)
def test_any_in_finds_an_instance_in_a_live_or_a_final_state(build, text):
    hall = build(text)
    assert seen(hall.look()) == [("nothing", False)]
    hall.light(1)
    assert seen(hall.look()) == [("light by look", False)]
    hall.smash(2)
    assert seen(hall.look()) == [("light by look", True)]
    hall.smash(1)
    assert seen(hall.look()) == [("nothing", True)]


def test_any_in_follows_a_broadcast(build):
    hall = build(HALL)
    hall.light(1)
    hall.riot()
    assert seen(hall.look()) == [("nothing", True)]
    hall.light(2)
    assert seen(hall.look()) == [("light by look", True)]


def test_any_in_suggests_the_state_that_was_meant(build):
    with pytest.raises(SpecError, match=r"hall.yaml:14:\d+: .*'lt'.*did you mean 'lit'"):
        build(HALL.replace("any_in(lamps, lit)", "any_in(lamps, lt)"))


def test_input_names_the_input_that_a_shared_row_handles(build):
    hall = build(HALL)
    hall.light(1)
    assert seen(hall.look() + hall.peer()) == [("light by look", False), ("light by peer", False)]


def test_a_field_named_input_hides_the_built_in(build):
    hall = build(HALL.replace("peer: {}", "peer: {input: str}"))
    hall.light(1)
    assert seen(hall.peer("torch")) == [("light by torch", False)]
