from pathlib import Path

import pytest

from streamspec.cli.page.listing import Listing
from streamspec.compiler.audit.trace import Tracer
from streamspec.compiler.faults import SpecError
from streamspec.compiler.load import load
from streamspec.compiler.model.spec import Step
from streamspec.compiler.run.interpreter import Run, joined
from streamspec.compiler.run.stubs import TypedStub
from tests.compiler.shipped import SPECS

TOYS = Path(__file__).parent / "specs"


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_a_scanner_shows_each_row_with_its_text_its_outputs_and_what_is_held(cli):
    result = cli("trace", TOYS / "aside.yaml", "--chunk", 3, input="a (( b")
    assert squeezed(result.stdout) == [
        "text('a (')",
        "prose text 'a ' [aside.yaml:19]",
        "=> Text('a ')",
        "= prose, unsure, holding '('",
        "text('( b')",
        "prose opener '((' -> padding [aside.yaml:20]",
        "padding blank ' ' [aside.yaml:25]",
        "padding text (peek) -> inside [aside.yaml:26]",
        "inside text 'b' [aside.yaml:31]",
        "= inside",
        "eof()",
        "inside eof -> unclosed [aside.yaml:33]",
        "unclosed text 'b' [aside.yaml:35]",
        "=> Text('b')",
        "unclosed eof -> done [aside.yaml:36]",
        "= done",
    ]


def test_an_event_machine_reads_a_call_a_line_with_options_and_facts(cli):
    calls = "\ufeff# A comment.\r\npress('7')\r\n\r\nenter('Ann')"
    settings = "--option", "chimes=true", "--fact", "is_right('7')=true"
    result = cli("trace", TOYS / "door.yaml", *settings, input=calls)
    assert squeezed(result.stdout)[-5:] == [
        "locked enter if is_right(typed) -> open [door.yaml:31]",
        "=> log('Ann')",
        "=> Opened('Ann', '7')",
        "=> Chime()",
        "= open, passable",
    ]
    assert "A stub stands in" in result.stderr


def test_an_instance_is_credited_with_its_own_outputs_and_refusals(cli):
    result = cli("trace", TOYS / "hall.yaml", "--example", "guests leave in the order they came")
    assert squeezed(result.stdout)[-11:] == [
        "admitting take [hall.yaml:23]",
        "seat.taken sit [seat.yaml:19]",
        "= admitting, refused with Taken",
        "close()",
        "admitting close -> closed [hall.yaml:26]",
        "=> Closed()",
        "seat.taken leave -> left [seat.yaml:20]",
        "=> Left('A')",
        "seat.taken leave -> left [seat.yaml:20]",
        "=> Left('B')",
        "= closed",
    ]


def test_a_real_host_answers(cli, tmp_path, monkeypatch):
    source = "class Lock:\n  log = print\n  def is_right(self, code): return code == '42'\n"
    (tmp_path / "lock.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    calls = "press('1')\nenter('A')\npress('42')\nenter('B')"
    result = cli("trace", TOYS / "door.yaml", "--host", "lock:Lock", input=calls)
    assert [line for line in squeezed(result.stdout) if "Opened" in line] == [
        "=> Opened('B', '42')"
    ]


def test_the_shipped_scanner_gets_the_real_host(cli):
    text = (
        '<｜DSML｜tool_calls><｜DSML｜invoke name="ls"><｜DSML｜parameter name="n" string="false">'
        "3</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜tool_calls>"
    )
    result = cli("trace", SPECS / "formats/dsml.yaml", input=text)
    assert "=> CallEnd(0, Call('ls', {'n': 3}, None))" in squeezed(result.stdout)
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "input", "code", "message"),
    [
        ((), "shut()\npres('1')", 1, "standard input:2:1: no input 'pres'; did you mean 'press'?"),
        ((), "", 1, "expected a call on each line"),
        (("--fact", "is_right"), "shut()", 1, "expected NAME=VALUE"),
        (("--example", "nope"), "", 2, "no example 'nope'"),
        (("--host", "builtins:object"), "shut()", 2, "lacks is_right, log"),
        (("--host", "builtins:Nothing"), "shut()", 2, "cannot import"),
    ],
)
def test_a_mistake_is_named(cli, arguments, input, code, message):
    result = cli("trace", TOYS / "door.yaml", *arguments, input=input)
    assert result.exit_code == code
    assert message in result.stderr


def test_control_characters_do_not_reach_the_terminal(cli):
    assert "\x1b" not in cli("trace", TOYS / "aside.yaml", input="\x1b[2J").stdout


def test_a_class_that_strays_from_its_spec_fails_the_trace():
    spec = load(TOYS / "aside.yaml")
    listing = Listing(spec)
    exec(listing.source.replace('state = "padding"', 'state = "inside"'), vars(listing.module))
    with pytest.raises(SpecError, match=r"the generated class has .'inside'.*spec says .'padding'"):
        Tracer(spec, listing.module, {}).send(Step("text", ("((",)))


@pytest.mark.parametrize(
    "file", [*TOYS.glob("*.yaml"), SPECS / "formats/dsml.yaml"], ids=lambda file: file.stem
)
def test_a_trace_of_each_example_has_all_its_text_and_outputs(file):
    listing = Listing(spec := load(file))
    for example in spec.examples:
        tracer = Tracer(spec, listing.module, example.options)
        run = Run(spec, TypedStub(spec), example.options)
        for step in (written.step for written in example.steps):
            held, log, call = run.held, run.send(step), tracer.send(step)
            events = [event for one in call.taken for event in one.events]
            outputs = [event for event in events if event.name in spec.all_outputs]
            assert sorted(map(repr, joined(spec, outputs))) == sorted(map(repr, log.outputs(spec)))
            if spec.is_scanner and step.input == "text" and not log.refused:
                consumed = "".join(one.text for one in call.taken)
                assert consumed + call.held == held + step.arguments[0]
