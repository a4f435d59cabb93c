"""Checked by mypy, and never run: what `repair` gives has the type of what it was given."""

from collections.abc import Iterator
from typing import Any, assert_type

import anthropic
import openai
from anthropic.types import Message, RawMessageStreamEvent
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseStreamEvent

from streamspec import repair


def wholes(
    chat: ChatCompletion, message: Message, response: Response, data: dict[str, Any]
) -> None:
    assert_type(repair(chat), ChatCompletion)
    assert_type(repair(message), Message)
    assert_type(repair(response), Response)
    assert_type(repair(data), dict[str, Any])
    assert_type(repair(b""), bytes)
    assert_type(repair([data]), list[dict[str, Any]])


def streams(
    chat: openai.Stream[ChatCompletionChunk],
    messages: anthropic.Stream[RawMessageStreamEvent],
    body: Iterator[bytes],
) -> None:
    with repair(chat, format="dsml") as chunks:
        assert_type(next(chunks), ChatCompletionChunk)
    for event in repair(messages):
        assert_type(event, RawMessageStreamEvent)
    assert_type(next(repair(body)), bytes)


async def async_streams(responses: openai.AsyncStream[ResponseStreamEvent]) -> None:
    async with repair(responses) as events:
        async for event in events:
            assert_type(event, ResponseStreamEvent)
