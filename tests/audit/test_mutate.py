import random
from pathlib import Path

import pytest

from streamspec.compiler.audit.changes import changes
from streamspec.compiler.audit.equivalence import Prover
from streamspec.compiler.audit.mutants import mutants
from streamspec.compiler.audit.mutation import Fate, Mutation
from streamspec.compiler.audit.observe import Observer
from streamspec.compiler.check import prove, without_claims
from streamspec.compiler.faults import SpecError
from streamspec.compiler.load import load
from streamspec.compiler.model.spec import Step
from streamspec.compiler.run.interpreter import Run
from streamspec.compiler.run.stubs import Stub

TOYS = Path(__file__).parent / "specs"


def verdicts(spec, every_target=False):
    mutation = Mutation([spec], every_target)
    return [mutation.verdict(spec, mutant) for mutant in mutation.own[spec]]


def fates(file):
    return {one.mutant.change: one.fate for one in verdicts(load(file), every_target=True)}


def test_each_mutant_meets_the_fate_that_it_should():
    expected = {
        "press: drop `typed += digits`": Fate.example,
        "enter if is_right(typed): negate `is_right(typed)`": Fate.example,
        "shut: drop `to: locked`": Fate.property,
        "enter if is_right(typed): drop `log(visitor)`": Fate.survived,
        "press: drop `reject: Jammed`": Fate.survived,
        "open: negate the attribute `passable`": Fate.property,
        "enter otherwise: drop `to: jammed`": Fate.invalid,
        "shut: drop `typed = ''`": Fate.equivalent,
    }
    found = fates(TOYS / "door.yaml")
    assert {change: found[change] for change in expected} == expected


GATE = """
streamspec: 2
machine: gate
initial: shut
inputs: {knock: {}}
outputs: {Opened: {}, Ignored: {}}
options: {staffed: bool, by_day: bool}
states:
  shut:
    - {input: knock, if: staffed and by_day, do: Opened()}
    - {input: knock, if: otherwise, do: Ignored()}
examples:
  nobody is there:
    options: {staffed: false, by_day: true}
    steps: [{send: knock(), expect: Ignored()}]
"""


def test_a_slip_in_a_guard_is_killed_by_an_example_of_the_row_that_it_robs(tmp_path):
    (tmp_path / "gate.yaml").write_text(GATE)
    found = fates(tmp_path / "gate.yaml")
    assert found["knock if staffed and by_day: negate `staffed`"] == Fate.example


def test_a_mutant_that_loops_for_ever_is_invalid():
    assert fates(TOYS / "aside.yaml")["text: drop `to: inside`"] == Fate.invalid


def test_without_claims_nothing_is_killed():
    spec = without_claims(load(TOYS / "door.yaml"))
    found = {verdict.fate for verdict in verdicts(spec)}
    assert found == {Fate.survived, Fate.invalid, Fate.equivalent}


def test_a_survivor_is_listed_with_an_input_that_tells_it_apart(cli):
    output = cli("mutate", TOYS / "door.yaml", "--only", "door.yaml:36").stdout
    survivor = output[output.index("door.yaml:36:7: survived: enter otherwise: drop `Alarm()`") :]
    assert [line.strip() for line in survivor.splitlines()[1:6]] == [
        *["enter('visitor')"] * 3,
        "spec:   Alarm()",
        "mutant: no outputs",
    ]


def test_an_example_of_that_input_kills_it_and_lifts_the_score(cli, variant):
    steps = "{send: enter('A')}, {send: enter('A')}, {send: enter('A'), expect: Alarm()}"
    better = variant("door", ("examples:\n", f"examples:\n  three misses: [{steps}]\n"))
    flags = "--only", "door.yaml:36", "--at-least", "100"
    weak, strong = cli("mutate", TOYS / "door.yaml", *flags), cli("mutate", better, *flags)
    assert (weak.exit_code, weak.stderr) == (1, "Below 100%: door\n")
    assert strong.exit_code == 0
    assert strong.stdout.startswith("door: 100% killed, 1 of 1 mutants")


def test_a_child_is_scored_on_its_own_claims(cli):
    output = cli("mutate", TOYS / "hall.yaml").stdout
    assert "\nhall: " in output
    assert "\nseat: 0% killed" in output


def test_the_table_has_a_line_for_each_spec_and_their_sum(cli):
    lines = cli("mutate", TOYS / "hall.yaml", "--table").stdout.splitlines()
    hall, seat, total = (list(map(int, line.split("|")[3:-1])) for line in lines[2:])
    assert total == [one + other for one, other in zip(hall, seat, strict=True)]
    assert sum(hall) == len(mutants(load(TOYS / "hall.yaml")))


def test_a_spec_that_fails_its_own_examples_gets_no_score(cli, variant):
    result = cli("mutate", variant("door", ("Opened('Guest', '12')", "Alarm()")))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "the example 'the right code opens it' fails" in result.stderr


def random_step(name, chance):
    text, facts = chance.choice(["", "a", "b"]), {"is_right": chance.random() < 0.4}
    if name == "aside":
        chunk = "".join(chance.choices(["(", "((", ")", "))", " ", "a"], k=2))
        return Step("eof") if chance.random() < 0.1 else Step("text", (chunk,))
    steps = {
        "door": [("press", (text,)), ("enter", (text,)), ("shut", ())],
        "hall": [("admit", (text,)), ("take", (7, text)), ("undo", ()), ("close", ())],
    }
    return Step(*chance.choice(steps[name]), facts)


