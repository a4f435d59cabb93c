"""Reads the fields of a chat delta that servers spell in more than one way."""

from streamspec.providers.fields import Json, object_at, objects_at, text_at
from streamspec.reply.blocks import CallFragment
from streamspec.wire import encoding

REASONING_FIELDS = ("reasoning_content", "reasoning")
"""Some servers send the same text in both."""
CALL_FIELDS = {"index", "id", "type", "function", "custom"}


def reasoning_in(delta: Json) -> str:
    return text_at(delta, "reasoning_content") or text_at(delta, "reasoning")


def thinking_in(part: Json) -> str:
    """The text of a `thinking` part, which Mistral sends as a list of parts again."""
    if type(part.get("thinking")) is list:
        return "".join(text_at(piece, "text") for piece in objects_at(part, "thinking"))
    return text_at(part, "thinking")


def calls_in(delta: Json) -> list[Json]:
    """The entries of `tool_calls`, or the older `function_call` in their form."""
    if delta.get("function_call") and not delta.get("tool_calls"):
        return [{"index": 0, "function": delta["function_call"]}]
    return objects_at(delta, "tool_calls")


def fragment_in(entry: Json) -> CallFragment:
    """An entry of `tool_calls`. A custom tool's free text stands in place of the arguments."""
    function, key = object_at(entry, "function"), "arguments"
    if entry.get("custom"):
        function, key = object_at(entry, "custom"), "input"
    arguments = function.get(key)
    if type(arguments) is not str:
        arguments = encoding.dumps(arguments) if arguments else ""
    return CallFragment(text_at(entry, "id"), text_at(function, "name"), arguments)
