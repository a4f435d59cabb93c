"""Puts DSML recovery between any decoder and `Out`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, cast

from msgspec import structs

from streamspec.providers.decoder import WireDecoder
from streamspec.providers.recovery import Finding, Recovery
from streamspec.reply.blocks import Block, CallFragment
from streamspec.reply.flow import Flow
from streamspec.reply.out import Out
from streamspec.reply.response import Finish
from streamspec.text.events import Call, Text, Thinking
from streamspec.text.schemas import Tool
from streamspec.wire import encoding

_BLOCK_OF = {Text: Block.Text(), Thinking: Block.Reasoning()}


class RecoveringDecoder:
    def __init__(self, decoder: WireDecoder, tools: Sequence[Tool]) -> None:
        self._decoder = decoder
        self._filter = _Filter(Recovery(tools))

    def decode(self, frame: Any, out: Out) -> Flow:
        return self._decoder.decode(frame, self._filter.before(out))

    def eof(self, out: Out) -> Flow:
        return self._decoder.eof(self._filter.before(out))


class _Filter:
    """Stands in for `Out`. Methods that carry no text or call go straight through."""

    _out: Out

    def __init__(self, recovery: Recovery) -> None:
        self._recovery = recovery
        self._blocks: dict[int, Block] = {}
        self._delivered: defaultdict[int | None, list[Call]] = defaultdict(list)

    def before(self, out: Out) -> Out:
        self._out = out
        return cast(Out, self)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._out, name)

    def open(self, index: int, block: Block, item: Any = None) -> None:
        if isinstance(block, Block.Call):
            self._recovery.native_call(block.name)
        self._out.open(index, block, item)
        self._blocks[index] = block
        self._delivered.pop(index, None)

    def whole(self, index: int, block: Block, item: Any = None, text: str = "") -> None:
        self.open(index, block, item)
        self.push(index, text)
        self._out.finish(index)

    def fragment(self, index: int | None, fragment: CallFragment) -> None:
        if fragment.name:
            self._recovery.native_call(fragment.name)
        self._out.fragment(index, fragment)

    def push(self, index: int, fragment: str) -> None:
        match self._blocks[index]:
            case Block.Text():
                self._write(self._recovery.text(fragment), index)
            case Block.Reasoning():
                self._write(self._recovery.reasoning(fragment), index)
            case _:
                self._out.push(index, fragment)

    def run(self, block: Block, fragment: str) -> None:
        read = self._recovery.text if isinstance(block, Block.Text) else self._recovery.reasoning
        self._write(read(fragment))

    def restate(self, index: int, text: str) -> None:
        match self._blocks[index]:
            case Block.Text():
                findings = self._recovery.restate_text(text, self._delivered[index])
                text = "".join(found.text for found in findings if isinstance(found, Text))
            case Block.Reasoning():
                findings = self._recovery.restate_reasoning(text)
                text = "".join(found.text for found in findings if isinstance(found, Thinking))
            case _:
                findings = []
        self._out.restate(index, text)
        self._write([found for found in findings if isinstance(found, Call)], index)

    def end(self, finish: Finish) -> Flow:
        self._write(self._recovery.end())
        return self._out.end(structs.replace(finish, error=finish.error or self._recovery.error))

    def _write(self, findings: list[Finding], index: int | None = None) -> None:
        """Prose goes to the block that it came from if that is of its kind, or else to a run."""
        out = self._out
        for found in findings:
            if isinstance(found, Call):
                self._delivered[index].append(found)
                out.end_run()
                call = Block.Call("", found.name)
                out.whole(out.fresh_index(), call, None, encoding.dumps(found.arguments))
            elif index is not None and self._blocks[index] == _BLOCK_OF[type(found)]:
                out.push(index, found.text)
            else:
                out.run(_BLOCK_OF[type(found)], found.text)
