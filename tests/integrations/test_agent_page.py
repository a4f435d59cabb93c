"""The manual's agent loop, run with the real client against a model that fails twice."""

import json

import openai

from tests.test_docs import ROOT, blocks


def write(arguments):
    return f'<｜DSML｜invoke name="write">{json.dumps(arguments)}</｜DSML｜invoke>'


def test_the_model_is_told_of_each_slip_and_only_the_sound_call_runs(upstream, capsys):
    page = {}
    exec(blocks(ROOT / "docs" / "agent.md")[0], page)
    cut = write({"path": "cut.txt", "content": "High"})[:-20]
    sound = write({"path": "sea.txt", "content": "Low tide"})
    upstream.will_say("openai_chat", cut, write({"path": "empty.txt"}), sound, "Done.")
    with openai.OpenAI(base_url=upstream.url, api_key="unused") as client:
        assert page["agent"](client, "Write a haiku.") == "Done."
    assert page["FILES"] == {"sea.txt": "Low tide"}
    assert capsys.readouterr().out.endswith("Low tideDone.")
    told = [json.loads(request["body"])["messages"][-1] for request in upstream.requests[1:]]
    assert [message["role"] for message in told[1:]] == ["tool", "tool"]
    assert "ended inside the call to write" in told[0]["content"]
    assert '"content" is missing' in told[1]["content"]
    assert json.loads(told[2]["content"]) == {"characters": 8}
