"""What the wires share on the way back, from a reply to the messages of the next request.

A block's native supplies what only the provider knows, such as a signature. The block itself
supplies the text and the call, which recovery or a newly issued id may have changed.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from streamspec.providers.fields import Json
from streamspec.reply.content import AnyContent, Content
from streamspec.reply.response import Reply
from streamspec.turn.result import marked_invalid
from streamspec.wire import encoding

_LOST_CALL = "lost_call"


class ToolResult(NamedTuple):
    call: Content.ToolCall
    value: Any
    """Text or JSON data."""
    is_error: bool

    @property
    def text(self) -> str:
        """For a wire that has no field to mark an error."""
        text = self.value if isinstance(self.value, str) else encoding.dumps(self.value)
        return f"Error: {text}" if self.is_error else text


def results_for(reply: Reply, values: Mapping[str, Any]) -> list[ToolResult]:
    """A result for each call, in order, since providers refuse a request that lacks one."""
    if not isinstance(values, Mapping):
        raise TypeError(f"expected results by call id, not {type(values).__name__}")
    calls = reply.tool_calls()
    if strangers := values.keys() - {call.id for call in calls}:
        raise ValueError(f"the reply has no call with the id {strangers.pop()!r:.80}")
    return [_result(call, values) for call in calls]


def loss_in(reply: Reply) -> str:
    """What to tell the model of a call that it wrote as markup, and that was lost."""
    is_lost = any(_as_written(block) is not block for block in reply.choice)
    return f"A tool call of yours was not run: {reply.error}" if is_lost else ""


def lost_call(markup: str) -> Json:
    """The item of the opaque block that holds markup which made no call."""
    return {"type": _LOST_CALL, "markup": markup}


def blocks_of(reply: Reply) -> list[AnyContent]:
    """The reply's blocks, with a lost call as the text that the model wrote."""
    return [_as_written(block) for block in reply.choice]


def arguments_of(call: Content.ToolCall) -> dict[str, Any]:
    """Never a salvaged object, which would show the model a call that it did not make."""
    invalid = call.invalid_arguments
    return call.arguments if invalid is None else marked_invalid(invalid)


def argument_text(call: Content.ToolCall) -> str:
    """The arguments as the text of a JSON object: the provider's own, if that is one."""
    if call.invalid_arguments is None and call.argument_text.lstrip().startswith("{"):
        return call.argument_text
    return encoding.dumps(arguments_of(call))


def without_last(items: list[Json], *types: str) -> list[Json]:
    """Drop the items of these types from the end. Reasoning that leads to nothing is refused."""
    while items and items[-1].get("type") in types:
        items.pop()
    return items


def _result(call: Content.ToolCall, values: Mapping[str, Any]) -> ToolResult:
    if call.id in values:
        value = values[call.id]
        if isinstance(value, BaseException):
            return ToolResult(call, str(value) or type(value).__name__, True)
        return ToolResult(call, value, False)
    if call.invalid_arguments is None:
        raise ValueError(f"no result for the call {call.id!r:.80} to {call.name!r:.80}")
    return ToolResult(
        call, "the call was not run, since its arguments are cut off or invalid", True
    )


def _as_written(block: AnyContent) -> AnyContent:
    match block:
        case Content.Opaque({"type": name, "markup": str(markup)}) if name == _LOST_CALL:
            return Content.Text(markup)
    return block
