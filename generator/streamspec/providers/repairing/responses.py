"""Repairs OpenAI Responses.

This wire states a text up to five times: in deltas, when the text is done, when its part is, when
its item is, and in the closing event. Any of them may be the only one. Each is read for what it
adds, and each is rewritten to what the client has been told.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from streamspec.providers.fields import Json, index_at, object_at, objects_at, text_at
from streamspec.providers.repairing.blocks import Block, BlockRepairer
from streamspec.providers.repairing.ids import new_id
from streamspec.providers.repairing.reader import Options
from streamspec.text.events import Call
from streamspec.wire import encoding
from streamspec_machines._relayed_block import Kind

Place: TypeAlias = tuple[str, int]
"""Where a text stands in its item: in which list, and at which index."""

_KINDS: dict[str, Kind] = {"message": "text", "reasoning": "thinking", "function_call": "call"}
_SUBJECTS: dict[str, Kind] = {
    "response.output_text": "text",
    "response.content_part": "text",
    "response.reasoning": "thinking",
    "response.reasoning_text": "thinking",
    "response.reasoning_summary_text": "thinking",
    "response.reasoning_summary_part": "thinking",
}
_CLOSING = ("response.completed", "response.incomplete", "response.failed")


@dataclass(slots=True, eq=False)
class _Item(Block):
    item: Json = field(default_factory=dict)
    """As the provider last stated it."""
    place: Place = ("content", 0)
    heard: defaultdict[Place, bytearray] = field(default_factory=lambda: defaultdict(bytearray))
    said: defaultdict[Place, bytearray] = field(default_factory=lambda: defaultdict(bytearray))
    """The texts that came and that went on, in UTF-8, which costs nothing for each delta."""
    calls: list[Call] = field(default_factory=list)

    def restated(self, holder: Json, place: Place) -> Json:
        """A part or an event, with the text that the client has been told."""
        if place not in self.said or holder.get("text") == self.said[place].decode():
            return holder
        return holder | {"text": self.said[place].decode()}

    def restated_item(self, item: Json) -> Json:
        lists = {
            name: [self.restated(part, (name, n)) for n, part in enumerate(objects_at(item, name))]
            for name in {name for name, _ in self.said}
            if item.get(name)
        }
        return item | lists


class ResponsesRepairer(BlockRepairer[_Item]):
    WIRE = "openai_responses"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._by_index: dict[int, _Item] = {}
        self._received: list[_Item] = []
        self._sequence_number = -1

    def _repair(self, frame: Json) -> list[Json]:
        if frame.get("type") not in _CLOSING:
            return super()._repair(frame)
        status = frame["type"].removeprefix("response.")
        sent = object_at(frame, "response")
        response = self._concluded(sent, text_at(sent, "status") or status)
        frames = self._taken() + self.close(announced=True)
        if self.failure:
            error = {"code": "server_error", "message": str(self.failure)}
            response = response | {"status": "failed", "error": error}
            frame = frame | {"type": "response.failed"}
        self._out.append(frame if response == sent else frame | {"response": response})
        return frames + self._taken()

    def _whole(self, document: Json) -> Json:
        status = text_at(document, "status") or "completed"
        # A background response is not finished yet.
        return (
            document if status in ("queued", "in_progress") else self._concluded(document, status)
        )

    def _read(self, frame: Json) -> None:
        subject, _, step = text_at(frame, "type").rpartition(".")
        if subject == "response.output_item":
            self._read_item(frame, step)
            return
        if "output_index" not in frame and subject not in _SUBJECTS:
            self._pass(frame)
            return
        index = index_at(frame, "output_index") or 0
        block = self._by_index.get(index) or self._receive(
            index, _Item(_SUBJECTS.get(subject, "other"))
        )
        if block.kind not in ("text", "thinking") or subject not in _SUBJECTS:
            if subject == "response.function_call_arguments" and step == "delta":
                block.arguments.append(text_at(frame, "delta"))
            self._show(block)
            self._relay(block, frame)
        elif step == "delta" and (words := text_at(frame, "delta")):
            block.delta, block.place = frame, _place(frame)
            self._add(block, words)
        elif step == "done":
            self._state(block, _place(frame), text_at(object_at(frame, "part") or frame, "text"))
            self._delayed.append((block, frame))
        else:
            self._relay(block, frame)

    def _read_item(self, event: Json, step: str) -> None:
        index, item = index_at(event, "output_index") or 0, object_at(event, "item")
        block = self._by_index.get(index)
        if block is None or not _may_be(block, item):
            block = self._receive(index, _new_item(item))
        if step == "done":
            self._state_item(block, item)
            self._end(block, event)
        else:
            block.item = item
            self._relay(block, event)

    def _receive(self, index: int | None, block: _Item) -> _Item:
        if index is not None:
            self._by_index[index] = block
            block.index = index
        self._received.append(block)
        return self._begin(block)

    def _add(self, block: _Item, words: str) -> None:
        block.heard[block.place] += words.encode()
        block.said[block.place] += b""
        block.calls += [found for found in self._hear(block, words) if isinstance(found, Call)]

    def _state(self, block: _Item, place: Place, text: str) -> None:
        """Read what a whole text adds to the deltas, or puts in their place."""
        heard = block.heard[place].decode()
        if not text or text == heard:
            return
        block.delta, block.place = None, place
        if text.startswith(heard):
            self._add(block, text[len(heard) :])
            return
        block.heard[place], block.said[place] = bytearray(text.encode()), bytearray()
        if block.kind == "text":
            self._write(self._reader.restate_text(text, block.calls), block)
        else:
            self._write(self._reader.restate_reasoning(text), block)

    def _state_item(self, block: _Item, item: Json) -> None:
        block.item = item
        if block.kind == "call":
            block.name = text_at(item, "name") or block.name
            if arguments := text_at(item, "arguments"):
                block.arguments = [arguments]
        elif block.kind != "other":
            for place, part in _parts(item):
                if "text" in part:
                    self._state(block, place, text_at(part, "text"))
                else:
                    self._show(block)

    def _concluded(self, response: Json, status: str) -> Json:
        """Release what is held, and return the response with the items that the client has."""
        unlisted = self._received.copy()
        for item in objects_at(response, "output"):
            block = _take(unlisted, item) or self._receive(None, _new_item(item))
            self._state_item(block, item)
            self._end(block, None)
        self._finish_calls()
        if status == "failed":
            self._conclude(self._reader.abort())
        else:
            cause = text_at(object_at(response, "incomplete_details"), "reason")
            self._conclude(self._reader.finish(cause or status)[0])
        if not (self._altered or any(block.withheld for block in self._received)):
            return response
        output = [block.restated_item(block.item) for block in self._shown if block.item]
        response = response | {"output": output}
        if "output_text" in response:
            said = (block.said for block in self._shown if block.kind == "text")
            response["output_text"] = "".join(t.decode() for each in said for t in each.values())
        return response

    def _taken(self) -> list[Json]:
        return [self._numbered(event) for event in super()._taken()]

    def _numbered(self, event: Json) -> Json:
        """Sequence numbers stay the provider's until an event is added or left out."""
        number = event.get("sequence_number")
        if number is None and self._sequence_number < 0:
            return event
        if type(number) is int and number > self._sequence_number and not self._altered:
            self._sequence_number = number
        else:
            self._sequence_number += 1
        if number == self._sequence_number:
            return event
        return event | {"sequence_number": self._sequence_number}

    def _error_frames(self) -> list[Json]:
        # The reference has the fields at the top, but the `openai` client raises only for `error`.
        return [
            self._numbered(body["error"] | body | {"type": "error"})
            for body in super()._error_frames()
        ]

    def _placed(self, block: _Item, event: Json) -> Json:
        placed = event
        if block.said and text_at(event, "type").endswith(".done"):
            if "item" in event:
                placed = event | {"item": block.restated_item(object_at(event, "item"))}
            elif "part" in event:
                placed = event | {"part": block.restated(object_at(event, "part"), _place(event))}
            elif "text" in event:
                placed = block.restated(event, _place(event))
        if event.get("output_index") != block.index:
            return placed | {"output_index": block.index}
        return event if placed is event or placed == event else placed

    def _saying(self, block: _Item, words: str) -> Json | None:
        block.said[block.place] += words.encode()
        if block.delta is None or block.delta["delta"] == words:
            return block.delta
        return block.delta | {"delta": words}

    def _prose_block(self, kind: Kind) -> tuple[_Item, list[Json], list[Json]]:
        item: Json
        if kind == "text":
            item = {"type": "message", "id": new_id("msg"), "role": "assistant"}
            part: Json = {"type": "output_text", "text": "", "annotations": []}
            extra: Json = {"logprobs": []}
        else:
            item = {"type": "reasoning", "id": new_id("rs"), "summary": []}
            part, extra = {"type": "reasoning_text", "text": ""}, {}
        done = item | {"content": [part], "status": "completed"}
        at = {"item_id": item["id"], "content_index": 0}
        delta = _event(f"{part['type']}.delta", **at, **extra, delta="")
        beginning = [
            _event("output_item.added", item=item | {"content": [], "status": "in_progress"}),
            _event("content_part.added", **at, part=part),
        ]
        ending = [
            _event(f"{part['type']}.done", **at, **extra, text=""),
            _event("content_part.done", **at, part=part),
            _event("output_item.done", item=done),
        ]
        return _Item(kind, delta=delta, item=done), beginning, ending

    def _call_block(self, call: Call) -> tuple[_Item, list[Json]]:
        id, arguments = new_id("fc"), encoding.dumps(call.arguments)
        item = {
            "type": "function_call",
            "id": id,
            "call_id": self._reader.ids.of(call),
            "name": call.name,
        }
        done = item | {"arguments": arguments, "status": "completed"}
        return _Item("call", item=done), [
            _event("output_item.added", item=item | {"arguments": "", "status": "in_progress"}),
            _event("function_call_arguments.delta", item_id=id, delta=arguments),
            _event("function_call_arguments.done", item_id=id, name=call.name, arguments=arguments),
            _event("output_item.done", item=done),
        ]


