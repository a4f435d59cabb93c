"""A parent's claim is proved for any number of keys only if no number of keys breaks it."""

import pytest

from streamspec.compiler.check import check
from streamspec.compiler.load import load
from tests.compiler.toy import SPECS, faults_of, write

LAMP = """
streamspec: 2
machine: lamp
initial: dark
inputs: [light, douse]
outputs: {Lit: {}, Doused: {}}
states:
  dark: [{input: light, do: Lit(), to: burning}, {input: douse}]
  burning: [{input: light}, {input: douse, do: Doused(), to: dark}]
"""
HALL = """
streamspec: 2
machine: hall
initial: open
children: {lamps: {spec: lamp.yaml, explore: KEYS}}
registers: {lit: 0..3}
inputs: {light: {lamp: key}, douse: {lamp: key}, leave: {}}
states:
  open:
    - {input: light, if: 'lamps[lamp].state == dark', do: ['lamps[lamp].light()', COUNT]}
    - {input: light, if: otherwise}
    - {input: douse, do: 'lamps[lamp].douse()'}
    - {input: leave, do: lamps.douse(), to: left}
  left: {final: true, rows: [{input: any}]}
properties: {mine: {CLAIM}}
"""
ANY_NUMBER = "proved for any number of keys, by abstracting the others"


def hall(folder, claim, keys, count="lit = 0"):
    write(folder, LAMP, "lamp.yaml")
    return write(
        folder, HALL.replace("KEYS", str(keys)).replace("CLAIM", claim).replace("COUNT", count)
    )


def standing(path):
    checked = check(load(path))
    return checked.standing_of(checked.spec.properties[0])


@pytest.mark.parametrize(
    "claim",
    [
        "always: 'state == open or every(lamps, state == dark)'",
        "always: 'state == open or not any_in(lamps, burning)'",
        "never: leave Lit",
    ],
)
def test_a_claim_that_no_number_of_keys_breaks_has_no_bound(tmp_path, claim):
    assert standing(hall(tmp_path, claim, keys=1)) == ANY_NUMBER


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        ("order: (Lit Doused)*", 1),
        ("never: Lit Lit Lit | Lit Doused Doused Doused", 2),
        ("never: leave Doused Doused Doused", 2),
        ("after: douse, then: 'not emitted(Doused) or not any_in(lamps, burning)'", 1),
    ],
)
def test_a_claim_that_one_more_key_breaks_keeps_its_bound(tmp_path, claim, keys):
    assert standing(hall(tmp_path, claim, keys)) == f"proved up to {keys} lamps"
    assert "'mine' is false" in faults_of(hall(tmp_path, claim, keys + 1))[0]


def test_a_counter_that_more_keys_overflow_bounds_every_claim(tmp_path):
    path = hall(tmp_path, "never: leave Lit", keys=2, count="lit += 1")
    path.write_text(path.read_text().replace(", do: 'lamps[lamp].douse()'", ""))
    assert check(load(path)).standing == standing(path) == "proved up to 2 lamps"


def test_keys_in_registers_are_followed_beside_the_others():
    assert check(load(SPECS / "bar.yaml")).standing == ANY_NUMBER
