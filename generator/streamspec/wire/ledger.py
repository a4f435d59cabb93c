"""The calls and tool results of a response, kept as the accumulator's specs direct.

All that it holds is immutable, with arguments as text, so nothing is shared with a pushed event or
a returned response, and the garbage collector has little to walk.
"""

from msgspec import Struct

from streamspec import strict_json
from streamspec.wire import encoding
from streamspec.wire.events import PROTOCOL_VERSION
from streamspec.wire.messages import ContentBlock, ConversationTurn, Message, Role, ToolCall


class _HeldCall(Struct, frozen=True):
    id: str
    name: str
    arguments: str

    @staticmethod
    def of(call: ToolCall) -> "_HeldCall":
        try:
            return _HeldCall(call.id, call.name, encoding.dumps(call.arguments))
        except ValueError:
            return _HeldCall(call.id, call.name, "")

    def released(self) -> ToolCall:
        try:
            return ToolCall(self.id, self.name, strict_json.loads(self.arguments))
        except ValueError:
            return ToolCall(self.id, self.name, None)


class _HeldMessage(Struct, frozen=True):
    role: Role
    content: str
    blocks: tuple[ContentBlock, ...] = ()
    calls: tuple[_HeldCall, ...] = ()
    call_id: str | None = None
    is_error: bool = False

    @staticmethod
    def of(message: Message) -> "_HeldMessage":
        blocks, calls = tuple(message.content_blocks), tuple(map(_HeldCall.of, message.tool_calls))
        return _HeldMessage(
            message.role, message.content, blocks, calls, message.tool_call_id, message.tool_error
        )

    def released(self) -> Message:
        blocks, calls = list(self.blocks), [call.released() for call in self.calls]
        return Message(self.role, self.content, blocks, calls, self.call_id, self.is_error)


class Ledger:
    """The host of the machines in `spec/accumulator/`."""

    def __init__(self) -> None:
        self._keys: dict[str, int] = {}
        self._call_ids: list[str] = []
        self._calls: dict[int, _HeldCall] = {}
        self._results: list[_HeldMessage] = []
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
        self._calls[at] = _HeldCall(self._call_ids[at], name, arguments)

    def nameless_id(self) -> str:
        return next(repr(id) for at, id in enumerate(self._call_ids) if at not in self._calls)

    def adopt_calls(self, turn: ConversationTurn) -> None:
        for call in turn.assistant_message.tool_calls:
            self._calls[self.reserve(call.id)] = _HeldCall.of(call)

    def add_result(self, id: str, result: str) -> None:
        self._keep(_HeldMessage("tool", result, call_id=id))

    def adopt_results(self, turn: ConversationTurn) -> None:
        for result in turn.tool_results:
            if result.tool_call_id is None or result.tool_call_id not in self._answered:
                self._keep(_HeldMessage.of(result))

    def messages(self, text: str) -> list[Message]:
        """The assistant's message with this text, then the results."""
        calls = tuple(self._calls[at] for at in sorted(self._calls))
        answer = _HeldMessage("assistant", text, calls=calls)
        return [message.released() for message in (answer, *self._results)]

    def __repr__(self) -> str:
        return f"calls={len(self._call_ids)}, results={len(self._results)}"

    def _keep(self, result: _HeldMessage) -> None:
        self._results.append(result)
        self._answered.add(result.call_id)
