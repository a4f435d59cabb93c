"""Model-written inputs, with the output of the Rust renderer that this one follows."""

import json
from pathlib import Path

import pytest

from tests.render.markup import channels, rendered, started

_LINES = (Path(__file__).parents[1] / "cases" / "renderer.jsonl").read_bytes().splitlines()
CASES = [json.loads(line) for line in _LINES]


def _each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["id"])


@_each(CASES)
def test_whole_or_by_character_the_output_is_as_recorded(case):
    for chunks in ([case["input"]], case["input"]):
        sink, end = rendered(*chunks, **case["options"])
        assert case["expect"] == {
            **dict(zip(("visible", "think", "tool", "error_text"), channels(sink), strict=True)),
            "calls": [
                {"name": call.name, "args": [[a.name, a.value, a.is_string] for a in call.args]}
                for call in end.calls
            ],
            "error": end.error,
            "dsml_in_think": end.dsml_in_think,
            "in_think_rejected": end.in_think_rejected,
            "ended_in_think": end.ended_in_think,
        }


@_each([case for case in CASES if "greedy" in case])
def test_greedy_sampling_is_as_recorded(case):
    renderer, answers = started(**case["options"]), ""
    for character in case["input"]:
        renderer.push(character)
        answers += str(int(renderer.wants_greedy_sampling()))
    assert answers == case["greedy"]
