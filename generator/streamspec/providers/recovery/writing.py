"""Puts recovery between any wire's decoder and `Out`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from msgspec import structs

from streamspec.providers.decoder import WireDecoder
from streamspec.providers.history import lost_call
from streamspec.providers.recovery.losses import lost_markup
from streamspec.providers.recovery.reading import Finding, Recovery
from streamspec.reply.blocks import Block, CallFragment
from streamspec.reply.citations import WireCitation
from streamspec.reply.flow import Flow
from streamspec.reply.out import Out
from streamspec.reply.response import Finish
from streamspec.text.events import Arguments, Call, CallEnd, CallStart, Fault, Text, Thinking
from streamspec.text.formats import Format
from streamspec.text.schemas import Tool
from streamspec.wire import encoding
from streamspec_machines._native_call import Apply, Keep, NativeCall, Output

_TEXT, _REASONING = Block.Text(), Block.Reasoning()


class RecoveringDecoder:
    def __init__(
        self,
        decoder: WireDecoder,
        format: Format,
        tools: Sequence[Tool],
        begin_in_think: bool,
        stream_arguments: bool,
    ) -> None:
        self._decoder = decoder
        self._writer = _RecoveringWriter(
            Recovery(
                tools,
                format=format,
                begin_in_think=begin_in_think,
                stream_arguments=stream_arguments,
            )
        )

    def decode(self, frames: Iterable[Any], out: Out) -> Flow:
        self._writer.out = out
        return self._decoder.decode(frames, self._writer)

    def eof(self, out: Out) -> Flow:
        self._writer.out = out
        return self._decoder.eof(self._writer)


class _NativeCall:
    """The provider's own call, as far as it has come. See `native_call.yaml`."""

    def __init__(self) -> None:
        self.machine = NativeCall()
        self.name = ""
        self.pieces: list[str] = []
        self.announced: Any = None
        self.kept: list[Callable[[Out], None]] = []

    def text(self) -> str:
        announced = self.announced or ""
        fallback = announced if isinstance(announced, str) else encoding.dumps(announced)
        return "".join(self.pieces) or fallback


