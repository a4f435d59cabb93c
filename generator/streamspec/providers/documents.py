"""The reassemblers: each rebuilds the document that its provider sends when it does not stream.

They read the same frames as the decoders but share no state with them, and repair nothing.
"""

from collections import defaultdict
from io import StringIO
from typing import Any

from streamspec.providers import anthropic, openai_chat
from streamspec.providers.fields import Json, index_at, object_at, objects_at, others, text_at
from streamspec.providers.folding import append, fold, fold_details, settled
from streamspec.providers.plain import BlockDelta, ChatChunk, ChatDelta
from streamspec.providers.responses_items import (
    STREAMS,
    ChangedRows,
    bare_item,
    kind_of,
    text_of,
    with_text,
)
from streamspec.reply.blocks import CallFragment
from streamspec.reply.items import merge

_GROWING_IN_CHAT = {
    *("content", "refusal", "annotations", "images", "data", "transcript", "arguments"),
    *openai_chat.REASONING_FIELDS,
}
# Streams pad their chunks against traffic analysis.
_PADDING = ("obfuscation", "p")


class ChatDocument:
    def __init__(self) -> None:
        self._head: Json = {}
        self._choices: defaultdict[int, _ChatChoice] = defaultdict(_ChatChoice)

    def absorb(self, frame: Any) -> None:
        if type(frame) is ChatChunk:
            self._choices[0].absorb_plain(frame.choices[0].delta)
        elif type(frame) is dict:
            fold(self._head, frame)
            for choice in objects_at(frame, "choices"):
                self._choices[index_at(choice) or 0].absorb(choice)

    def finish(self) -> Json:
        head = {key: value for key, value in self._head.items() if key not in _PADDING}
        choices = [{"index": at} | choice.fields for at, choice in sorted(self._choices.items())]
        return _plain(head | {"object": "chat.completion", "choices": choices})


class _ChatChoice:
    def __init__(self) -> None:
        self._message: Json = {"role": "assistant", "content": None}
        self._parts: list[Json] = []
        self._by_index: dict[int | None, Json] = {}
        self._by_id: dict[str, Json] = {}
        self.fields: Json = {"message": self._message, "finish_reason": None}

    def absorb(self, choice: Json) -> None:
        for key, value in choice.items():
            if value and key not in ("delta", "message", "index"):
                fold(self.fields, {key: value}, _GROWING_IN_CHAT)
        delta = object_at(choice, "delta")
        for key, value in delta.items():
            if value is None:
                continue
            if key == "tool_calls":
                for entry in objects_at(delta, key):
                    call = self._add_call(index_at(entry), openai_chat.fragment_in(entry))
                    call.update(others(entry, openai_chat.CALL_FIELDS))
            elif key == "content" and type(value) is list:
                self._add_parts(objects_at(delta, key))
            elif key == "content":
                self._add_text(text_at(delta, key))
            elif key == "reasoning_details":
                fold_details(self._message.setdefault(key, []), objects_at(delta, key))
            else:
                fold(self._message, {key: value}, _GROWING_IN_CHAT)

    def absorb_plain(self, delta: ChatDelta) -> None:
        if delta.reasoning is not None:
            append(self._message, "reasoning", delta.reasoning)
        if delta.reasoning_content is not None:
            append(self._message, "reasoning_content", delta.reasoning_content)
        if delta.content is not None:
            self._add_text(delta.content)
        for call in delta.tool_calls or ():
            self._add_call(call.index, CallFragment(arguments=call.function.arguments))

    def _add_text(self, text: str) -> None:
        if self._parts:
            self._add_parts([{"type": "text", "text": text}] if text else [])
        else:
            append(self._message, "content", text)

    def _add_parts(self, parts: list[Json]) -> None:
        """Content is text until a part comes, and from then on a list."""
        if parts and not self._parts:
            before, self._message["content"] = settled(self._message["content"]), self._parts
            parts = [{"type": "text", "text": before}, *parts] if before else parts
        for part in parts:
            last = self._parts[-1].get("type") if self._parts else None
            if last not in ("text", "thinking") or last != part.get("type"):
                self._parts.append({})
            fold(self._parts[-1], part, {"text", "thinking"})

    def _add_call(self, index: int | None, piece: CallFragment) -> Json:
        by_id = index is None and piece.id
        call = self._by_id.get(by_id) if by_id else self._by_index.get(index)
        if call is None or (piece.name and piece.id and call["id"] not in ("", piece.id)):
            call = {"id": "", "type": "function", "function": {"name": "", "arguments": ""}}
            self._message.setdefault("tool_calls", []).append(call)
        self._by_index[index] = call
        if piece.id:
            call["id"], self._by_id[piece.id] = piece.id, call
        function = call["function"]
        function["name"] = function["name"] or piece.name or ""
        append(function, "arguments", piece.arguments or "")
        return call


