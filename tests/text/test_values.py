import json

import pytest
from google.genai import types

from streamspec import Arguments, Parser
from tests.text.markup import END_OF_SENTENCE, M, calls_of, feed, invoke, kind_of, parameter, read

MALFORMED = object()
STRING_A = {"type": "object", "properties": {"a": {"type": "string"}}}


def value_of(text, flag, schema=None):
    properties = {"type": "object", "properties": {"a": schema}, "$defs": {"S": {"type": "string"}}}
    tools = schema and [{"name": "f", "input_schema": properties}]
    result = read(invoke("f", parameter("a", text, flag)), tools=tools)
    return result.calls[0].arguments["a"] if result.calls else MALFORMED


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \r\n\t x \n",
        "&amp; \\n \x00 \u2028 \ud800 😀",
        "</parameter></invoke><think></think>",
        f"<{M}b></{M}b> <{M} </{M}",
        invoke("g"),
        END_OF_SENTENCE,
        "```\n",
        "<li>\n" * 200,
    ],
)
def test_a_string_is_kept_byte_for_byte(text):
    assert value_of(text, "true") == text


@pytest.mark.parametrize(
    ("text", "flag", "schema", "expected"),
    [
        (' [1, {"b": null}] ', "false", None, [1, {"b": None}]),
        ("12345678901234567890123", "false", None, 12345678901234567890123),
        ("NaN", "false", None, MALFORMED),
        ("True", "false", None, MALFORMED),
        ("", "false", None, MALFORMED),
        ("[" * 5000 + "]" * 5000, "false", None, MALFORMED),
        ("x", "false", {"type": "string"}, "x"),
        ("x", "false", {"type": "integer"}, MALFORMED),
        ("1", "false", {"type": "string"}, 1),
        ("1", "true", {"type": "integer"}, "1"),
        ("1", None, None, 1),
        ('"x"', None, None, "x"),
        ("01", None, None, "01"),
        ("1", None, {"description": "untyped"}, 1),
        ("1", None, {"type": "string"}, "1"),
        ("1", None, {"enum": ["1", "2"]}, "1"),
        ("1", None, {"$ref": "#/$defs/S"}, "1"),
        ("1", None, {"type": "integer"}, 1),
        ("x", None, {"type": "integer"}, MALFORMED),
        ("1", None, {"type": ["string", "null"]}, "1"),
        ("null", None, {"anyOf": [{"type": "string"}, {"type": "null"}]}, None),
    ],
    ids=lambda value: str(value)[:20] if value is not MALFORMED else "malformed",
)
def test_the_flag_and_then_the_schema_decide_the_type(text, flag, schema, expected):
    value = value_of(text, flag, schema)
    assert (value, type(value)) == (expected, type(expected))


SCHEMA = {"properties": {"a": {"type": "string"}}}


@pytest.mark.parametrize(
    "tool",
    [
        {"type": "function", "function": {"name": "f", "parameters": SCHEMA}},
        {"type": "function", "name": "f", "parameters": SCHEMA},
        {"name": "f", "input_schema": SCHEMA},
    ],
)
def test_tools_come_in_any_providers_form(tool):
    tools = [{"type": "web_search"}, tool]
    assert calls_of(read(invoke("f", parameter("a", "1", None)), tools=tools)) == [
        ("f", {"a": "1"})
    ]


def test_tools_that_are_no_definitions_are_refused():
    with pytest.raises(TypeError, match="list of definitions"):
        Parser(tools=["f"])


@pytest.mark.parametrize("newline", ["", "\n", "\r\n"])
def test_a_forgotten_closer_costs_one_newline(newline):
    value = "x\n" * 300 + "y"
    first = parameter("a", value + newline).removesuffix(f"</{M}parameter>")
    result = read(invoke("f", first + parameter("b", "z")))
    assert calls_of(result) == [("f", {"a": value, "b": "z"})]


@pytest.mark.parametrize(
    "closer", ["param>", "parameters>", "parameter ｜ >", 'parameter">', "parameter"]
)
def test_a_misspelled_closer_ends_a_value(closer):
    result = read(invoke("f", f'<{M}parameter name="a" string="true">x</{M}{closer}'))
    assert calls_of(result) == [("f", {"a": "x"})]


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [('{"a":1,"b":2}', '{"b": 2, "a": 1}', True), ("1", "true", False), ("1", "x", False)],
)
def test_a_repeated_parameter_is_compared_as_json(one, other, agree):
    result = read(invoke("f", parameter("a", one, "false"), parameter("a", other, "false")))
    assert kind_of(result) == (None if agree else "malformed")


@pytest.mark.parametrize(("flag", "piece"), [("true", 'a "b" '), ("false", "1")])
def test_a_long_value_streams_as_it_arrives(flag, piece):
    parser = Parser()
    parser.push(f'<{M}invoke name="f"><{M}parameter name="a" string="{flag}">')
    expected = json.dumps(piece)[1:-1]
    assert [parser.push(piece) for _ in range(3)] == [[Arguments(0, expected)]] * 3


def test_a_value_past_the_limit_is_malformed_and_the_next_call_is_kept():
    limit = 16 * 1024 * 1024
    fits, too_long = (invoke("f", parameter("a", "x" * size)) for size in (limit, limit + 1))
    _, result = feed([too_long, fits])
    assert [len(call.arguments["a"]) for call in result.calls] == [limit]
    assert str(limit) in result.error.message


@pytest.mark.parametrize(
    "tool",
    [
        {"name": "f", "inputSchema": STRING_A},
        {"function_declarations": [{"name": "f", "parameters": STRING_A}]},
        {"functionDeclarations": [{"name": "f", "parametersJsonSchema": STRING_A}]},
        {"name": "f", "parameters": {"properties": {"a": {"type": "STRING"}}}},
        types.Tool(function_declarations=[{"name": "f", "parameters": STRING_A}]),
    ],
)
def test_mcps_and_geminis_tools_type_values_too(tool):
    built_in = [{"type": "web_search"}, {"google_search": {}}]
    result = read(invoke("f", parameter("a", "1", None)), tools=[*built_in, tool])
    assert calls_of(result) == [("f", {"a": "1"})]


def test_a_tool_that_is_not_understood_is_ignored_with_a_warning():
    with pytest.warns(UserWarning, match="not understood"):
        Parser(tools=[{"name": "f", "arguments": STRING_A}])


@pytest.mark.parametrize("marker", ["|DSML|", "｜｜DSML｜｜", "｜SSML｜", "DSML｜"])
def test_an_opener_spelled_unlike_the_values_own_is_content(marker):
    text = f'see\n<{marker}parameter name="b" string="true">here'
    assert value_of(text, "true") == text


def test_an_opener_for_a_parameter_that_the_tool_lacks_is_malformed():
    call = invoke("f", parameter("a", f'see <{M}parameter name="b" string="true">here'))
    result = read(call + invoke("g"), tools=[{"name": "f", "input_schema": STRING_A}])
    assert (calls_of(result), kind_of(result)) == ([("g", {})], "malformed")


@pytest.mark.parametrize("chunk", [b"a", None, ["a"], {"content": "a"}])
@pytest.mark.parametrize("format", ["dsml", "hermes", "auto"])
def test_a_chunk_that_is_no_text_is_refused_and_changes_nothing(format, chunk):
    (parser := Parser(format)).push("So ")
    with pytest.raises(TypeError):
        parser.push(chunk)
    parser.push("far")
    assert parser.result().text == "So far"