def _event(name: str, /, **fields: object) -> Json:
    return {"type": f"response.{name}"} | fields


def _place(event: Json) -> Place:
    if "summary_index" in event or "summary" in text_at(event, "type"):
        return "summary", index_at(event, "summary_index") or 0
    return "content", index_at(event, "content_index") or 0


def _parts(item: Json) -> Iterator[tuple[Place, Json]]:
    for name in ("summary", "content"):
        for index, part in enumerate(objects_at(item, name)):
            yield (name, index), part


def _new_item(item: Json) -> _Item:
    return _Item(_KINDS.get(text_at(item, "type"), "other"), name=text_at(item, "name"))


def _may_be(block: _Item, item: Json) -> bool:
    """Ids cannot tell, since some gateways change them with each event."""
    if block.item and block.item.get("type") != item.get("type"):
        return False
    before, now = block.item.get("call_id"), item.get("call_id")
    return block.kind in (_new_item(item).kind, "other") and (before == now or not (before and now))


def _take(blocks: list[_Item], item: Json) -> _Item | None:
    """Remove and return the block that a listed item restates."""
    alike = [block for block in blocks if _may_be(block, item)]
    block = min(alike, key=lambda block: block.item.get("id") != item.get("id"), default=None)
    if block:
        blocks.remove(block)
    return block
