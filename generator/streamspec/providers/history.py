"""The way back: a reply as the messages to send in the next request on its own wire.

A block's native supplies what only the provider knows, such as a signature. The block itself
supplies the text and the call, which DSML recovery or a newly issued id may have changed.
"""

from streamspec.providers.fields import Json, object_at, objects_at, others
from streamspec.providers.openai_chat import CALL_FIELDS, REASONING_FIELDS
from streamspec.providers.responses_items import text_of, with_text
from streamspec.reply.content import AnyContent, Content
from streamspec.reply.response import Reply
from streamspec.wire import encoding


def argument_text(call: Content.ToolCall) -> str:
    """The arguments as the text of a JSON object: the provider's own, if that is one."""
    if call.invalid_arguments is None and call.argument_text.lstrip().startswith("{"):
        return call.argument_text
    return encoding.dumps(call.arguments)


def chat_messages(reply: Reply) -> list[Json]:
    sent = _first_message(reply.raw or {})
    message: Json = {"role": "assistant", "content": reply.text()}
    # A server accepts reasoning only under the name that it used itself.
    for field in [field for field in REASONING_FIELDS if field in sent][:1]:
        message[field] = reply.reasoning()
    for block in reply.choice:
        if isinstance(block, Content.Reasoning | Content.Opaque) and block.native:
            message |= others(block.native, {"type"})
    # Gemini's imitation of this wire puts a call's signature in `extra_content`.
    extras = {call["id"]: others(call, CALL_FIELDS) for call in objects_at(sent, "tool_calls")}
    if calls := reply.tool_calls():
        message["content"] = message["content"] or None
        message["tool_calls"] = [
            extras.get(call.id, {})
            | {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": argument_text(call)},
            }
            for call in calls
        ]
    return [message]


def _first_message(document: Json) -> Json:
    return next((object_at(choice, "message") for choice in objects_at(document, "choices")), {})


def anthropic_messages(reply: Reply) -> list[Json]:
    content = [part for block in reply.choice if (part := _anthropic_block(block))]
    return [{"role": "assistant", "content": content}] if content else []


def _anthropic_block(block: AnyContent) -> Json | None:
    native: Json = block.native or {}
    match block:
        case Content.Text():
            # Anthropic refuses a text block that is blank.
            return native | {"type": "text", "text": block.text} if block.text.strip() else None
        case Content.ToolCall():
            call = {"id": block.id, "name": block.name, "input": block.arguments}
            return native | {"type": "tool_use"} | call
    return native


def responses_messages(reply: Reply) -> list[Json]:
    return [item for block in reply.choice if (item := _responses_item(block))]


def _responses_item(block: AnyContent) -> Json | None:
    native: Json = block.native or {}
    match block:
        case Content.Text() if block.text and not native.get("id"):
            return {"type": "message", "role": "assistant", "content": block.text}
        case Content.Text():
            is_refusal = native.get("content") and not text_of(native)
            return with_text(native, block.text) if block.text or is_refusal else None
        case Content.ToolCall():
            call = {"call_id": block.id, "name": block.name, "arguments": argument_text(block)}
            return native | {"type": "function_call"} | call
    return native


def gemini_messages(reply: Reply) -> list[Json]:
    parts = [part for block in reply.choice if (part := _gemini_part(block))]
    return [{"role": "model", "parts": parts}] if parts else []


def _gemini_part(block: AnyContent) -> Json | None:
    native: Json = block.native or {}
    match block:
        case Content.Text():
            return native | {"text": block.text}
        case Content.Reasoning():
            return native or {"text": block.text, "thought": True}
        case Content.ToolCall():
            return native or {"functionCall": {"name": block.name, "args": block.arguments}}
    return native
