"""OpenAI chat completions, and the many servers that imitate them."""

from typing import Any, ClassVar

from streamspec.providers.decoder import WireDecoder, pass_on_others, replacing
from streamspec.providers.failures import ReportedError, report_in
from streamspec.providers.fields import Json, index_at, object_at, objects_at, text_at
from streamspec.providers.folding import fold_details, settled
from streamspec.providers.plain import ChatChunk
from streamspec.reply.blocks import Block, CallFragment
from streamspec.reply.errors import Truncated
from streamspec.reply.flow import Flow
from streamspec.reply.out import Out
from streamspec.wire import encoding
from streamspec_machines import openai_chat as chat

REASONING_FIELDS = ("reasoning_content", "reasoning")
"""Some servers send the same text in both."""

_CHUNK_FIELDS = {
    *("id", "object", "created", "model", "choices", "usage", "system_fingerprint"),
    *("service_tier", "provider", "obfuscation", "p"),
}
_CHOICE_FIELDS = {"index", "delta", "finish_reason", "native_finish_reason", "message", "usage"}
_DELTA_FIELDS = {
    *("role", "content", "refusal", "tool_calls", "function_call", "reasoning_details"),
    *REASONING_FIELDS,
}
CALL_FIELDS = {"index", "id", "type", "function"}
_TEXT, _REASONING = Block.Text(), Block.Reasoning()


class ChatDecoder(WireDecoder):
    REASONS: ClassVar = {
        "function_call": "tool_calls",
        "max_tokens": "length",
        "model_length": "length",
    }
    COUNTS: ClassVar = {
        "input_tokens": "prompt_tokens",
        "output_tokens": "completion_tokens",
        "total_tokens": "total_tokens",
        "cached_input_tokens": "prompt_tokens_details.cached_tokens",
        "cache_creation_input_tokens": "prompt_tokens_details.cache_write_tokens",
        "reasoning_tokens": "completion_tokens_details.reasoning_tokens",
    }

    def __init__(self) -> None:
        super().__init__()
        self._machine = chat.OpenaiChat()
        self._details: list[Json] = []
        self._details_index = 0

    def decode(self, frame: Any, out: Out) -> Flow:
        if type(frame) is not ChatChunk:
            return super().decode(frame, out)
        machine, delta = self._machine, frame.choices[0].delta
        outputs: list[chat.Output] = []
        if thought := delta.reasoning_content or delta.reasoning:
            outputs += machine.reasoning(thought)
        if delta.content:
            outputs += machine.text(delta.content)
        for call in delta.tool_calls or ():
            outputs += machine.call(call.index, CallFragment(arguments=call.function.arguments))
        return self._write(outputs, out)

    def eof(self, out: Out) -> Flow:
        return self._write(self._machine.eof(), out)

    def _done(self, out: Out) -> Flow:
        return self._write(self._machine.done(), out)

    def _event(self, event: Json, out: Out) -> Flow:
        if report := report_in(event):
            return self._write(self._machine.error(report), out)
        # Groq states usage under a key of its own.
        usage = object_at(event, "usage") or object_at(object_at(event, "x_groq"), "usage")
        self._note(text_at(event, "id"), text_at(event, "model"), usage)
        pass_on_others(event, _CHUNK_FIELDS, out)
        for choice in objects_at(event, "choices"):
            if not index_at(choice):
                # Moonshot states it in the choice.
                self._note("", "", object_at(choice, "usage"))
                self._choice(choice, out)
        return Flow.More

    def _choice(self, choice: Json, out: Out) -> None:
        machine, delta = self._machine, object_at(choice, "delta")
        pass_on_others(choice, _CHOICE_FIELDS, out)
        pass_on_others(delta, _DELTA_FIELDS, out)
        if choice.get("message") and "delta" not in choice:
            out.unknown({"message": choice["message"]})  # Beside a delta, it only repeats them all.
        outputs: list[chat.Output] = []
        if thought := reasoning_in(delta):
            outputs += machine.reasoning(thought)
        if delta.get("reasoning_details"):
            outputs += machine.details(objects_at(delta, "reasoning_details"))
        if type(delta.get("content")) is list:
            for part in objects_at(delta, "content"):
                outputs += self._part(part, out)
        elif words := text_at(delta, "content"):
            outputs += machine.text(words)
        if delta.get("refusal"):
            outputs += machine.refusal(text_at(delta, "refusal"))
        for entry in calls_in(delta):
            pass_on_others(entry, CALL_FIELDS, out)
            outputs += machine.call(index_at(entry), fragment_in(entry))
        reason = text_at(choice, "finish_reason")
        if choice.get("error") or reason == "error":
            outputs += machine.error(report_in(choice) or "the reply's finish reason is 'error'")
        elif choice.get("finish_reason") is not None:
            outputs += machine.finish(reason.strip(), self._portable(reason) == "length")
        self._write(outputs, out)

    def _part(self, part: Json, out: Out) -> list[chat.Output]:
        match part.get("type"):
            case "text":
                return self._machine.text(text_at(part, "text"))
            case "thinking":
                return self._machine.reasoning(thinking_in(part))
        out.unknown(part)
        return []

    def _write(self, outputs: list[chat.Output], out: Out) -> Flow:
        for output in outputs:
            match output:
                case chat.Text():
                    out.run(_TEXT, output.words)
                case chat.Call():
                    out.end_run()
                    out.fragment(output.index, output.piece)
                case chat.Reasoning():
                    out.run(_REASONING, output.words)
                case chat.OpenDetails():
                    self._details_index = out.fresh_index()
                    out.open(self._details_index, _REASONING, None)
                case chat.Details(entries):
                    fold_details(self._details, entries)
                case chat.FinishDetails():
                    native = {"reasoning_details": settled(self._details)}
                    out.edit(self._details_index, replacing(native))
                    out.finish(self._details_index)
                case chat.Refusal(words):
                    refusal = {"type": "refusal", "refusal": words}
                    out.whole(out.fresh_index(), Block.Opaque(), refusal, "")
                case chat.FinishCalls():
                    out.finish_open()
                case chat.End(reason):
                    return out.end(self._finish(reason))
                case chat.Fail(report):
                    raise ReportedError(report)
                case chat.Cut():
                    raise Truncated
        return Flow.More


def reasoning_in(delta: Json) -> str:
    return text_at(delta, "reasoning_content") or text_at(delta, "reasoning")


def thinking_in(part: Json) -> str:
    """The text of a `thinking` part, which Mistral sends as a list of parts again."""
    if type(part.get("thinking")) is list:
        return "".join(text_at(piece, "text") for piece in objects_at(part, "thinking"))
    return text_at(part, "thinking")


def calls_in(delta: Json) -> list[Json]:
    """The entries of `tool_calls`, or the older `function_call` in their form."""
    if delta.get("function_call") and not delta.get("tool_calls"):
        return [{"index": 0, "function": delta["function_call"]}]
    return objects_at(delta, "tool_calls")


def fragment_in(entry: Json) -> CallFragment:
    function = object_at(entry, "function") or _custom_in(entry)
    arguments = function.get("arguments")
    if type(arguments) is not str:
        arguments = encoding.dumps(arguments) if arguments else ""
    return CallFragment(text_at(entry, "id"), text_at(function, "name"), arguments)


def _custom_in(entry: Json) -> Json:
    """A custom tool takes free text, which so arrives as `invalid_arguments`."""
    custom = object_at(entry, "custom")
    return {"name": custom.get("name"), "arguments": custom.get("input")}
