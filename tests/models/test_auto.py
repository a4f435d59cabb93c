import json
import random
import re
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest

from streamspec import Arguments, CallEnd, CallStart, Parser, Text, format_for, formats, parse
from streamspec.models.requests import Models
from tests.text.writers import WRITERS

TOOLS = [{"name": "ls", "parameters": {"properties": {"path": {"type": "string"}}}}]
JSON = '{"name": "ls", "arguments": {"path": "src"}}'
HERMES = f"<tool_call>\n{JSON}\n</tool_call>"
XML = "<tool_call>\n<function=ls>\n<parameter=path>\nsrc\n</parameter>\n</function>\n</tool_call>"
INVOKE = '<invoke name="ls">\n<parameter name="path">src</parameter>\n</invoke>'
LINES = (Path(__file__).parents[1] / "cases/templates.jsonl").read_text("utf-8").splitlines()


def read(text, /, model="local", tools=TOOLS, **request):
    """The result, which is the same however the text is cut, and which the events bear out."""
    chance, results = random.Random(text), []
    for most in (len(text), 1, 7):
        reader = Models().expect({"model": model, **request}).reader(tools=tools)
        events, at = [], 0
        while at < len(text):
            size = most if most != 7 else chance.randint(1, 7)
            events += reader.push(text[at : (at := at + size)])
        events += reader.finish(complete=True)
        results.append(result := reader.result())
        assert [one.call for one in events if type(one) is CallEnd] == result.calls
        if reader.hindsight is None:
            assert "".join(one.text for one in events if type(one) is Text) == result.text
    assert results[0] == results[1] == results[2]
    return results[0]


@pytest.mark.parametrize(
    ("model", "call", "format"),
    [
        ("local", HERMES, "hermes"),
        ("local", XML + "<|eot_id|>\n", "qwen-xml"),
        ("qwen3", XML, "qwen-xml"),
        ("qwen3-coder", INVOKE + "<|im_end|>", "invoke"),
        ("claude", f"<function_calls>\n{INVOKE}\n</function_calls>", "invoke"),
        ("local", f"<tools>[{JSON}]</tools>", "tools-tag"),
        ("local", f"functools[{JSON}]", "phi4-mini"),
        (
            "local",
            "<tool_call>ls<param_key>path</param_key><param_value>src</param_value></tool_call>",
            "xing",
        ),
        ("qwen3", "<ls>\n<path>src</path>\n</ls>", "cline"),
        ("gemma4", "call:ls{path:src}", "gemma4-stripped"),
        (
            "kimi-k2",
            'functions.ls:0 <|tool_call_argument_begin|> {"path": "src"}',
            "kimi-k2-stripped",
        ),
    ],
)
def test_a_call_in_another_form_counts_only_at_the_end_and_to_an_offered_tool(model, call, format):
    result = read(f"Looking.\n{call}", model)
    calls = [(one.name, one.arguments) for one in result.calls]
    assert (result.text.strip(), calls, result.format) == (
        "Looking.",
        [("ls", {"path": "src"})],
        format,
    )
    if "<tool_call>" not in call or model == "local":
        call = call.replace("<|im_end|>", "")
        for text in (
            f"{call}\nSo.",
            f"```\n{call}",
            f"`{call}`",
            re.sub(r"\bls\b", "rm", call),
        ):
            if "<|tool_call_argument" not in text:
                result = read(text, model)
                assert (result.text, result.calls, result.error) == (text, [], None)


@pytest.mark.parametrize(
    "text", [JSON, f"[{JSON}]", f"```json\n{JSON}\n```", f"\n```\n[{JSON}]\n```\n"]
)
def test_bare_json_counts_only_for_a_marked_model_and_as_the_whole_answer(text):
    assert len(read(text, "qwen2.5-coder").calls) == 1
    assert read(text, "qwen2.5").text == read(text).text == text
    assert read(f"So:\n{text}", "qwen2.5-coder").calls == []
    assert read(text, "qwen2.5-coder", response_format={"type": "json_object"}).text == text


def test_a_request_for_json_leaves_only_the_marked_calls_of_the_own_format():
    asks = {"text": {"format": {"type": "json_schema"}}}
    assert read(JSON, "llama3.1", **asks).text == JSON
    assert len(read(f"<|python_tag|>{JSON}", "llama3.1", **asks).calls) == 1


def test_without_tools_only_clear_tags_count():
    counts = [len(read(text, tools=None).calls) for text in (HERMES, INVOKE, '[ls(path="a")]')]
    assert counts == [1, 0, 0]
    assert read(HERMES, tools=[]).text == HERMES


def test_the_own_format_has_all_its_rules():
    assert len(read(f"{HERMES} Done.", "qwen3").calls) == 1
    assert read(HERMES.replace('"}}', "}}"), "qwen3").error.kind == "malformed"


@pytest.mark.parametrize("format", sorted({*formats()} - {"llama-json", "xlam"}))
def test_each_format_is_read_from_a_model_that_is_not_known(format):
    writer, calls = WRITERS[format], [("ls", {"path": "a b"}), ("ls", {"path": "7"})]
    for thinking in ("", "Hm.".join(writer.think)):
        result = read(thinking + writer.calls(calls))
        assert [(one.name, one.arguments) for one in result.calls] == calls


@pytest.mark.parametrize(
    "words",
    ["Action: ", "Action:\n", "So <tools> ", "A <tool_call> tag:\n", "[TOOL_CALLS] so. "],
)
def test_a_false_start_hides_no_call(words):
    result = read(words + HERMES + HERMES)
    assert (result.text.strip(), len(result.calls)) == (words.strip(), 2)
    assert read(f"{words}\n```\n{HERMES}").calls == []


