"""A reply that says these pieces of text, on each wire, with every field that its SDK expects."""

from copy import deepcopy
from typing import NamedTuple

from streamspec import assemble
from tests.providers import bodies
from tests.providers.bodies import chunk, event, sse
from tests.providers.scripts import told

PATHS = {
    "openai_chat": "/chat/completions",
    "anthropic": "/v1/messages",
    "openai_responses": "/responses",
}
SCHEMA = {"type": "object", "properties": {"at": {"type": "string"}}}
TOOLS = {
    "openai_chat": [{"type": "function", "function": {"name": "look", "parameters": SCHEMA}}],
    "anthropic": [{"name": "look", "input_schema": SCHEMA}],
    "openai_responses": [{"type": "function", "name": "look", "parameters": SCHEMA}],
}
CHAT_USAGE = {"prompt_tokens": 7, "completion_tokens": 9, "total_tokens": 16}


def pieces(text, size=5):
    return [text[start : start + size] for start in range(0, len(text), size)]


def document(wire, text):
    if wire == "openai_chat":
        message = {"role": "assistant", "content": text}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return chunk() | {"object": "chat.completion", "choices": [choice], "usage": CHAT_USAGE}
    if wire == "anthropic":
        return bodies.message()[0]["message"] | {
            "content": [{"type": "text", "text": text}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 7, "output_tokens": 9},
        }
    usage = {
        "input_tokens": 7,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": 9,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": 16,
    }
    fields = {"created_at": 1, "model": "m", "parallel_tool_calls": True, "tool_choice": "auto"}
    item = bodies.said(text) | {"status": "completed"}
    return bodies.closing(item, usage=usage, tools=[], **fields)["response"]


def frames(wire, text, cut=pieces):
    if wire == "openai_chat":
        said = bodies.saying(wire, *cut(text))
        return [chunk(role="assistant"), *said, chunk() | {"choices": [], "usage": CHAT_USAGE}]
    if wire == "anthropic":
        return bodies.saying(wire, *cut(text))
    response = document(wire, text)
    [item] = response["output"]
    [part], at = item["content"], {"item_id": item["id"], "content_index": 0}
    begun = response | {"status": "in_progress", "output": [], "usage": None}
    events = [
        {"type": "response.created", "response": begun},
        event("output_item.added", 0, item=item | {"content": [], "status": "in_progress"}),
        event("content_part.added", 0, **at, part=part | {"text": ""}),
        *(event("output_text.delta", 0, **at, delta=piece, logprobs=[]) for piece in cut(text)),
        event("output_text.done", 0, **at, text=text, logprobs=[]),
        event("content_part.done", 0, **at, part=part),
        event("output_item.done", 0, item=item),
        {"type": "response.completed", "response": response},
    ]
    return [each | {"sequence_number": number} for number, each in enumerate(events)]


def body(wire, text):
    return sse(*frames(wire, text), *["[DONE]"] * (wire == "openai_chat"))


class Script(NamedTuple):
    """A reply of any parts, as `told` takes them. Its reasoning is signed where a wire can."""

    parts: list
    end: str = "stop"
    model: str | None = None

    def on(self, wire, model):
        """Its frames, and the same as a whole response."""
        model, frames = self.model or model, told(wire, *self.parts, end=self.end)
        if wire == "openai_chat":
            frames = [
                chunk(role="assistant"),
                *frames,
                chunk() | {"choices": [], "usage": CHAT_USAGE},
            ]
            frames = [frame | {"model": model} for frame in frames]
        elif wire == "anthropic":
            frames[0]["message"]["model"] = model
            for frame in frames:
                if "signature" in frame.get("delta", ()):
                    frame["delta"]["signature"] = "c2lnbmVk"
        else:
            last = frames[-1]["response"]
            last |= document(wire, "") | last | {"model": model}
            begun = last | {"status": "in_progress", "output": [], "usage": None}
            frames = [{"type": "response.created", "response": begun}, *_with_parts(frames)]
            frames = [each | {"sequence_number": number} for number, each in enumerate(frames)]
        return frames, assemble(wire, deepcopy(frames)).raw


def _with_parts(frames):
    for frame in frames:
        if frame["type"].endswith("text.delta"):
            frame |= {"summary_index" if "summary" in frame["type"] else "content_index": 0}
        if frame["type"].endswith("output_text.delta"):
            frame |= {"logprobs": []}
        yield frame
        if frame["type"].endswith("item.added") and frame["item"]["type"] == "message":
            at = {"item_id": frame["item"]["id"], "content_index": 0}
            yield event(
                "content_part.added",
                frame["output_index"],
                **at,
                part=bodies.said("")["content"][0],
            )
