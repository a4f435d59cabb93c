"""SGLang's tool detector and reasoning detector for each format, both named `streamspec-FORMAT`."""

from typing import Any, ClassVar

from sglang.srt.function_call import core_types
from sglang.srt.function_call.base_format_detector import BaseFormatDetector
from sglang.srt.function_call.function_call_parser import FunctionCallParser
from sglang.srt.parser import reasoning_parser

from streamspec.integrations.answer import Answer, Part, calls_in, text_in
from streamspec.integrations.think_tags import think_tags
from streamspec.text.events import Text, Thinking
from streamspec.text.formats import formats
from streamspec.text.handover import Handover, parted
from streamspec.text.parser import parse
from streamspec.wire import encoding

# SGLang tells a detector whether the prompt opens thinking. Where the chat template does not show
# that, it goes by one of these words: these prompts open thinking unless the request says no, and
# the others only if it says yes.
_THINK_UNLESS_TOLD = {
    "deepseek-v3": "thinking",
    "glm": "enable_thinking",
    "hermes": "enable_thinking",
    "iquest": "enable_thinking",
    "k2-horizon": "always",
    "kimi-k2": "thinking",
    "kimi-k3": "thinking",
    "minimax-m2": "always",
    "olmo3": "always",
    "qwen-xml": "enable_thinking",
    "step3": "always",
    "xing": "enable_thinking",
}


def register() -> None:
    tables = (
        (FunctionCallParser.ToolCallParserEnum, _Tools),
        (reasoning_parser.ReasoningParser.DetectorMap, _Reasoning),
    )
    for format in formats():
        for table, base in tables:
            detector = type(f"{base.__name__}[{format}]", (base,), {"format": format})
            table[f"streamspec-{format}"] = detector


class _Tools(BaseFormatDetector):
    format: ClassVar[str]
    _answer: Answer | None = None

    @property
    def parse_error(self) -> Exception | None:
        """SGLang sends it to the client if the model ended the turn itself."""
        if not (self._answer and (fault := self._answer.fault)):
            return None
        error: Exception = core_types.ToolCallParseError(
            fault.message, error_type=f"{fault.kind}_tool_call"
        )
        return error

    def has_tool_call(self, text: str) -> bool:
        """Without this the text is sent as it is, so any markup counts."""
        return parse(text, self.format, thinking=False).text != text

    def detect_and_parse(self, text: str, tools: list[Any]) -> Any:
        self._answer = Answer(self.format, tools)
        return _result(self._answer.whole(text))

    def parse_streaming_increment(self, new_text: str, tools: list[Any]) -> Any:
        return _result(self._push(new_text, tools))

    def parse_streaming_segments(self, new_text: str, tools: list[Any]) -> list[Any]:
        """One for each part, which keeps text and calls in their order."""
        return [_result([part]) for part in self._push(new_text, tools)] or [_result([])]

    def finish(self, tools: list[Any]) -> Any:
        return _result(self._answer.finish() if self._answer else [])

    def supports_structural_tag(self) -> bool:
        """So a call that is required is constrained to JSON, and SGLang reads that itself."""
        return False

    def structure_info(self) -> Any:
        raise NotImplementedError("this detector offers no structural tag")

    def _push(self, text: str, tools: list[Any]) -> list[Part]:
        self._answer = self._answer or Answer(self.format, tools)
        return self._answer.push(text)


class _Reasoning(reasoning_parser.BaseReasoningFormatDetector):
    format: ClassVar[str]
    _in_reasoning: bool

    def __init__(
        self,
        tool_call_parser_active: bool = False,
        prompt_closed_reasoning: bool = False,
        **options: Any,
    ) -> None:
        default = _THINK_UNLESS_TOLD.get(self.format, "explicit_thinking")
        tags = think_tags(self.format)
        super().__init__(tags.opener, tags.closer, reasoning_default=default, **options)
        self._handover = Handover(
            self.format,
            begin_in_think=self._in_reasoning and not prompt_closed_reasoning,
            reads_answer=not tool_call_parser_active,
        )
        self._unsent: list[str] = []

    def _detect_and_parse_impl(self, text: str) -> Any:
        thinking, answer = parted(self._handover.push(text) + self._handover.finish())
        return reasoning_parser.StreamingParseResult(answer, thinking)

    def _parse_streaming_increment_impl(self, new_text: str) -> Any:
        events = self._handover.push(new_text)
        self._in_reasoning = self._handover.in_think
        return self._result(events, waits=self._in_reasoning and not self.stream_reasoning)

    def finish(self) -> Any:
        result = self._result(self._handover.finish(), waits=False)
        if self._force_nonempty_content and self._in_reasoning and not result.normal_text:
            whole = self._accumulated_reasoning + result.reasoning_text
            return reasoning_parser.StreamingParseResult(whole)
        return result

    def _result(self, events: list[Text | Thinking], *, waits: bool) -> Any:
        thinking, answer = parted(events)
        self._unsent.append(thinking)
        if waits:
            return reasoning_parser.StreamingParseResult(answer)
        unsent, self._unsent = self._unsent, []
        return reasoning_parser.StreamingParseResult(answer, "".join(unsent))


def _result(parts: list[Part]) -> Any:
    calls = [
        core_types.ToolCallItem(
            tool_index=part.index,
            name=part.found.name,
            parameters=encoding.dumps(part.found.arguments),
        )
        for part in calls_in(parts)
    ]
    return core_types.StreamingParseResult(normal_text=text_in(parts), calls=calls)
