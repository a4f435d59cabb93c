"""Anthropic messages."""

from functools import partial
from typing import Any, ClassVar

from streamspec.providers import citations
from streamspec.providers.decoder import WireDecoder, pass_on_others
from streamspec.providers.failures import ReportedError, report_in
from streamspec.providers.fields import Json, index_at, object_at, objects_at, text_at
from streamspec.providers.plain import BlockDelta
from streamspec.reply.arguments import ToolFunction
from streamspec.reply.blocks import Block
from streamspec.reply.errors import ProviderError, Truncated
from streamspec.reply.flow import Flow
from streamspec.reply.items import merge
from streamspec.reply.out import Out
from streamspec_machines import anthropic

STREAMED: dict[str, tuple[anthropic.Kind, str]] = {
    "text_delta": ("text", "text"),
    "thinking_delta": ("thinking", "thinking"),
    "input_json_delta": ("call", "partial_json"),
}
"""The deltas that stream a block's body: the kind of that block, and the field with the text."""
AMENDING = ("signature_delta", "citations_delta", "compaction_delta")

_KINDS: dict[str, anthropic.Kind] = {"text": "text", "thinking": "thinking", "tool_use": "call"}
_EVENT_FIELDS = {"type", "index", "delta", "content_block", "message", "usage", "error"}


class AnthropicDecoder(WireDecoder):
    REASONS: ClassVar = {
        "end_turn": "stop",
        "stop_sequence": "stop",
        "max_tokens": "length",
        "model_context_window_exceeded": "length",
        "tool_use": "tool_calls",
        "refusal": "content_filter",
    }
    COUNTS: ClassVar = {
        "input_tokens": "input_tokens",
        "output_tokens": "output_tokens",
        "cached_input_tokens": "cache_read_input_tokens",
        "cache_creation_input_tokens": "cache_creation_input_tokens",
        "reasoning_tokens": "output_tokens_details.thinking_tokens",
    }

    def __init__(self) -> None:
        super().__init__()
        self._machine = anthropic.Anthropic()

    def decode(self, frame: Any, out: Out) -> Flow:
        try:
            if type(frame) is BlockDelta:
                delta = frame.delta
                return self._write(
                    self._machine.block_delta(frame.index, delta.kind, delta.words), out
                )
            return super().decode(frame, out)
        except anthropic.Refused as refusal:
            raise ProviderError(str(refusal)) from None

    def eof(self, out: Out) -> Flow:
        return self._write(self._machine.eof(), out)

    def _event(self, event: Json, out: Out) -> Flow:
        outputs = self._read(event)
        if outputs is None:
            out.unknown(event)
            return Flow.More
        pass_on_others(event, _EVENT_FIELDS, out)
        return self._write(outputs, out)

    def _read(self, event: Json) -> list[anthropic.Output] | None:
        """What the machine makes of an event, or None if the event is not known."""
        machine, index = self._machine, index_at(event) or 0
        match event.get("type"):
            case "content_block_delta":
                delta = object_at(event, "delta")
                if streamed := STREAMED.get(text_at(delta, "type")):
                    return machine.block_delta(index, streamed[0], text_at(delta, streamed[1]))
                return machine.block_amend(index, delta) if delta.get("type") in AMENDING else None
            case "content_block_start":
                return self._start(index, object_at(event, "content_block"))
            case "content_block_stop":
                return machine.block_stop(index)
            case "message_start":
                message = object_at(event, "message")
                usage = object_at(message, "usage")
                self._note(text_at(message, "id"), text_at(message, "model"), usage)
                outputs = machine.message_start()
                # A reply that resumes the server's own code comes whole in its first event.
                for index, block in enumerate(objects_at(message, "content")):
                    outputs += self._start(index, block) + machine.block_stop(index)
                return outputs + self._stop_reason(message)
            case "message_delta":
                self._note("", "", object_at(event, "usage"))
                return self._stop_reason(object_at(event, "delta"))
            case "message_stop":
                return machine.message_stop()
            case "ping":
                return []
        report = report_in(event)
        return machine.error(report) if report else None

    def _start(self, index: int, block: Json) -> list[anthropic.Output]:
        kind = _KINDS.get(text_at(block, "type"), "other")
        outputs = self._machine.block_start(index, kind, block)
        if kind in ("text", "thinking"):
            outputs += self._machine.block_delta(index, kind, text_at(block, kind))
        return outputs

    def _stop_reason(self, fields: Json) -> list[anthropic.Output]:
        reason = text_at(fields, "stop_reason")
        return self._machine.message_delta(reason, self._portable(reason) == "length")

    def _write(self, outputs: list[anthropic.Output], out: Out) -> Flow:
        for output in outputs:
            match output:
                case anthropic.Push():
                    out.push(output.index, output.words)
                case anthropic.Open(index, kind, block):
                    _open(index, block or {"type": kind}, out)
                case anthropic.Amend(index, delta):
                    change = amendment(delta)
                    out.edit(index, partial(merge, delta=change))
                    _cite(index, change, out)
                case anthropic.Finish(index, _, body):
                    out.edit(index, partial(with_body, body=body))
                    out.finish(index)
                case anthropic.End(reason):
                    return out.end(self._finish(reason))
                case anthropic.Fail(report):
                    raise ReportedError(report)
                case anthropic.Cut():
                    raise Truncated
        return Flow.More


def with_body(block: Json, body: str) -> Json:
    """A block as its start stated it, completed with what was streamed."""
    if (name := block.get("type")) in ("text", "thinking"):
        return block | {name: body}
    return block | {"input": ToolFunction.parse("", body).arguments} if body else block


def amendment(delta: Json) -> Json:
    """What an amending delta merges into its block."""
    if delta.get("type") == "citations_delta":
        return {"citations": [object_at(delta, "citation")]}
    return delta


def _open(index: int, block: Json, out: Out) -> None:
    match block.get("type"):
        case "text":
            out.open(index, Block.Text(), block)
            _cite(index, block, out)
        case "thinking" | "redacted_thinking" as name:
            out.open(index, Block.Reasoning(redacted=name != "thinking"), block)
        case "tool_use":
            out.open(index, Block.Call(text_at(block, "id"), text_at(block, "name")), block)
            if block.get("input"):
                out.announce(index, block["input"])
        case _:
            out.open(index, Block.Opaque(), block)


def _cite(index: int, fields: Json, out: Out) -> None:
    for citation in objects_at(fields, "citations"):
        if cited := citations.from_anthropic(citation):
            out.cite(index, cited)
