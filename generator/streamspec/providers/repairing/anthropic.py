"""Repairs Anthropic messages."""

from streamspec import strict_json
from streamspec.providers.fields import Json, index_at, object_at, objects_at, text_at
from streamspec.providers.repairing.blocks import Block, BlockRepairer
from streamspec.providers.repairing.reader import Options
from streamspec.text.events import Call
from streamspec.wire import encoding
from streamspec_machines._relayed_block import Kind

_KINDS: dict[str, Kind] = {"text": "text", "thinking": "thinking", "tool_use": "call"}
_STREAMED: dict[str, Kind] = {"text_delta": "text", "thinking_delta": "thinking"}
_STOP = {"type": "content_block_stop"}


class AnthropicRepairer(BlockRepairer[Block]):
    WIRE = "anthropic"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._blocks: dict[int, Block] = {}

    @classmethod
    def error(cls, message: str, code: str) -> Json:
        kind = code if code == "request_too_large" else "api_error"
        return {"type": "error", "error": {"type": kind, "message": message}}

    def _repair(self, frame: Json) -> list[Json]:
        if frame.get("type") != "message_stop":
            return super()._repair(frame)
        return self.close(announced=True) + ([] if self.failure else [frame])

    def _read(self, frame: Json) -> None:
        index = index_at(frame) or 0
        match frame.get("type"):
            case "content_block_delta":
                self._delta(index, frame)
            case "content_block_start":
                self._start(index, frame)
            case "content_block_stop" if index in self._blocks:
                self._end(self._blocks.pop(index), frame)
            case "message_delta" if object_at(frame, "delta").get("stop_reason"):
                delta = self._stopped(frame["delta"])
                self._out.append(frame if delta is frame["delta"] else frame | {"delta": delta})
            case "ping" if self._unfinished and len(self._unfinished[-1].held) == 1:
                # It keeps its usual place, after the start of a block that is not shown yet.
                self._relay(self._unfinished[-1], frame)
            case "message_start":
                # A reply that resumes the server's own code has blocks in its first event.
                message = object_at(frame, "message")
                for _ in objects_at(message, "content"):
                    self._end(self._begin(Block("other")), None)
                self._pass(frame)
            case _:
                self._pass(frame)

    def _start(self, index: int, event: Json) -> None:
        if index in self._blocks:
            self._relay(self._blocks[index], event)
            return
        content = object_at(event, "content_block")
        kind = _KINDS.get(text_at(content, "type"), "other")
        block = self._blocks[index] = self._begin(
            Block(kind, index=index, name=text_at(content, "name"))
        )
        if kind == "call" and content.get("input"):
            block.arguments.append(encoding.dumps(content["input"]))
        if words := text_at(content, kind) if kind in _STREAMED.values() else "":
            self._relay(block, event | {"content_block": content | {kind: ""}})
            self._hear(block, words)
        else:
            self._relay(block, event)

    def _delta(self, index: int, event: Json) -> None:
        delta = object_at(event, "delta")
        kind = _STREAMED.get(text_at(delta, "type"), "other")
        if index not in self._blocks:
            self._blocks[index] = self._begin(Block(kind, index=index))
        block = self._blocks[index]
        if kind == block.kind != "other" and (words := text_at(delta, kind)):
            block.delta = event
            self._hear(block, words)
            return
        if block.kind == "call":
            block.arguments.append(text_at(delta, "partial_json"))
        elif kind == "other":
            self._show(block)
        self._relay(block, event)

    def _stopped(self, fields: Json) -> Json:
        """Release what is held, and return these fields with the client's stop reason."""
        self._finish_calls()
        findings, form = self._reader.finish(text_at(fields, "stop_reason") or "end_turn")
        self._conclude(findings)
        if form == "as_sent":
            return fields
        reason = "tool_use" if form == "tool_calls" else None
        return fields | {"stop_reason": reason, "stop_sequence": None}

    def _whole(self, document: Json) -> Json:
        """The blocks are sent through as a stream, and gathered again."""
        for index, content in enumerate(objects_at(document, "content")):
            self._start(index, _start(content))
            self._end(self._blocks.pop(index), None)
        fields = self._stopped(document)
        contents: list[Json] = []
        for event in self._taken():
            match event:
                case {"content_block": content}:
                    contents.append(content.copy())
                case {"index": index, "delta": {"partial_json": arguments}}:
                    contents[index]["input"] = strict_json.loads(arguments)
                case {"index": index, "delta": delta}:
                    kind = _STREAMED[delta["type"]]
                    contents[index][kind] += delta[kind]
        return fields | {"content": contents}

    def _placed(self, block: Block, event: Json) -> Json:
        if event.get("index") == block.index or event.get("type") == "ping":
            return event
        return event | {"index": block.index}

    def _saying(self, block: Block, words: str) -> Json:
        if block.delta and block.delta["delta"][block.kind] == words:
            return block.delta
        return _delta({"type": f"{block.kind}_delta", block.kind: words})

    def _prose_block(self, kind: Kind) -> tuple[Block, list[Json], list[Json]]:
        content = {"type": kind, kind: ""} | ({"signature": ""} if kind == "thinking" else {})
        return Block(kind), [_start(content)], [_STOP]

    def _call_block(self, call: Call) -> tuple[Block, list[Json]]:
        id = self._reader.ids.of(call, "toolu")
        content = {"type": "tool_use", "id": id, "name": call.name, "input": {}}
        arguments = {"type": "input_json_delta", "partial_json": encoding.dumps(call.arguments)}
        return Block("call"), [_start(content), _delta(arguments), _STOP]


def _start(content: Json) -> Json:
    return {"type": "content_block_start", "content_block": content}


def _delta(delta: Json) -> Json:
    return {"type": "content_block_delta", "delta": delta}