def test_calls_in_several_forms_stand_or_fall_together():
    for model in ("local", "qwen3"):
        assert len(read(f"{INVOKE}\n{HERMES}\n{INVOKE}", model).calls) == 3
    assert len(read(f"{HERMES}\n{INVOKE}", "qwen3").calls) == 2
    assert read(f"{HERMES}\n{INVOKE} So.").calls == []


def test_a_later_call_counts_after_one_that_prose_follows():
    result = read(f"Not {INVOKE} but:\n{HERMES}")
    assert (result.text.strip(), len(result.calls)) == (f"Not {INVOKE} but:", 1)


@pytest.mark.parametrize("name", ["ls", "rm"])
def test_no_cut_delivers_a_quoted_call(name):
    text = XML.replace("src", HERMES.replace("src", "quoted")).replace("=ls", f"={name}")
    for end in range(len(text)):
        calls = parse(text[:end], "auto", tools=TOOLS).calls
        assert all(call.arguments != {"path": "quoted"} for call in calls)


@pytest.mark.parametrize("model", ["qwen3", "qwen3-coder", "deepseek-v3.2", "kimi-k2", "local"])
def test_a_call_in_the_own_format_never_runs_from_the_value_of_another(model):
    own = format_for(model) or "hermes"
    quoted = WRITERS[own].calls([("ls", {"path": "quoted"})])
    for format in sorted({*formats()} - {own, "llama-json", "xlam"}):
        call = WRITERS[format].calls([("ls", {"path": f"So:\n{quoted}\nEnd."})])
        for text in (call, f"{call}\nDone.", call[: call.index("End.")]):
            paths = [one.arguments["path"] for one in read(text, model).calls]
            assert "quoted" not in paths, (format, text)


def test_the_own_format_is_read_again_after_a_call_that_quoted_it():
    text = f"{INVOKE.replace('src', HERMES.replace('src', 'quoted'))} No:\n"
    result = read(text + HERMES, "qwen3")
    assert (result.text, [one.arguments for one in result.calls]) == (text, [{"path": "src"}])


@pytest.mark.parametrize("model", ["local", "llama3.1"])
def test_a_span_runs_on_once_a_call_has_opened_in_it(model):
    for format in ("minimax-m2", "dsml", "qwen-xml"):
        call = WRITERS[format].calls([("ls", {"path": "src"})] * 2).lstrip()
        assert read(f"Like `{call}", model).calls == []
        assert len(read(f"Like `{call}`. So:\n{call}", model).calls) == 2


def test_rehearsals_are_thinking():
    half = XML[: XML.index("src")]
    for thought in (f"Maybe {INVOKE} no.", f"Maybe {HERMES}", f"Maybe {half}"):
        result = read(f"<think>{thought}</think>{XML}")
        assert (result.thinking, [one.arguments for one in result.calls]) == (
            thought,
            [{"path": "src"}],
        )
    assert read(f"{HERMES}</think>No.").calls == []
    assert "missing_think_closer" in read(f"<think>So.{INVOKE}").repairs


def test_text_is_held_only_while_it_may_be_a_call():
    parser = Parser("auto", tools=TOOLS)
    assert "".join(one.text for one in parser.push("a <b> <invoke")) == "a <b> "
    assert parser.push(' name="ls">') == []
    copied = deepcopy(parser)
    parser.push("</invoke> So")
    assert parser.result().text.endswith("</invoke> So")
    copied.push("</invoke>")
    assert [type(one) for one in copied.finish()] == [CallStart, Arguments, CallEnd]


@pytest.mark.parametrize("call", [HERMES, XML, f"functools[{JSON}]"])
def test_prose_after_a_call_releases_it_at_once(call):
    parser, text = Parser("auto", tools=TOOLS), f"{call} So"
    assert "".join(one.text for letter in text for one in parser.push(letter)) == text


@pytest.mark.parametrize("code", ["x [1] (y) `z` > 0\n" * 200, 'a < "b" \\' * 200])
@pytest.mark.parametrize("format", ["dsml", "hermes", "qwen-xml", "glm", "lfm2", "gemma4"])
def test_a_long_value_does_not_delay_the_prose_after_its_call(format, code):
    text = WRITERS[format].calls([("ls", {"path": f"{code}."})]) + " So"
    parser = Parser("auto", tools=TOOLS)
    assert "".join(one.text for letter in text for one in parser.push(letter)) == text
    assert read(text.removesuffix(" So")).calls[0].arguments == {"path": f"{code}."}


def test_the_end_of_a_word_is_not_held():
    assert "".join(one.text for one in Parser("auto", tools=TOOLS).push("One of")) == "One of"
    assert read(f"myfunctools[{JSON}]").calls == []


def test_what_the_templates_write_is_read_with_no_format_given():
    for case in map(json.loads, LINES):
        wanted, got = case["expect"], parse(case["input"], "auto", **case["options"])
        is_bare_json = case["format"] in ("llama-json", "xlam")
        if not is_bare_json and not case["input"].rstrip().endswith(wanted["text"].strip() or "\0"):
            calls = [{"name": one.name, "arguments": one.arguments} for one in got.calls]
            assert calls == [
                {key: one[key] for key in ("name", "arguments")} for one in wanted["calls"]
            ], case["id"]


def test_a_format_is_loaded_only_when_its_opener_is_seen():
    program = "import sys, streamspec; streamspec.parse('a < b [1]', 'auto'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {f"streamspec_machines.{name}" for name in ("dsml", "glm", "mistral")} & {*loaded}