def differ_at_random(old, new):
    chance, observer = random.Random(0), Observer(old, new)
    for _ in range(300):
        options = {name: chance.random() < 0.5 for name in old.options}
        runs = [Run(spec, Stub(), options) for spec in (old, new)]
        for step in (random_step(old.name, chance) for _ in range(8)):
            for run in runs:
                run.send(step)
            if observer.view(runs[0]) != observer.view(runs[1]):
                return True
    return False


@pytest.mark.parametrize("name", ["door", "hall", "aside"])
def test_no_mutant_that_random_runs_tell_apart_is_proved_equivalent(name):
    spec, told_apart = without_claims(load(TOYS / f"{name}.yaml")), 0
    prover = Prover(spec, Observer(spec, spec))
    for mutant in mutants(spec, every_target=True):
        wrong = mutant.make()
        try:
            prove(wrong)
        except SpecError:
            continue
        if differ_at_random(spec, wrong):
            told_apart += 1
            assert not prover.proves_at_once(wrong), mutant.change
            assert not prover.proves(wrong, changes(spec, wrong).variables, 10_000)
    assert told_apart >= 8


def write(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


QUOTING = """
streamspec: 2
scanner: quoting
initial: prose
include: [ending.yaml]
types: {Kind: [plain, loud]}
markers: {mark: ['"', '«']}
patterns: {bang: '!{1,3}(?![=])'}
buffers: [quote]
outputs: {Text: {text: fragment}, Quote: {json: str, kind: Kind}}
actions:
  close(kind): Quote(escaped(quote), kind); quote = ''
states:
  prose: [{input: text, do: Text(text)}, {match: mark, to: inside}]
  inside:
    - {input: text, do: quote += text}
    - {match: mark, do: close(plain), to: prose}
    - {match: bang, do: close(loud), to: prose}
examples:
  a quote: [{text: '"a"', expect: "Quote('a', plain)"}, {text: '"b! ', expect: Quote; Text}]
"""
ENDING = """
streamspec: 2
defaults: [{input: eof, do: Text(held), to: done}]
states: {done: {final: true, rows: [{input: any}]}}
"""
STRONGER = r"""
  a loud one:
    - {text: '«a\!! ', expect: 'Quote(r"a\\", loud); Text(" ")'}
    - {text: '"!= "', expect: "Quote('!= ', plain)"}
"""


@pytest.fixture
def quoting(tmp_path):
    write(tmp_path, "ending.yaml", ENDING)
    return write(tmp_path, "quoting.yaml", QUOTING)


def test_slips_in_statements_and_patterns_survive_until_an_example_pins_them(quoting):
    slips = [
        "text: = for += in `quote += text`",
        "close(kind): no escaped() in `Quote(escaped(quote), kind)`",
        "close(kind): drop `quote = ''`",
        "bang: plain for loud in `close(loud)`",
        "mark: drop the alternative `«`",
        "bang: only 1 of `!{1,3}`",
        "bang: drop `(?!=)`",
    ]
    weak = {verdict.mutant.change: verdict for verdict in verdicts(load(quoting))}
    assert [slip for slip in slips if not weak[slip].difference] == []
    strong = fates(write(quoting.parent, "stronger.yaml", QUOTING + STRONGER))
    assert {strong[slip] for slip in slips} == {Fate.example}


def test_a_slip_in_a_part_counts_once_and_any_includer_may_kill_it(cli, quoting):
    other = QUOTING.replace("quoting", "other").partition("examples:")[0]
    other += "examples: {a: [{send: eof(), state: done}], b: [{text: x}]}"
    flags = "--only", "ending.yaml", "--verbose"
    alone = cli("mutate", quoting, *flags).stdout
    both = cli("mutate", quoting, write(quoting.parent, "other.yaml", other), *flags).stdout
    assert "killed by an example: eof: drop `to: done`" not in alone
    assert both.count("killed by an example: eof: drop `to: done`") == 1


def test_a_respelling_is_scored_on_its_own_spellings(cli, quoting):
    head = "streamspec: 2\nformat: angled\nfamily: quoting.yaml\nmarkers: {mark: [<, '>']}\n"
    example = "examples: {one: [{text: '<a<', expect: Quote}]}"
    output = cli("mutate", write(quoting.parent, "angled.yaml", head + example)).stdout
    assert "angled.yaml:4:11: survived: mark: drop the alternative `>`" in output
    assert "angled: 50% killed, 1 of 2 mutants" in output


def test_where_no_mutant_counts_there_is_no_score(cli, tmp_path):
    rows = "{on: [{input: go, do: kept = kept}]}"
    text = f"streamspec: 2\nmachine: idle\ninitial: on\ninputs: [go]\nstates: {rows}\n"
    idle = write(tmp_path, "idle.yaml", text + "registers: {kept: 'key?'}")
    result = cli("mutate", idle, "--at-least", "1")
    assert "idle: no score, since no mutant counts" in result.stdout
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("listed", "complaint"),
    [
        (["drop `Alarm()`"], ""),
        (
            [],
            'these survive:\n  - "door.yaml: locked: enter otherwise: drop `Alarm()`"',
        ),
        (["drop `Alarm()`", "drop `to: jammed`"], "this is invalid now; remove it"),
    ],
)
def test_survivors_are_exactly_those_that_have_a_reason(cli, tmp_path, listed, complaint):
    names = [f"door.yaml: locked: enter otherwise: {change}" for change in listed]
    file = write(tmp_path, "left.yaml", f"- reason: Nobody listens.\n  mutants: {names}")
    result = cli("mutate", TOYS / "door.yaml", "--only", "door.yaml:36", "--survivors", file)
    assert result.exit_code == bool(complaint)
    assert complaint in result.stderr
    assert ("survived" in result.stdout) == (not listed)
