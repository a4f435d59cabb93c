"""Tells which wire a frame or a whole response belongs to."""

from streamspec.errors import StreamspecError
from streamspec.providers.failures import report_in
from streamspec.providers.fields import Json
from streamspec.providers.repairing.anthropic import AnthropicRepairer
from streamspec.providers.repairing.chat import ChatRepairer
from streamspec.providers.repairing.repairer import Repairer
from streamspec.providers.repairing.responses import ResponsesRepairer


def of_frame(frame: Json) -> type[Repairer]:
    match frame:
        case {"choices": [{"text": _} | {"message": _} as choice, *_]} if "delta" not in choice:
            pass
        case {"choices": _} | {"object": "chat.completion.chunk"}:
            return ChatRepairer
        case {"type": str(name)} if name.startswith(("message_", "content_block_", "ping")):
            return AnthropicRepairer
        case {"type": str(name)} if name.startswith("response."):
            return ResponsesRepairer
    # An error passes as it came on any wire.
    if report_in(frame):
        return ChatRepairer
    raise UnknownWire(f"a stream that begins with {_described(frame)}")


def of_document(document: Json) -> type[Repairer]:
    match document:
        case {"choices": [] | [{"message": _}, *_]}:
            return ChatRepairer
        case {"type": "message", "content": list()} | {"content": list(), "stop_reason": _}:
            return AnthropicRepairer
        case {"object": "response"} | {"output": list()}:
            return ResponsesRepairer
    raise UnknownWire(_described(document))


class UnknownWire(StreamspecError, TypeError):
    def __init__(self, what: str) -> None:
        super().__init__(
            "repair takes a stream or a whole response of chat completions, Anthropic messages or "
            f"Responses, as an SDK's objects, dicts or SSE bytes; this is {what}"
        )


def _described(frame: Json) -> str:
    return f"JSON with the fields {sorted(map(str, frame))!r:.100}"
