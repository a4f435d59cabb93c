"""OpenAI Responses."""

from functools import partial
from typing import ClassVar

from streamspec.providers import citations
from streamspec.providers.decoder import WireDecoder, pass_on_others, replacing
from streamspec.providers.failures import ReportedError, report_in
from streamspec.providers.fields import Json, object_at, objects_at, text_at
from streamspec.providers.responses_items import (
    STREAMS,
    ChangedRows,
    bare_item,
    kind_of,
    text_of,
    with_text,
)
from streamspec.reply.blocks import Block
from streamspec.reply.errors import ProviderError, Truncated
from streamspec.reply.flow import Flow
from streamspec.reply.out import Out
from streamspec_machines import openai_responses as responses

_EVENT_FIELDS = {
    *("type", "sequence_number", "obfuscation", "response", "item", "item_id", "output_index"),
    *("content_index", "summary_index", "annotation_index", "annotation", "part", "delta", "text"),
    *("name", "arguments", "error", "code", "message", "param"),
}
# The done item says all that these do.
_REDUNDANT = {
    "response.content_part",
    "response.reasoning_summary_part",
    "response.output_text.annotation",
}


class ResponsesDecoder(WireDecoder):
    REASONS: ClassVar = {
        "completed": "stop",
        "max_output_tokens": "length",
        "max_tokens": "length",
    }
    COUNTS: ClassVar = {
        "input_tokens": "input_tokens",
        "output_tokens": "output_tokens",
        "total_tokens": "total_tokens",
        "cached_input_tokens": "input_tokens_details.cached_tokens",
        "cache_creation_input_tokens": "input_tokens_details.cache_write_tokens",
        "reasoning_tokens": "output_tokens_details.reasoning_tokens",
    }

    def __init__(self) -> None:
        super().__init__()
        self._machine = responses.OpenaiResponses(_ItemFacts())
        self._places = ChangedRows()
        self._cause = ""
        self._error: str | None = None

    def eof(self, out: Out) -> Flow:
        return self._write(self._machine.eof(), out)

    def _event(self, event: Json, out: Out) -> Flow:
        try:
            outputs = self._read(event)
        except responses.Refused as refusal:
            raise ProviderError(str(refusal)) from None
        if outputs is None:
            out.unknown(event)
            return Flow.More
        pass_on_others(event, _EVENT_FIELDS, out)
        return self._write(outputs, out)

    def _read(self, event: Json) -> list[responses.Output] | None:
        """What the machine makes of an event, or None if the event is not known."""
        machine = self._machine
        subject, _, step = text_at(event, "type").rpartition(".")
        if subject in STREAMS and step in ("delta", "done"):
            kind, field = STREAMS[subject]
            index = self._places.of_event(event, kind)
            if step == "delta":
                return machine.item_delta(index, kind, text_at(event, "delta"))
            return machine.part_done(index, kind, text_at(event, field))
        if subject == "response.output_item" and (item := object_at(event, "item")):
            index = self._places.of_event(event, kind_of(item))
            if step == "added":
                return machine.item_added(index, kind_of(item), item)
            return self._item_done(index, item) if step == "done" else None
        if report := report_in(event):
            return machine.error(report)
        if subject == "response":
            return self._progress(step, object_at(event, "response"))
        return [] if subject in _REDUNDANT else None

    def _progress(self, step: str, response: Json) -> list[responses.Output] | None:
        self._note(
            text_at(response, "id"), text_at(response, "model"), object_at(response, "usage")
        )
        if step in ("created", "queued", "in_progress"):
            return []
        if step not in ("completed", "incomplete", "failed"):
            return None
        status = text_at(response, "status") or step
        if "failed" in (step, status):
            return self._machine.error(report_in(response) or "the response failed")
        self._cause = text_at(object_at(response, "incomplete_details"), "reason")
        outputs = []
        for index, item in self._places.of_listed(objects_at(response, "output")):
            outputs += self._item_done(index, item)
        return outputs + self._machine.close(status, self._portable(self._cause) == "length")

    def _item_done(self, index: int, item: Json) -> list[responses.Output]:
        complete = item.get("status") != "incomplete"
        return self._machine.item_done(index, kind_of(item), item, text_of(item), complete)

    def _write(self, outputs: list[responses.Output], out: Out) -> Flow:
        for output in outputs:
            match output:
                case responses.Push():
                    out.push(output.index, output.words)
                case responses.Open(index, kind, item):
                    _open(index, kind, item, out)
                case responses.Restate(index, words):
                    out.restate(index, words)
                case responses.Finish(index, item, body):
                    _state(index, with_text(item, body) if body else item, out)
                    out.finish(index)
                case responses.Close(index, item):
                    _state(index, item, out)
                    out.close(index)
                case responses.Backfill(index, item):
                    out.edit(index, partial(_backfilled, final=item))
                case responses.Lost(index):
                    self._error = f"output item {index} is a tool call that was never named"
                case responses.End(status):
                    return out.end(self._finish(status, self._cause, self._error))
                case responses.Fail(report):
                    raise ReportedError(report)
                case responses.Cut():
                    raise Truncated
        return Flow.More


class _ItemFacts:
    """The host of `spec/responses_item.yaml`."""

    def named(self, item: Json) -> bool:
        return bool(item.get("name"))

    def same(self, held: Json, item: Json) -> bool:
        before, now = held.get("call_id"), item.get("call_id")
        return held.get("type") == item.get("type") and (before == now or not (before and now))

    def begins(self, text: str, prefix: str) -> bool:
        return text.startswith(prefix)

    def rest(self, text: str, prefix: str) -> str:
        return text[len(prefix) :]

    def bare(self, kind: responses.Kind) -> Json:
        return bare_item(kind)


def _open(index: int, kind: responses.Kind, item: Json, out: Out) -> None:
    out.order_by_index()
    match kind:
        case "text":
            out.open(index, Block.Text(), item)
        case "reasoning":
            out.open(index, Block.Reasoning(), item)
        case "call":
            out.open(index, Block.Call(text_at(item, "call_id"), text_at(item, "name")), item)
            if arguments := text_of(item):
                out.announce(index, arguments)
        case "other":
            out.open(index, Block.Opaque(), item)


def _state(index: int, item: Json, out: Out) -> None:
    """Make this the block's item, and take its citations."""
    out.edit(index, replacing(item))
    offset = 0
    for part in objects_at(item, "content") if kind_of(item) == "text" else ():
        for annotation in objects_at(part, "annotations"):
            if citation := citations.from_openai(annotation, offset):
                out.cite(index, citation)
        offset += len(text_at(part, "text"))


def _backfilled(item: Json, final: Json) -> Json:
    """Some servers state `encrypted_content` only in the closing event."""
    return item | {key: value for key, value in final.items() if value and not item.get(key)}
