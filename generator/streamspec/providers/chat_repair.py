"""DSML recovery for code that reads an `openai` chat stream itself."""

import logging
import uuid
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from typing import Any, Self

from streamspec.providers.fields import Json, index_at, object_at, objects_at, text_at
from streamspec.providers.frames import chunk_data
from streamspec.providers.openai_chat.deltas import REASONING_FIELDS, fragment_in, reasoning_in
from streamspec.providers.reasons import is_normal
from streamspec.providers.recovery import Finding, Recovery
from streamspec.text.events import Call, Text, Thinking
from streamspec.text.schemas import Tool
from streamspec.wire import encoding

logger = logging.getLogger(__name__)


def recover_dsml(stream: Any, *, tools: Iterable[Tool] | None = None) -> "RepairedStream":
    """Wrap a chat stream, sync or async, so that leaked DSML arrives as `tool_calls`.

    Chunks keep their type, be it the client's or `dict`. `tools` lets schemas type the values.
    """
    return RepairedStream(stream, list(tools or ()))


class RepairedStream:
    """Is iterated, entered and closed like the stream that it wraps."""

    def __init__(self, stream: Any, tools: Sequence[Tool]) -> None:
        self._stream = stream
        self._tools = tools
        self._choices: dict[int, _Choice] = {}
        self._latest: Any = None
        self._chunks = self._read()
        self._async_chunks = self._read_async()

    @property
    def error(self) -> str | None:
        """Once the stream is read: why a leaked call was lost, if one was. It is logged too."""
        return next(filter(None, (each.recovery.error for each in self._choices.values())), None)

    def __iter__(self) -> Iterator[Any]:
        return self._chunks

    def __next__(self) -> Any:
        return next(self._chunks)

    def __aiter__(self) -> AsyncIterator[Any]:
        return self._async_chunks

    async def __anext__(self) -> Any:
        return await anext(self._async_chunks)

    def __enter__(self) -> Self:
        self._stream.__enter__()
        return self

    def __exit__(self, *raised: object) -> Any:
        return self._stream.__exit__(*raised)

    async def __aenter__(self) -> Self:
        await self._stream.__aenter__()
        return self

    async def __aexit__(self, *raised: object) -> Any:
        return await self._stream.__aexit__(*raised)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _read(self) -> Iterator[Any]:
        yield from map(self._repaired, self._stream)
        yield from self._remainder()

    async def _read_async(self) -> AsyncIterator[Any]:
        async for chunk in self._stream:
            yield self._repaired(chunk)
        for chunk in self._remainder():
            yield chunk

    def _repaired(self, chunk: Any) -> Any:
        data = chunk_data(chunk)
        self._latest = chunk
        for choice in objects_at(data, "choices"):
            index = index_at(choice) or 0
            if index not in self._choices:
                self._choices[index] = _Choice(Recovery(self._tools))
            self._choices[index].repair(choice)
        return _like(chunk, data)

    def _remainder(self) -> Iterator[Any]:
        """A last chunk, with what was held back from a stream that gave no finish reason."""
        choices = [
            {"index": index, "delta": delta, "finish_reason": None}
            for index, choice in self._choices.items()
            if (delta := choice.remainder())
        ]
        if choices:
            yield _like(
                self._latest, chunk_data(self._latest) | {"choices": choices, "usage": None}
            )
        if self.error:
            logger.warning("a tool call that leaked as DSML was lost: %s", self.error)


class _Choice:
    """Rewrites the deltas of one choice. Native and recovered calls share one numbering."""

    def __init__(self, recovery: Recovery) -> None:
        self.recovery = recovery
        self._numbers: dict[int | str, int] = {}
        self._recovered = False
        self._reasoning_fields = list(REASONING_FIELDS[:1])

    def repair(self, choice: Json) -> None:
        delta, findings = object_at(choice, "delta"), []
        if thought := reasoning_in(delta):
            self._reasoning_fields = [field for field in REASONING_FIELDS if delta.get(field)]
            delta |= dict.fromkeys(self._reasoning_fields, "")
            findings += self.recovery.reasoning(thought)
        if isinstance(words := delta.get("content"), str):
            delta["content"] = ""
            findings += self.recovery.text(words)
        for entry in objects_at(delta, "tool_calls"):
            if name := fragment_in(entry).name:
                self.recovery.native_call(name)
            if (index := index_at(entry)) is not None:
                entry["index"] = self._number(index)
        reason = text_at(choice, "finish_reason")
        if reason:
            findings += self.recovery.end(normal=is_normal(reason))
        if findings:
            choice["delta"] = self._with(findings, delta)
        if reason == "stop" and self._recovered:
            choice["finish_reason"] = "tool_calls"

    def remainder(self) -> Json:
        return self._with(self.recovery.end(normal=False), {})

    def _with(self, findings: list[Finding], delta: Json) -> Json:
        for found in findings:
            match found:
                case Text(words):
                    _extend(delta, "content", words)
                case Thinking(words):
                    for field in self._reasoning_fields:
                        _extend(delta, field, words)
                case Call():
                    delta["tool_calls"] = [*objects_at(delta, "tool_calls"), self._entry(found)]
        return delta

    def _entry(self, call: Call) -> Json:
        self._recovered = True
        id = f"call_{uuid.uuid4().hex}"
        function = {"name": call.name, "arguments": encoding.dumps(call.arguments)}
        return {"index": self._number(id), "id": id, "type": "function", "function": function}

    def _number(self, key: int | str) -> int:
        return self._numbers.setdefault(key, len(self._numbers))


def _extend(delta: Json, field: str, words: str) -> None:
    held = delta.get(field)
    if isinstance(held, list):
        held.append({"type": "text", "text": words})
    else:
        delta[field] = (held or "") + words


def _like(chunk: Any, data: Json) -> Any:
    # The client's own `model_construct` builds nested models, and keeps unknown fields.
    return chunk.model_construct(**data) if hasattr(chunk, "model_construct") else data
