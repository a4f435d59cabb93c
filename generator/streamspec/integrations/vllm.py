"""vLLM's tool parser and reasoning parser for each format, both named `streamspec-FORMAT`.

vLLM sends each delta to the reasoning parser until that says thinking is over, and from then on to
the tool parser. Only a parser that sets `engine_based_streaming` is told that the output has ended.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, ClassVar

from vllm.entrypoints.generate.base import protocol
from vllm.reasoning.abs_reasoning_parsers import ReasoningParser, ReasoningParserManager
from vllm.tool_parsers.abstract_tool_parser import ToolParser, ToolParserManager

from streamspec.integrations.answer import Answer, Part, calls_in, text_in
from streamspec.integrations.think_tags import think_tags
from streamspec.text.formats import formats
from streamspec.text.handover import Handover, parted
from streamspec.text.parser import parse
from streamspec.wire import encoding

_TAIL = 16
"""Tokens that hold any think tag, and the blanks after it."""


def register() -> None:
    for format in formats():
        for manager, base in ((ToolParserManager, _Tools), (ReasoningParserManager, _Reasoning)):
            parser = type(f"{base.__name__}[{format}]", (base,), {"format": format})
            manager.register_module(f"streamspec-{format}", module=parser)


class _Tools(ToolParser):
    format: ClassVar[str]
    engine_based_streaming = True
    _answer: Answer | None = None

    def adjust_request(self, request: Any) -> Any:
        return _keeping_special_tokens(super().adjust_request(request))

    def extract_tool_calls(self, model_output: str, request: Any) -> Any:
        parts = _answer_to(request, self.format).whole(model_output)
        calls = [protocol.ToolCall(**_fields(part.found)) for part in calls_in(parts)]
        return protocol.ExtractedToolCallInformation(
            tools_called=bool(calls), tool_calls=calls, content=text_in(parts) or None
        )

    def extract_tool_calls_streaming(
        self,
        previous_text: str,
        current_text: str,
        delta_text: str,
        previous_token_ids: Sequence[int],
        current_token_ids: Sequence[int],
        delta_token_ids: Sequence[int],
        request: Any,
    ) -> Any:
        self._answer = self._answer or _answer_to(request, self.format)
        return _delta(self._answer.push(delta_text))

    def finish_streaming(self) -> Any:
        answer, self._answer = self._answer, None
        return answer and _delta(answer.finish())


class _Reasoning(ReasoningParser):
    format: ClassVar[str]
    engine_based_streaming = True
    _begin_in_think = False
    _handover: Handover | None = None
    _last_request: Any = None
    _thinking_tokens = 0

    @property
    def reasoning_start_str(self) -> str:
        return think_tags(self.format).opener

    @property
    def reasoning_end_str(self) -> str:
        return think_tags(self.format).closer

    def adjust_request(self, request: Any) -> Any:
        return _keeping_special_tokens(request)

    def set_prompt_token_ids(self, prompt_token_ids: Sequence[int]) -> None:
        tails = self._tails(prompt_token_ids)
        self._begin_in_think = any(_opens(self.format, tail) for tail in tails)

    # The only way in which vLLM 0.32 tells of the prompt.
    adjust_initial_state_from_prompt = set_prompt_token_ids

    def is_reasoning_end(self, input_ids: Sequence[int]) -> bool:
        return any(_closes(self.format, tail) for tail in self._tails(input_ids))

    def is_reasoning_end_streaming(
        self, input_ids: Sequence[int], delta_ids: Iterable[int]
    ) -> bool:
        """Whether the delta completes a closer. One from an earlier turn may be in the tail too."""
        new = len(list(delta_ids))
        tail = input_ids[-_TAIL - new :]
        old = len(tail) - new
        # This is asked for each token under a grammar, and most need only the first look.
        return self._has_closer(tail) and any(
            self._has_closer(tail[start:]) and not self._has_closer(tail[start:old])
            for start in range(old + 1)
        )

    def has_engine_confirmed_reasoning_end(self) -> bool:
        return bool(self._handover and self._handover.unread)

    def extract_content_ids(self, input_ids: list[int]) -> list[int]:
        return input_ids

    def count_reasoning_tokens(self, token_ids: Sequence[int]) -> int:
        return min(self._thinking_tokens, len(token_ids))

    def extract_reasoning(self, model_output: str, request: Any) -> tuple[str | None, str | None]:
        handover = self._new_handover()
        thinking, answer = parted(handover.push(model_output) + handover.finish())
        self._thinking_tokens = len(self.model_tokenizer.encode(thinking, add_special_tokens=False))
        return thinking or None, answer or None

    def extract_reasoning_streaming(
        self,
        previous_text: str,
        current_text: str,
        delta_text: str,
        previous_token_ids: Sequence[int],
        current_token_ids: Sequence[int],
        delta_token_ids: Sequence[int],
    ) -> Any:
        self._handover = self._handover or self._new_handover()
        thinking, answer = parted(self._handover.push(delta_text))
        if thinking or self._handover.in_think:
            self._thinking_tokens += len(delta_token_ids)
        if not (thinking or answer):
            return None
        return protocol.DeltaMessage(reasoning=thinking or None, content=answer or None)

    def get_streaming_fallback_content(self, text: str, request: Any) -> None:
        """Called if the output ends before the tool parser's turn has come."""
        self._last_request = request

    def finish_streaming(self) -> Any:
        """What is left can no longer reach the tool parser, so its calls are read here."""
        if not (self._handover and self._last_request):
            return None
        thinking, answer = parted(self._handover.finish())
        return _delta(_answer_to(self._last_request, self.format).whole(answer), thinking)

    def _new_handover(self) -> Handover:
        return Handover(self.format, begin_in_think=self._begin_in_think)

    def _has_closer(self, ids: Sequence[int]) -> bool:
        return not parse(f".{self._decoded(ids)}", self.format, begin_in_think=True).ended_in_think

    def _tails(self, ids: Sequence[int]) -> Iterable[str]:
        return (self._decoded(ids[-size:]) for size in range(1, min(_TAIL, len(ids)) + 1))

    def _decoded(self, ids: Sequence[int]) -> str:
        return str(self.model_tokenizer.decode(list(ids), skip_special_tokens=False))