class _RecoveringWriter:
    """Stands in for `Out`: prose goes through `Recovery`, which also hears of each native call."""

    out: Out

    def __init__(self, recovery: Recovery) -> None:
        self._recovery = recovery
        self._blocks: dict[int, Block] = {}
        self._calls: dict[int, _NativeCall] = {}
        self._ended_calls: dict[int, _NativeCall] = {}
        self._delivered: defaultdict[int | None, list[Call]] = defaultdict(list)
        self._answer: defaultdict[int | None, list[str]] = defaultdict(list)
        self._reasoning: list[str] = []
        self._shown = 0
        """The index of the recovered call that is streaming."""

    def open(self, index: int, block: Block, item: Any = None) -> None:
        self._blocks[index] = block
        self._ended_calls.pop(index, None)
        if isinstance(block, Block.Call):
            self._calls[index] = _NativeCall()
            self._pass(index, partial(Out.open, index=index, block=block, item=item))
            self._name(index, block.name)
        else:
            self.out.open(index, block, item)

    def fragment(self, index: int, fragment: CallFragment) -> None:
        call = self._calls.setdefault(index, _NativeCall())
        call.pieces.append(fragment.arguments or "")
        self._pass(index, partial(Out.fragment, index=index, fragment=fragment))
        if fragment.name and not call.name:
            self._name(index, fragment.name)

    def whole(self, index: int, block: Block, item: Any = None, text: str = "") -> None:
        self.open(index, block, item)
        self.push(index, text)
        self.finish(index)

    def push(self, index: int, fragment: str) -> None:
        if call := self._calls.get(index):
            call.pieces.append(fragment)
            self._pass(index, partial(Out.push, index=index, fragment=fragment))
        elif isinstance(block := self._blocks[index], Block.Text | Block.Reasoning):
            self._read(block, fragment, index)
        else:
            self.out.push(index, fragment)

    def run(self, block: Block, fragment: str) -> None:
        self._read(block, fragment, None)

    def restate(self, index: int, text: str) -> None:
        if call := self._calls.get(index):
            call.pieces = [text]
            self._pass(index, partial(Out.restate, index=index, text=text))
            return
        kind: type[Text | Thinking]
        if isinstance(self._blocks[index], Block.Text):
            self._answer[index] = [text]
            kind, findings = Text, self._recovery.restate_text(text, self._delivered[index])
        else:
            kind, findings = Thinking, self._recovery.restate_reasoning(text)
        self.out.restate(index, "".join(one.text for one in findings if isinstance(one, kind)))
        self._write([one for one in findings if not isinstance(one, Text | Thinking)], index)

    def announce(self, index: int, value: Any) -> None:
        self._calls[index].announced = value
        self._pass(index, partial(Out.announce, index=index, value=value))

    def edit(self, index: int, fn: Callable[[Any], Any]) -> None:
        self._pass(index, partial(Out.edit, index=index, fn=fn))

    def finish(self, index: int) -> None:
        self._end_call(index)
        self._pass(index, partial(Out.finish, index=index))

    def close(self, index: int) -> None:
        self._end_call(index)
        self._pass(index, partial(Out.close, index=index))

    def abandon(self, index: int, *, keep: bool = True) -> None:
        if not keep and index not in self._calls:
            self.restate(index, "")
        self._end_call(index, is_whole=False)
        self.out.abandon(index, keep)

    def cite(self, index: int, citation: WireCitation) -> None:
        self.out.cite(index, citation)

    def end_run(self) -> None:
        self.out.end_run()

    def fresh_index(self) -> int:
        return self.out.fresh_index()

    def order_by_index(self) -> None:
        self.out.order_by_index()

    def unknown(self, payload: Any) -> None:
        self.out.unknown(payload)

    def end(self, finish: Finish, *, cut: bool = False) -> Flow:
        recovery = self._recovery
        for index in list(self._calls):
            # No argument text is no statement of a call that was cut.
            self._end_call(index, is_whole=bool(self._calls[index].text()))
        self._write(recovery.end(normal=not cut))
        if recovery.error:
            self._keep_lost_markup()
        return self.out.end(structs.replace(finish, error=finish.error or recovery.error), cut)

    def _pass(self, index: int, change: Callable[[Out], None]) -> None:
        if call := self._calls.get(index) or self._ended_calls.get(index):
            self._follow(call, call.machine.write(change))
        else:
            change(self.out)

    def _name(self, index: int, name: str) -> None:
        call = self._calls[index]
        call.name = name
        self._follow(call, call.machine.name(self._recovery.native_call(name)))

    def _end_call(self, index: int, is_whole: bool = True) -> None:
        if call := self._calls.pop(index, None):
            self._ended_calls[index] = call
            is_repeat = is_whole and self._recovery.is_repeat(call.name, call.text())
            self._follow(call, call.machine.end(is_repeat))

    def _follow(self, call: _NativeCall, outputs: list[Output]) -> None:
        for output in outputs:
            if isinstance(output, Apply):
                output.change(self.out)
            elif isinstance(output, Keep):
                call.kept.append(output.change)
            else:
                for change in call.kept:
                    change(self.out)

    def _read(self, block: Block, words: str, index: int | None) -> None:
        if isinstance(block, Block.Text):
            self._answer[index].append(words)
            self._write(self._recovery.text(words), index)
        else:
            self._reasoning.append(words)
            self._write(self._recovery.reasoning(words), index)

    def _write(self, findings: list[Finding], index: int | None = None) -> None:
        """Prose goes to the block that it came from if that is of its kind, or else to a run."""
        out = self.out
        for found in findings:
            match found:
                case Text() | Thinking():
                    block = _TEXT if isinstance(found, Text) else _REASONING
                    if index is not None and self._blocks[index] == block:
                        out.push(index, found.text)
                    else:
                        out.run(block, found.text)
                case Arguments():
                    out.push(self._shown, found.text)
                case CallStart():
                    self._shown = self._open_call(found)
                case CallEnd(call=call):
                    self._delivered[index].append(call)
                    if call.id:
                        # Some formats write it last. A call whose text is whole takes no new id.
                        out.restate(self._shown, "")
                        out.fragment(self._shown, CallFragment(call.id))
                    out.restate(self._shown, encoding.dumps(call.arguments))
                    out.finish(self._shown)
                case Fault():
                    out.abandon(self._shown, keep=False)
                case Call():
                    self._delivered[index].append(found)
                    at = self._open_call(found)
                    out.push(at, encoding.dumps(found.arguments))
                    out.finish(at)

    def _open_call(self, call: Call | CallStart) -> int:
        self.out.end_run()
        index = self.out.fresh_index()
        self.out.open(index, Block.Call(call.id or "", call.name))
        return index

    def _keep_lost_markup(self) -> None:
        recovery = self._recovery
        answer = "".join(piece for pieces in self._answer.values() for piece in pieces)
        markup = lost_markup(answer, recovery.parser(begin_in_think=recovery.begins_in_think))
        markup = markup or lost_markup(
            "".join(self._reasoning), recovery.parser(begin_in_think=True)
        )
        if markup:
            self.out.end_run()
            self.out.whole(self.out.fresh_index(), Block.Opaque(replay=False), lost_call(markup))
