"""Checked by mypy, and never run: a whole turn of an agent fits each client's own types."""

import anthropic
import openai
from anthropic.types import MessageParam, ToolParam
from google import genai
from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionMessageParam
from openai.types.responses import FunctionToolParam, ResponseInputParam

from streamspec import (
    Assembler,
    assemble,
    assemble_async,
    assistant_messages,
    check_call,
    next_messages,
)
from streamspec_machines.dsml import Dsml


def chat(
    client: openai.OpenAI,
    messages: list[ChatCompletionMessageParam],
    tools: list[ChatCompletionFunctionToolParam],
) -> None:
    stream = client.chat.completions.create(model="m", messages=messages, tools=tools, stream=True)
    reply = assemble("openai_chat", stream, recover="glm", tools=tools)
    messages += assistant_messages(reply)
    messages += next_messages(reply, {one.id: check_call(one, tools) for one in reply.tool_calls()})


async def responses(
    client: openai.AsyncOpenAI, items: ResponseInputParam, tools: list[FunctionToolParam]
) -> None:
    stream = await client.responses.create(model="m", input=items, tools=tools, stream=True)
    items += assistant_messages(await assemble_async("openai_responses", stream, tools=tools))


def messages_api(
    client: anthropic.Anthropic, messages: list[MessageParam], tools: list[ToolParam]
) -> None:
    assembler = Assembler("anthropic", recover=Dsml, tools=tools)
    with client.messages.stream(model="m", max_tokens=9, messages=messages, tools=tools) as stream:
        list(assembler.events(stream))
    messages += assistant_messages(assembler.finish())


def gemini(
    client: genai.Client, contents: list[genai.types.Content], tools: list[genai.types.Tool]
) -> None:
    stream = client.models.generate_content_stream(model="m", contents=contents)
    contents += assistant_messages(assemble("gemini", stream, tools=tools))
