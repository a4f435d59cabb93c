import json

import pytest
from typer.testing import CliRunner

from streamspec.cli import app
from tests.providers.bodies import call_chunk, chunk, markup, saying, sse


def run(body, *options, wire="openai_chat"):
    return CliRunner().invoke(app, ["assemble", "--wire", wire, *options], input=body)


def test_the_reply_is_shown_with_no_control_character():
    usage = {"usage": {"prompt_tokens": 3, "completion_tokens": 2}}
    pieces = chunk(reasoning="Hm"), chunk(content="\x1b[2J"), call_chunk(0, "c", "f", '{"a')
    result = run(sse(*pieces, chunk("length") | usage))
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        *("--- Reasoning", "Hm", "--- Text", "\\x1b[2J"),
        *("--- Call f, with invalid arguments", '{"a'),
        *("--- Finish", "length, 3 input tokens, 2 output tokens"),
    ]


def test_json_has_the_recovered_call():
    result = run(sse(*saying("gemini", "Hi", markup())), "--recover-dsml", "--json", wire="gemini")
    reply = json.loads(result.stdout)
    assert (reply["text"], reply["calls"][0]["arguments"]) == ("Hi", {"at": "sky"})
    assert (reply["finish_reason"], reply["error"]) == ("tool_calls", None)


def test_a_file_saved_on_windows_gives_the_same_result(tmp_path):
    body, file = sse(*saying("openai_chat", "Hi")), tmp_path / "reply.sse"
    file.write_bytes(b"\xef\xbb\xbf" + body.rstrip().replace(b"\n", b"\r\n"))
    assert run(b"", str(file), "--json").stdout == run(body, "--json").stdout


@pytest.mark.parametrize(
    ("ending", "cause"), [(b"", "stopped before"), (sse({"error": {"message": "busy"}}), "busy")]
)
def test_a_failed_stream_exits_with_1_and_shows_what_had_arrived(ending, cause):
    result = run(sse(chunk(content="Hi")) + ending)
    assert (result.exit_code, result.stdout) == (1, "--- Text\nHi\n")
    assert cause in result.stderr


@pytest.mark.parametrize(
    "options",
    [["--recover", "dsmll"], ["--recover", "glm", "--recover-dsml"], ["--begin-in-think"]],
)
def test_recovery_needs_one_known_format(options):
    assert run(b"", *options).exit_code == 2


def test_an_unknown_wire_is_wrong_usage():
    assert run(b"", wire="openai").exit_code == 2
