"""The calls and tool results of a response, kept as the accumulator's specs direct.

Arguments are held as text and messages are copied, so nothing is shared with a pushed event or a
returned response, and a deep copy never has to walk nested arguments.
"""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from streamspec import strict_json
from streamspec.wire import encoding
from streamspec.wire.events import PROTOCOL_VERSION
from streamspec.wire.messages import ConversationTurn, Message, ToolCall


class Ledger:
    """The host of `spec/accumulator.yaml` and `spec/accumulator_call.yaml`."""

    def __init__(self) -> None:
        self._keys: dict[str, int] = {}
        self._call_ids: list[str] = []
        self._calls: dict[int, ToolCall] = {}
        self._results: list[Message] = []
        self._answered: set[str | None] = set()

    def key_of(self, id: str) -> int:
        """The key under which the machine keeps the call with this id."""
        return self._keys.setdefault(id, len(self._keys))

    def supported(self, protocol: int) -> bool:
        return protocol == PROTOCOL_VERSION

    def decimal(self, number: int) -> str:
        return str(number)

    def reserve(self, id: str) -> int:
        self._call_ids.append(id)
        return len(self._call_ids) - 1

    def record(self, at: int, name: str, arguments: str) -> None:
        self._calls[at] = ToolCall(self._call_ids[at], name, arguments)

    def nameless_id(self) -> str:
        return next(repr(id) for at, id in enumerate(self._call_ids) if at not in self._calls)

    def adopt_calls(self, turn: ConversationTurn) -> None:
        for call in turn.assistant_message.tool_calls:
            self.record(self.reserve(call.id), call.name, _text_of(call.arguments))

    def add_result(self, id: str, result: str) -> None:
        self._keep(Message("tool", result, tool_call_id=id))

    def adopt_results(self, turn: ConversationTurn) -> None:
        for result in turn.tool_results:
            if result.tool_call_id is None or result.tool_call_id not in self._answered:
                self._keep(_copied(result, _text_of))

    def messages(self, text: str) -> list[Message]:
        """The assistant's message with this text, then the results."""
        calls = [self._calls[at] for at in sorted(self._calls)]
        answer = Message("assistant", text, tool_calls=calls)
        return [_copied(message, _value_of) for message in (answer, *self._results)]

    def __repr__(self) -> str:
        return f"calls={len(self._call_ids)}, results={len(self._results)}"

    def _keep(self, result: Message) -> None:
        self._results.append(result)
        self._answered.add(result.tool_call_id)


def _copied(message: Message, convert: Callable[[Any], Any]) -> Message:
    """A message with lists of its own, and each call's arguments converted."""
    calls = [ToolCall(call.id, call.name, convert(call.arguments)) for call in message.tool_calls]
    return structs.replace(message, content_blocks=list(message.content_blocks), tool_calls=calls)


def _text_of(arguments: Any) -> str:
    try:
        return encoding.dumps(arguments)
    except ValueError:
        return ""


def _value_of(text: str) -> Any:
    try:
        return strict_json.loads(text)
    except ValueError:
        return None
