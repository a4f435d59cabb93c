"""A whole tool loop through the proxy, in two agent frameworks that know nothing of it."""

import asyncio

import agents
import anthropic
import openai
import pydantic_ai
import pytest
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

from tests.providers.bodies import LOOK, markup
from tests.text.writers import WRITERS

LEAK = f"<think>Hm.</think>Let me look.{markup()}"


def look(at: str) -> str:
    """Say what can be seen."""
    return f"the {at} is blue"


async def with_pydantic_ai(wire, client, name, stream):
    async def drain(context, events):
        async for _ in events:
            pass

    if wire == "anthropic":
        model = AnthropicModel(name, provider=AnthropicProvider(anthropic_client=client))
    else:
        kind = OpenAIChatModel if wire == "openai_chat" else OpenAIResponsesModel
        model = kind(name, provider=OpenAIProvider(openai_client=client))
    agent = pydantic_ai.Agent(model, tools=[look], model_settings={"max_tokens": 99})
    return (await agent.run("Hello", event_stream_handler=drain if stream else None)).output


async def with_openai_agents(wire, client, name, stream):
    kind = (
        agents.OpenAIChatCompletionsModel if wire == "openai_chat" else agents.OpenAIResponsesModel
    )
    agent = agents.Agent("looker", model=kind(name, client), tools=[agents.function_tool(look)])
    # Or it would send its traces to OpenAI.
    agents.set_tracing_disabled(True)
    if not stream:
        return (await agents.Runner.run(agent, "Hello")).final_output
    result = agents.Runner.run_streamed(agent, "Hello")
    async for _ in result.stream_events():
        pass
    return result.final_output


@pytest.fixture(params=[True, False], ids=["streamed", "whole"])
def run(request, proxy, framework, wire):
    async def run(name):
        kind = anthropic.AsyncAnthropic if wire == "anthropic" else openai.AsyncOpenAI
        async with kind(base_url=proxy, api_key="unused", max_retries=0) as client:
            return await framework(wire, client, name, request.param)

    return lambda name="deepseek-v4": asyncio.run(run(name))


pytestmark = pytest.mark.parametrize(
    ("framework", "wire"),
    [
        (with_pydantic_ai, "openai_chat"),
        (with_pydantic_ai, "openai_responses"),
        (with_pydantic_ai, "anthropic"),
        (with_openai_agents, "openai_chat"),
        (with_openai_agents, "openai_responses"),
    ],
)


def test_the_tool_runs_and_its_result_goes_back(upstream, run, wire):
    upstream.will_say(wire, LEAK, "It is blue.")
    assert run() == "It is blue."
    history = upstream.requests[1]["body"].decode()
    assert "the sky is blue" in history
    assert "DSML" not in history


def test_a_model_that_counts_its_ids_from_0_in_each_turn_can_call_twice(upstream, run, wire):
    calls = (WRITERS["kimi-k2"].calls([call]) for call in (LOOK, ("look", {"at": "sea"})))
    upstream.will_say(wire, *calls, "Both are blue.")
    assert run("moonshotai/Kimi-K2-Instruct") == "Both are blue."
    history = upstream.requests[2]["body"].decode()
    assert "the sky is blue" in history
    assert "the sea is blue" in history


def test_the_text_before_a_lost_call_is_not_taken_for_the_answer(upstream, run, wire):
    upstream.will_say(wire, LEAK[:-50])
    with pytest.raises(Exception, match="a tool call was lost"):
        run()
