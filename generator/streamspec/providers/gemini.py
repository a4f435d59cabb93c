"""Gemini's `streamGenerateContent`."""

from typing import ClassVar

from streamspec.providers.decoder import WireDecoder, pass_on_others
from streamspec.providers.failures import ReportedError, report_in
from streamspec.providers.fields import Json, index_at, object_at, objects_at, others, text_at
from streamspec.reply import Block, ImageData
from streamspec.reply.errors import ProviderError, Truncated
from streamspec.reply.flow import Flow
from streamspec.reply.out import Out
from streamspec.wire import encoding
from streamspec_machines import gemini

_CHUNK_FIELDS = {"candidates", "usageMetadata", "modelVersion", "responseId", "createTime"}
_CANDIDATE_FIELDS = {"index", "content", "finishReason", "finishMessage"}
_FILTERS = (
    *("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"),
    *("IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION"),
)


class GeminiDecoder(WireDecoder):
    REASONS = {"STOP": "stop", "MAX_TOKENS": "length"} | dict.fromkeys(_FILTERS, "content_filter")
    COUNTS: ClassVar = {
        "input_tokens": "promptTokenCount",
        "output_tokens": "candidatesTokenCount",
        "total_tokens": "totalTokenCount",
        "cached_input_tokens": "cachedContentTokenCount",
        "tool_use_prompt_tokens": "toolUsePromptTokenCount",
        "reasoning_tokens": "thoughtsTokenCount",
    }

    def __init__(self) -> None:
        super().__init__()
        self._machine = gemini.Gemini()

    def eof(self, out: Out) -> Flow:
        return self._write(self._machine.eof(), out)

    def _event(self, event: Json, out: Out) -> Flow:
        if report := report_in(event):
            return self._write(self._machine.error(report), out)
        feedback = object_at(event, "promptFeedback")
        if feedback.get("blockReason"):
            message = _explained("the prompt was blocked", feedback, "blockReason")
            report = feedback | {"type": "prompt_blocked", "message": message}
            return self._write(self._machine.blocked(report), out)
        usage = object_at(event, "usageMetadata")
        self._note(text_at(event, "responseId"), text_at(event, "modelVersion"), usage)
        pass_on_others(event, _CHUNK_FIELDS, out)
        for candidate in objects_at(event, "candidates"):
            if not index_at(candidate):
                self._candidate(candidate, out)
        return Flow.More

    def _candidate(self, candidate: Json, out: Out) -> None:
        machine = self._machine
        pass_on_others(candidate, _CANDIDATE_FIELDS, out)
        for part in objects_at(object_at(candidate, "content"), "parts"):
            if is_words(part):
                text, signature = text_at(part, "text"), text_at(part, "thoughtSignature")
                self._write(machine.words(text, bool(part.get("thought")), signature, part), out)
            else:
                self._write(machine.whole(part), out)
        reason = text_at(candidate, "finishReason")
        if reason and reason != "FINISH_REASON_UNSPECIFIED":
            message = _explained("the reply failed", candidate, "finishReason")
            self._write(machine.finish(reason, {"status": reason, "message": message}), out)

    def _write(self, outputs: list[gemini.Output], out: Out) -> Flow:
        for output in outputs:
            match output:
                case gemini.Run(text, thought):
                    out.run(Block.Reasoning() if thought else Block.Text(), text)
                case gemini.Part(part):
                    block, text = _block_of(part)
                    out.end_run()
                    out.whole(out.fresh_index(), block, part, text)
                case gemini.End(reason):
                    return out.end(self._finish(reason))
                case gemini.Fail(report):
                    raise ReportedError(report)
                case gemini.Cut():
                    raise Truncated
        return Flow.More


def is_words(part: Json) -> bool:
    """Whether a part holds nothing but text or thought, which may be signed or empty."""
    return not others(part, {"text", "thought", "thoughtSignature"})


def _block_of(part: Json) -> tuple[Block, str]:
    if call := object_at(part, "functionCall"):
        if call.get("willContinue") or call.get("partialArgs"):
            raise ProviderError(
                "streamed arguments are not read; turn off streamFunctionCallArguments"
            )
        arguments = encoding.dumps(call.get("args") or {})
        return Block.Call(text_at(call, "id"), text_at(call, "name")), arguments
    blob = object_at(part, "inlineData")
    if (media_type := text_at(blob, "mimeType")).startswith("image/"):
        return Block.Image(ImageData(media_type=media_type)), text_at(blob, "data")
    if part.get("text") or is_words(part):
        return Block.Reasoning() if part.get("thought") else Block.Text(), text_at(part, "text")
    return Block.Opaque(), ""


def _explained(what: str, fields: Json, key: str) -> str:
    detail = text_at(fields, "finishMessage") or text_at(fields, "blockReasonMessage")
    return f"{what}: {text_at(fields, key)}" + (f" ({detail})" if detail else "")
