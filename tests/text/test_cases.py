"""One input for each kind of fault that users of other parsers reported. Model-labelled."""

import json
from pathlib import Path

import pytest

from tests.text.markup import kind_of, read

LINES = (Path(__file__).parents[1] / "cases" / "text.jsonl").read_bytes().splitlines()


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["id"])
def test_case(case):
    result = read(case["input"], **case["options"])
    got = {
        "text": result.text.strip(),
        "thinking": result.thinking.strip(),
        "calls": [{"name": call.name, "arguments": call.arguments} for call in result.calls],
        "error": kind_of(result),
    }
    expected = {
        key: value.strip() if key in ("text", "thinking") else value
        for key, value in case["expect"].items()
    }
    assert json.dumps({key: got[key] for key in case["expect"]}) == json.dumps(expected)
