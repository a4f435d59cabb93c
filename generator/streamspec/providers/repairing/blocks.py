"""Lays out a repaired reply on a wire that sends it as numbered blocks.

Each of the provider's blocks stays one block, unless `spec/integrations/relayed_block.yaml` drops
it. Thinking found in a text block gets a block before it, and the calls get blocks after it.

A parser may hold back the last characters of a block, in case they begin markup. So the events
that end a text or thinking block are delayed until something else is sent.
"""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from streamspec.providers.fields import Json
from streamspec.providers.recovery import Finding
from streamspec.providers.repairing.reader import Options
from streamspec.providers.repairing.repairer import Repairer
from streamspec.text.events import Call, Text, Thinking
from streamspec_machines import _relayed_block as relayed_block
from streamspec_machines._relayed_block import Kind


@dataclass(slots=True, eq=False)
class Block:
    kind: Kind
    gate: relayed_block.RelayedBlock = field(default_factory=relayed_block.RelayedBlock)
    held: list[Json] = field(default_factory=list)
    index: int | None = None
    """Its place in the provider's reply, and once it is shown, in the client's."""
    delta: Json | None = None
    """The latest event that streamed its text, as a model for more."""
    withheld: int = 0
    """Characters that came in it and were not passed on in it."""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


AnyBlock = TypeVar("AnyBlock", bound=Block)


class BlockRepairer(Repairer, Generic[AnyBlock]):
    """A subclass reads a frame into the methods here, which leave their frames in `_out`."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._reader = self._new_reader()
        self._out: list[Json] = []
        self._shown: list[AnyBlock] = []
        self._unfinished: list[AnyBlock] = []
        self._delayed: list[tuple[AnyBlock | None, Json | None]] = []
        """Events with their blocks. A block with no event is to be finished."""
        self._calls: list[Call] = []
        self._altered = False
        """Whether a block has been added or left out."""

    @abstractmethod
    def _read(self, frame: Json) -> None: ...

    @abstractmethod
    def _placed(self, block: AnyBlock, event: Json) -> Json:
        """The event as the client gets it."""

    @abstractmethod
    def _saying(self, block: AnyBlock, words: str) -> Json | None:
        """The event that adds these words to the block, if its text is streamed."""

    @abstractmethod
    def _prose_block(self, kind: Kind) -> tuple[AnyBlock, list[Json], list[Json]]:
        """A new block, with the events that begin it and those that end it."""

    @abstractmethod
    def _call_block(self, call: Call) -> tuple[AnyBlock, list[Json]]: ...

    def _repair(self, frame: Json) -> list[Json]:
        self._read(frame)
        return self._taken()

    def _close(self, announced: bool) -> list[Json]:
        self._finish_calls()
        self._conclude(self._reader.close(announced=announced)[0])
        return self._taken()

    def _give_up(self) -> list[Json]:
        self._conclude(self._reader.abort())
        return self._taken()

    def _taken(self) -> list[Json]:
        out, self._out = self._out, []
        return out

    def _begin(self, block: AnyBlock) -> AnyBlock:
        may_repeat = block.kind == "call" and self._reader.native_call(block.name)
        if block.kind == "call":
            self._send_calls()
        if block.kind != "text":
            self._catch_up()
        self._unfinished.append(block)
        self._follow(block, block.gate.begin(block.kind, may_repeat))
        return block

    def _relay(self, block: AnyBlock, event: Json) -> None:
        if block.gate.visible or any(waiting is block for waiting, _ in self._delayed):
            self._catch_up()
        self._follow(block, block.gate.event(event))

    def _pass(self, event: Json) -> None:
        """An event of no block keeps its place among those that are delayed."""
        if self._delayed:
            self._delayed.append((None, event))
        else:
            self._out.append(event)

    def _show(self, block: AnyBlock) -> None:
        self._catch_up()
        self._follow(block, block.gate.speak())

    def _hear(self, block: AnyBlock, words: str) -> list[Finding]:
        is_text = block.kind == "text"
        findings = self._reader.text(words) if is_text else self._reader.reasoning(words)
        block.withheld += len(words)
        self._write(findings, block)
        return findings

    def _write(self, findings: list[Finding], source: AnyBlock | None = None) -> None:
        for found in findings:
            if isinstance(found, Call):
                self._calls.append(found)
                self._altered = True
            if not isinstance(found, Text | Thinking):
                continue
            kind: Kind = "text" if isinstance(found, Text) else "thinking"
            if source and source.kind == kind:
                block = source
                self._catch_up()
            else:
                block = self._open_block(kind)
            block.withheld -= len(found.text)
            if not found.text.isspace():
                self._follow(block, block.gate.speak())
            if event := self._saying(block, found.text):
                self._follow(block, block.gate.event(event))

    def _end(self, block: AnyBlock, event: Json | None) -> None:
        """The block's last event. The calls found in it follow."""
        self._delayed += [(block, event), (block, None)] if event else [(block, None)]
        if block.kind not in ("text", "thinking"):
            self._catch_up()
        self._send_calls()

    def _finish_calls(self) -> None:
        """Markup that is still to be released may repeat a native call that was left open."""
        for block in self._unfinished.copy():
            if block.kind == "call":
                self._end(block, None)

    def _conclude(self, findings: list[Finding]) -> None:
        self._write(findings)
        self._delayed += [(block, None) for block in self._unfinished]
        self._catch_up()
        self._send_calls()

    def _open_block(self, kind: Kind) -> AnyBlock:
        for block in reversed(self._unfinished):
            if block.kind == kind:
                return block
        self._altered = True
        self._catch_up()
        block, beginning, ending = self._prose_block(kind)
        self._begin(block)
        for event in beginning:
            self._follow(block, block.gate.event(event))
        self._delayed += [(block, event) for event in (*ending, None)]
        return block

    def _send_calls(self) -> None:
        calls, self._calls = self._calls, []
        for call in calls:
            self._catch_up()
            block, events = self._call_block(call)
            self._follow(block, block.gate.begin("other", False))
            for event in events:
                self._follow(block, block.gate.event(event))

    def _catch_up(self) -> None:
        if not self._delayed:
            return
        delayed, self._delayed = self._delayed, []
        for block, event in delayed:
            if block and event:
                self._follow(block, block.gate.event(event))
            elif event:
                self._out.append(event)
            elif block and block in self._unfinished:
                self._unfinished.remove(block)
                self._follow(block, block.gate.finish(self._is_needless(block)))
                self._altered |= not block.gate.visible

    def _is_needless(self, block: AnyBlock) -> bool:
        if block.kind == "call":
            return self._reader.is_repeat(block.name, "".join(block.arguments))
        return block.withheld > 0

    def _follow(self, block: AnyBlock, outputs: list[relayed_block.Output]) -> None:
        for output in outputs:
            if isinstance(output, relayed_block.Forward):
                self._out.append(self._placed(block, output.frame))
            elif isinstance(output, relayed_block.Hold):
                block.held.append(output.frame)
            else:
                if block.index is None or self._altered:
                    block.index = len(self._shown)
                self._shown.append(block)
                self._out += [self._placed(block, event) for event in block.held]
                block.held.clear()
