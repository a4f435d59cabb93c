"""The wires by name, each with the three things that read and answer it."""

from collections.abc import Callable
from typing import NamedTuple

from streamspec.providers import documents, history
from streamspec.providers.anthropic import AnthropicDecoder
from streamspec.providers.decoder import WireDecoder
from streamspec.providers.fields import Json
from streamspec.providers.gemini import GeminiDecoder
from streamspec.providers.openai_chat import ChatDecoder
from streamspec.providers.openai_responses import ResponsesDecoder
from streamspec.reply.driver import Reassembler
from streamspec.reply.items import copied
from streamspec.reply.response import Reply


class Wire(NamedTuple):
    decoder: Callable[[], WireDecoder]
    document: Callable[[], Reassembler]
    messages: Callable[[Reply], list[Json]]
    states_finish_reasons: bool = True


_WIRES = {
    "openai_chat": Wire(ChatDecoder, documents.ChatDocument, history.chat_messages, False),
    "openai_responses": Wire(
        ResponsesDecoder, documents.ResponsesDocument, history.responses_messages
    ),
    "anthropic": Wire(AnthropicDecoder, documents.AnthropicDocument, history.anthropic_messages),
    "gemini": Wire(GeminiDecoder, documents.GeminiDocument, history.gemini_messages),
}


def wire_named(name: str | None) -> Wire:
    if name not in _WIRES:
        raise ValueError(f"no wire {name!r:.60}; expected one of: {', '.join(_WIRES)}")
    return _WIRES[name]


def assistant_messages(reply: Reply) -> list[Json]:
    """What to add to the conversation before the next request on the reply's own wire.

    That is one message, or for `openai_responses` one input item a block. Signatures and encrypted
    reasoning are kept.
    """
    messages: list[Json] = copied(wire_named(reply.provider).messages(reply))
    return messages
