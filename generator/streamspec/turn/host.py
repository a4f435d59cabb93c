"""The data behind `spec/turn/turn.yaml`: its tests of text, its estimate and its two lists."""

import re

from streamspec.turn.events import ThinkingBlock, ToolCall

_PHRASE = "no reasoning (?:recorded|detected)"
_FILLER = re.compile(rf"·|\({_PHRASE}\)|{_PHRASE}")
_BYTES_PER_TOKEN = 3


class TurnHost:
    def __init__(self) -> None:
        self.calls: list[ToolCall] = []
        self.blocks: list[ThinkingBlock] = []

    def blank(self, text: str) -> bool:
        return not text or text.isspace()

    def filler(self, text: str) -> bool:
        return self.blank(_FILLER.sub("", text))

    def estimate(self, text: str) -> int:
        parts = [text, *(call.arguments for call in self.calls)]
        size = sum(len(part.encode(errors="surrogatepass")) for part in parts)
        return max(1, size // _BYTES_PER_TOKEN)

    def keep_call(self, call: ToolCall) -> None:
        self.calls.append(call)

    def keep_block(self, block: ThinkingBlock) -> None:
        self.blocks.append(block)