class AnthropicDocument:
    def __init__(self) -> None:
        self._message: Json = {"type": "message", "role": "assistant"}
        self._blocks: list[tuple[Json, StringIO]] = []
        self._by_index: dict[int, tuple[Json, StringIO]] = {}

    def absorb(self, frame: Any) -> None:
        if type(frame) is BlockDelta:
            self._extend(frame.index, frame.delta.kind, frame.delta.words)
        elif type(frame) is dict:
            self._absorb_event(frame)

    def _absorb_event(self, frame: Json) -> None:
        index = index_at(frame) or 0
        match frame.get("type"):
            case "content_block_delta":
                self._add(index, object_at(frame, "delta"))
            case "content_block_start":
                self._start(index, object_at(frame, "content_block"))
            case "message_start":
                message = object_at(frame, "message")
                fold(self._message, message)
                for index, block in enumerate(objects_at(message, "content")):
                    self._start(index, block)
            case "message_delta":
                fold(self._message, object_at(frame, "delta") | others(frame, {"type", "delta"}))

    def finish(self) -> Json:
        content = [anthropic.with_body(block, body.getvalue()) for block, body in self._blocks]
        return _plain(self._message | {"content": content})

    def _start(self, index: int, block: Json) -> None:
        body = StringIO()
        if block.get("type") in ("text", "thinking"):
            body.write(text_at(block, block["type"]))
        self._by_index[index] = settled(block), body
        self._blocks.append(self._by_index[index])

    def _add(self, index: int, delta: Json) -> None:
        name = text_at(delta, "type")
        if name in anthropic.STREAMED:
            kind, field = anthropic.STREAMED[name]
            self._extend(index, kind, text_at(delta, field))
        elif name in anthropic.AMENDING and index in self._by_index:
            merge(self._by_index[index][0], anthropic.amendment(delta))

    def _extend(self, index: int, kind: str, words: str) -> None:
        held = self._by_index.get(index)
        if held is None or (kind != "call" and held[0].get("type") != kind):
            self._start(index, {"type": kind})
        self._by_index[index][1].write(words)


class ResponsesDocument:
    def __init__(self) -> None:
        self._response: Json = {"object": "response"}
        self._places = ChangedRows()
        self._items: dict[int, tuple[Json, str]] = {}
        self._streamed: dict[int, StringIO] = {}

    def absorb(self, frame: Any) -> None:
        if type(frame) is not dict:
            return
        subject, _, step = text_at(frame, "type").rpartition(".")
        if subject in STREAMS and step == "delta":
            kind = STREAMS[subject][0]
            index = self._places.of_event(frame, kind)
            if index not in self._streamed:
                self._streamed[index] = StringIO()
                self._items.setdefault(index, (bare_item(kind), ""))
            self._streamed[index].write(text_at(frame, "delta"))
        elif subject == "response.output_item" and (item := object_at(frame, "item")):
            self._items[self._places.of_event(frame, kind_of(item))] = item, text_of(item)
        elif subject == "response":
            self._response |= object_at(frame, "response")

    def finish(self) -> Json:
        output = self._response.get("output") or [
            with_text(item, text or self._streamed.get(index, StringIO()).getvalue())
            for index, (item, text) in sorted(self._items.items())
        ]
        return _plain(self._response | {"output": output})


class GeminiDocument:
    def __init__(self) -> None:
        self._head: Json = {}
        self._candidates: dict[int, tuple[Json, list[Json]]] = {}

    def absorb(self, frame: Any) -> None:
        if type(frame) is not dict:
            return
        fold(self._head, frame)
        for candidate in objects_at(frame, "candidates"):
            fields, parts = self._candidates.setdefault(index_at(candidate) or 0, ({}, []))
            fold(fields, candidate, {"citations", "citationSources"})
            for part in objects_at(object_at(candidate, "content"), "parts"):
                if not _is_plain(part):
                    parts.append(part)
                elif text := text_at(part, "text"):
                    if not (parts and _is_plain(parts[-1]) and _alike(parts[-1], part)):
                        parts.append(part | {"text": ""})
                    append(parts[-1], "text", text)

    def finish(self) -> Json:
        candidates = [
            fields | {"content": {"role": "model", "parts": parts}}
            for _, (fields, parts) in sorted(self._candidates.items())
        ]
        return _plain(self._head | {"candidates": candidates})


def _is_plain(part: Json) -> bool:
    return not others(part, {"text", "thought"})


def _alike(one: Json, other: Json) -> bool:
    return bool(one.get("thought")) == bool(other.get("thought"))


def _plain(document: Json) -> Json:
    return {key: settled(value) for key, value in document.items()}
