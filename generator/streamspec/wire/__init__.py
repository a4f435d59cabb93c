"""A model's stream as JSON events between a server and its client."""

from streamspec.wire.accumulator import StreamAccumulator
from streamspec.wire.errors import UnknownEventType, WireError, WireErrorKind
from streamspec.wire.events import AnyWireEvent, WireStreamEvent
from streamspec.wire.messages import (
    AudioBlock,
    Base64Source,
    ConversationTurn,
    FileBlock,
    ImageBlock,
    Message,
    Response,
    TextBlock,
    ToolCall,
    UrlSource,
    Usage,
    VideoBlock,
)
from streamspec.wire.providers import ProviderKind

__all__ = [
    "AnyWireEvent",
    "AudioBlock",
    "Base64Source",
    "ConversationTurn",
    "FileBlock",
    "ImageBlock",
    "Message",
    "ProviderKind",
    "Response",
    "StreamAccumulator",
    "TextBlock",
    "ToolCall",
    "UnknownEventType",
    "UrlSource",
    "Usage",
    "VideoBlock",
    "WireError",
    "WireErrorKind",
    "WireStreamEvent",
]
