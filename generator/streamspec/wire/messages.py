"""The records that wire events carry, and the response that they add up to."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

Count = Annotated[int, Meta(ge=0)]
Role = Literal["system", "user", "assistant", "tool"]


class Usage(Struct, frozen=True):
    """Token counts; one that the provider did not state is None."""

    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    total_tokens: Count | None = None


class ToolCall(Struct, frozen=True):
    """A call with its arguments parsed. They are None if their text was not JSON."""

    id: str
    name: str
    arguments: Any


class UrlSource(Struct, frozen=True, tag="url"):
    url: str


class Base64Source(Struct, frozen=True, tag="base64"):
    media_type: str
    data: str


class TextBlock(Struct, frozen=True, tag="text"):
    text: str


class _MediaBlock(Struct, frozen=True):
    source: UrlSource | Base64Source


class ImageBlock(_MediaBlock, frozen=True, tag="image"):
    pass


class AudioBlock(_MediaBlock, frozen=True, tag="audio"):
    pass


class VideoBlock(_MediaBlock, frozen=True, tag="video"):
    pass


class FileBlock(_MediaBlock, frozen=True, tag="file"):
    pass


ContentBlock = TextBlock | ImageBlock | AudioBlock | VideoBlock | FileBlock


# A message is never part of a cycle, and a response may hold very many.
class Message(Struct, frozen=True, omit_defaults=True, gc=False):
    """One message of a conversation."""

    role: Role
    content: str = ""
    content_blocks: list[ContentBlock] = field(default_factory=list)
    tool_calls: list[ToolCall] = field(default_factory=list)
    tool_call_id: str | None = None
    tool_error: bool = False

    def text(self) -> str:
        """The text blocks, one a line; `content` counts only when there is no block at all."""
        if not self.content_blocks:
            return self.content
        return "\n".join(
            block.text for block in self.content_blocks if isinstance(block, TextBlock)
        )


class ConversationTurn(Struct, frozen=True):
    """A question, its answer, and the results of the tools that the answer called."""

    user_message: Message
    assistant_message: Message
    tool_results: list[Message]


class Response(Struct, frozen=True):
    """A whole reply: the assistant's message, then the tool results in order of arrival."""

    messages: list[Message]
    usage: Usage | None
    model: str
    provider: str
    finish_reason: str | None

    def text(self) -> str:
        """The text of the first message."""
        return self.messages[0].text() if self.messages else ""
