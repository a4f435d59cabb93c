"""The frames that only add to a text, which are nearly all of a stream.

They are read straight into structs, at a fraction of the cost of checking a dict field by field.
An event with anything more to say does not fit its struct, and is read as a dict.
"""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct, field, json

from streamspec.providers.fields import INDEX_RANGE
from streamspec_machines.anthropic import Kind

_Index = Annotated[int, Meta(ge=0, lt=INDEX_RANGE)]


class _Exact(Struct, forbid_unknown_fields=True, gc=False):
    pass


class _Function(_Exact):
    arguments: str


class _Call(_Exact):
    index: _Index
    function: _Function


class ChatDelta(_Exact):
    role: Literal["assistant"] | None = None
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    tool_calls: tuple[_Call] | None = None
    refusal: None = None


class _Choice(_Exact):
    delta: ChatDelta
    index: Literal[0] = 0
    finish_reason: None = None
    native_finish_reason: None = None
    stop_reason: None = None
    logprobs: None = None
    token_ids: None = None


class ChatChunk(_Exact):
    choices: tuple[_Choice]
    usage: None = None
    # Every chunk repeats these.
    id: str | None = None
    object: Literal["chat.completion.chunk"] | None = None
    created: int | None = None
    model: str | None = None
    provider: str | None = None
    service_tier: str | None = None
    system_fingerprint: str | None = None
    # Padding against traffic analysis.
    obfuscation: str | None = None
    p: str | None = None


class _Text(_Exact, tag="text_delta"):
    kind: ClassVar[Kind] = "text"
    words: str = field(name="text")


class _Thinking(_Exact, tag="thinking_delta"):
    kind: ClassVar[Kind] = "thinking"
    words: str = field(name="thinking")


class _Json(_Exact, tag="input_json_delta"):
    kind: ClassVar[Kind] = "call"
    words: str = field(name="partial_json")


class BlockDelta(_Exact):
    type: Literal["content_block_delta"]
    index: _Index
    delta: _Text | _Thinking | _Json


READERS: dict[str, Callable[[str], Any]] = {
    "openai_chat": json.Decoder(ChatChunk).decode,
    "anthropic": json.Decoder(BlockDelta).decode,
}
