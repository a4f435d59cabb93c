"""The writer that a decoder is given when markup is recovered."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from streamspec.providers.decoder import BlockWriter, WireDecoder
from streamspec.providers.history import lost_call
from streamspec.recover.options import RecoveryOptions
from streamspec.recover.recovery import Recovery
from streamspec.recover.structured import HeldWrites, StructuredCall
from streamspec.reply import blocks
from streamspec.reply.blocks import Block, CallFragment
from streamspec.reply.content import AnyContent, Content
from streamspec.reply.flow import Flow
from streamspec.reply.response import Finish, Reply
from streamspec.wire import encoding


class RecoveringWriter:
    """Words go through `Recovery`, which also hears of each structured call. The rest passes."""

    def __init__(self, out: BlockWriter, decoder: WireDecoder, options: RecoveryOptions) -> None:
        self._out = out
        self.recovery = Recovery(out, options, decoder.model)
        self._calls: dict[int, StructuredCall] = {}
        self._readers: dict[int, Callable[[str, int], None]] = {}
        self.written: dict[int, list[str]] = {}
        """The words of each block, as they came. No piece is empty."""
        self._run: list[str] = []
        self._texts = [self._run]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._out, name)

    def text(self) -> str:
        """The answer as it came, markup and all."""
        return _joined(self._texts)

    def with_hindsight(self, reply: Reply) -> Reply:
        """The reply, put right if its end showed that the start of thinking was misjudged."""
        answer = self.recovery.answer
        if answer is None or answer.hindsight is None:
            return reply
        result = answer.result()
        prose: list[AnyContent] = [Content.Reasoning(result.thinking)] if result.thinking else []
        prose += [Content.Text(result.text)] if result.text else []
        rest = [
            block
            for block in reply.choice
            if not isinstance(block, Content.Text)
            and (block.native or not isinstance(block, Content.Reasoning))
        ]
        return structs.replace(reply, choice=prose + rest)

    def open(self, index: int, block: Block, item: Any = None) -> None:
        self._calls.pop(index, None)
        self._readers.pop(index, None)
        self.written[index] = []
        if not isinstance(block, Block.Text | Block.Call):
            self._release_tail()
            self.recovery.other_block()
        if isinstance(block, Block.Call):
            call = self._call(index)
            call.id, call.name = block.id, block.name
        elif isinstance(block, Block.Text):
            self._readers[index] = self.recovery.text
            self._texts.append(self.written[index])
        elif isinstance(block, Block.Reasoning):
            self._readers[index] = self.recovery.reasoning
        self._to(index).open(index, block, item)

    def whole(self, index: int, block: Block, item: Any = None, text: str = "") -> None:
        self.open(index, block, item)
        self.push(index, text)
        self.finish(index)

    def run(self, block: Block, fragment: str) -> None:
        if type(block) is blocks.Text:
            self._run.append(fragment)
            self.recovery.text(fragment)
        else:
            self.recovery.reasoning(fragment)

    def push(self, index: int, fragment: str) -> None:
        if not fragment:
            return
        if read := self._readers.get(index):
            self.written[index].append(fragment)
            read(fragment, index)
        elif call := self._calls.get(index):
            call.out.push(index, call.add(fragment))
        else:
            self._out.push(index, fragment)

    def fragment(self, index: int, fragment: CallFragment) -> None:
        call = self._call(index)
        call.id, call.name = fragment.id or call.id, call.name or fragment.name or ""
        call.add(fragment.arguments or "")
        call.out.fragment(index, fragment)

    def restate(self, index: int, text: str) -> None:
        if call := self._calls.get(index):
            call.pieces.clear()
            text = call.add(text)
        else:
            words = self.written[index]
            words[:] = [text] if text else []
            at = next((at for at, each in enumerate(self._texts) if each is words), None)
            if at is None:
                text = self.recovery.restate_reasoning(text)
            else:
                before, after = _joined(self._texts[:at]), _joined(self._texts[at + 1 :])
                text = self.recovery.restate_text(before, text, after)
        self._to(index).restate(index, text)

    def announce(self, index: int, value: Any) -> None:
        self._calls[index].announced = value if isinstance(value, str) else encoding.dumps(value)
        self._to(index).announce(index, value)

    def edit(self, index: int, fn: Callable[[Any], Any]) -> None:
        self._to(index).edit(index, fn)

    def finish(self, index: int) -> None:
        if call := self._calls.get(index):
            call.is_finished = True
        self._to(index).finish(index)

    def abandon(self, index: int, *, keep: bool = True) -> None:
        if call := self._calls.get(index):
            if not keep and isinstance(call.out, HeldWrites):
                call.drop()
                return
            call.is_abandoned = True
        elif not keep and index in self._readers:
            self.restate(index, "")
        self._to(index).abandon(index, keep=keep)

    def end(self, finish: Finish, *, cut: bool = False) -> Flow:
        out, recovery = self._out, self.recovery
        recovery.conclude(complete=not cut)
        recovery.deliver(recovery.calls)
        if recovery.fault:
            finish = structs.replace(finish, error=finish.error or recovery.fault.message)
            out.end_run()
            out.whole(
                out.fresh_index(), Block.Opaque(replay=False), lost_call(recovery.lost_markup)
            )
        return out.end(finish, cut=cut)

    def _call(self, index: int) -> StructuredCall:
        if index not in self._calls:
            self._release_tail()
            self._calls[index] = self.recovery.structured_call()
        return self._calls[index]

    def _release_tail(self) -> None:
        self.recovery.release_tail("".join(piece[-64:] for piece in self._texts[-1][-16:]))

    def _to(self, index: int) -> BlockWriter:
        return call.out if (call := self._calls.get(index)) else self._out


def _joined(texts: list[list[str]]) -> str:
    return "".join(map("".join, texts))
