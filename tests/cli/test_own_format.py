"""`formats`, and `--format` with a format from the user's own folder."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from streamspec import formats
from tests.cli.commands import COMMAND, edit, run, save
from tests.compiler.toy import ROOT
from tests.providers.bodies import saying, sse

ACME = """
streamspec: 2
format: acme
family: streamspec:dsml
models: ['acme-*']
markers: {think_open: '[[', think_close: ']]'}
"""
TEXT = '[[Hm.]]<｜DSML｜invoke name="now"></｜DSML｜invoke>'


@pytest.fixture(autouse=True)
def own(named_project):
    (named_project / "spec/note.yaml").unlink()
    save("spec/models/mine.yaml", ACME)
    save("reply.txt", TEXT)


def thinking_and_calls(output):
    result = json.loads(output)
    return result["thinking"], [call["name"] for call in result["calls"]]


def test_formats_lists_the_shipped_ones_and_the_users():
    lines = {line.split()[0]: line for line in run("formats").stdout.splitlines()}
    assert list(lines) == [*formats(), "acme"]
    assert lines["acme"].endswith("  acme-* (spec/models/mine.yaml)")
    rows = {row["name"]: row for row in json.loads(run("formats", "--json").stdout)}
    assert "deepseek_v4" in rows["dsml"]["parsers"]


def test_it_is_read_by_name_or_file_and_as_the_spec_now_stands():
    for name in ("acme", "spec/models/mine.yaml"):
        parsed = run("parse", "reply.txt", "--json", "--format", name)
        assert thinking_and_calls(parsed.stdout) == ("Hm.", ["now"])
    assert run("render", "reply.txt", "--no-thinking", "--format", "acme").stdout == "\n🛠️ now \n"
    edit("spec/models/mine.yaml", "markers", "marks")
    refused = run("parse", "reply.txt", "--format", "acme")
    assert (refused.exit_code, "mine.yaml:6:1: no key 'marks'" in refused.stderr) == (1, True)


def test_it_is_recovered_from_a_providers_stream():
    Path("reply.sse").write_bytes(sse(*saying("anthropic", TEXT)))
    stream = "reply.sse", "--wire", "anthropic"
    reply = json.loads(run("assemble", *stream, "--recover", "acme", "--json").stdout)
    assert (reply["reasoning"], reply["calls"][0]["name"]) == ("Hm.", "now")
    assert run("render", *stream, "--format", "acme").stdout == "Hm.\n🛠️ now \n"


def test_its_generated_class_is_read_where_there_is_no_spec(own):
    assert run("generate", "--out", ".").exit_code == 0
    arguments = ["parse", "reply.txt", "--json", "--format", "acme:Acme"]
    assert thinking_and_calls(subprocess.check_output(COMMAND + arguments)) == ("Hm.", ["now"])


def test_a_shipped_spec_and_a_copy_of_it_emit_the_librarys_events():
    shutil.copytree(ROOT / "spec", "clone")
    save("reply.txt", 'Hi.<tool_call>{"name": "now", "arguments": {}}</tool_call>')
    shown = run("render", "reply.txt", "--format", "hermes").stdout
    assert "Hi." in shown
    for folder in (ROOT / "spec", "clone"):
        spec = f"{folder}/formats/hermes.yaml"
        assert run("render", "reply.txt", "--format", spec).stdout == shown


def test_a_class_with_its_own_copy_of_the_events_is_refused():
    assert run("generate", "streamspec:hermes", "--out", ".").exit_code == 0
    arguments = ["render", "reply.txt", "--format", "hermes:Hermes"]
    refused = subprocess.run(COMMAND + arguments, capture_output=True, text=True, check=False)
    said = " ".join(refused.stderr.replace("│", "").split())
    assert (refused.returncode, "its own copy of the text events" in said) == (2, True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("dsmll", "did you mean 'dsml'"),
        ("acm", "did you mean 'acme'"),
        ("gone.yaml", "no file gone.yaml"),
        ("json:Nothing", "cannot import"),
        ("json:JSONDecoder", "json:JSONDecoder is not a format"),
        ("qwen3:8b", "did you mean 'hermes'"),
        ("", "no format"),
    ],
)
@pytest.mark.parametrize("command", ["parse", "render"])
def test_anything_else_is_wrong_usage(command, name, message):
    refused = run(command, "reply.txt", "--format", name)
    assert (refused.exit_code, message in " ".join(refused.stderr.replace("│", "").split())) == (
        2,
        True,
    )


def test_a_trace_shows_the_rows_of_its_shipped_family():
    traced = run("trace", "spec/models/mine.yaml", "reply.txt").stdout
    assert "think_open '[['" in traced
    assert "=> CallStart(0, 'now'" in traced