@lru_cache(maxsize=256)
def _opens(format: str, tail: str) -> bool:
    """Whether the text is nothing but a tag that opens thinking."""
    result = parse(tail, format)
    return result.ended_in_think and not (result.text + result.thinking).strip()


@lru_cache(maxsize=256)
def _closes(format: str, tail: str) -> bool:
    """Whether the text is nothing but markup that closes thinking."""
    tags = think_tags(format)
    if tags.closes_any_message and not tail.startswith(tags.opener):
        return False
    result = parse(f"{tail}.", format, begin_in_think=True)
    return result.text.strip() == "." and not result.thinking.strip() and bool(tail.strip())


def _answer_to(request: Any, format: str) -> Answer:
    history = getattr(request, "messages", None) or getattr(request, "input", None)
    return Answer(format, None if request.tool_choice == "none" else request.tools, history)


def _keeping_special_tokens(request: Any) -> Any:
    request.skip_special_tokens = False
    if hasattr(request, "spaces_between_special_tokens"):
        request.spaces_between_special_tokens = False
    return request


def _fields(call: Any) -> dict[str, Any]:
    function = {"name": call.name, "arguments": encoding.dumps(call.arguments)}
    return {"id": call.id, "type": "function", "function": function}


def _delta(parts: list[Part], thinking: str = "") -> Any:
    if not (parts or thinking):
        return None
    fields: dict[str, Any] = {
        "reasoning": thinking,
        "content": text_in(parts),
        "tool_calls": [{"index": part.index} | _fields(part.found) for part in calls_in(parts)],
    }
    # The server sends each field that was set.
    return protocol.DeltaMessage(**{name: value for name, value in fields.items() if value})
