"""Reads a reply's text and reasoning for leaked markup, and writes what it finds.

`spec/recover/recovery.yaml` decides which calls count, and `mirrored_reasoning.yaml` which thoughts
are repeats. This is the host of the first.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, cast

from streamspec.models.reader import Reader
from streamspec.providers.decoder import BlockWriter
from streamspec.providers.fields import Json
from streamspec.recover.ids import new_id, short_id
from streamspec.recover.options import RecoveryOptions
from streamspec.recover.structured import HeldWrites, StructuredCall, Twins
from streamspec.recover.thoughts import UnmatchedThoughts, UnsentThoughts
from streamspec.reply.blocks import Block, CallFragment
from streamspec.text.events import (
    Arguments,
    Call,
    CallEnd,
    CallStart,
    Fault,
    ParseEvent,
    Text,
    Thinking,
)
from streamspec.text.parser import Parser
from streamspec.wire import encoding
from streamspec_machines import _recovery as spec
from streamspec_machines._mirrored_reasoning import MirroredReasoning, Source

TEXT, REASONING = Block.Text(), Block.Reasoning()
_SIGNS = "`~<[{ \t\r\n"


class Recovered(NamedTuple):
    call: Call
    item: Json | None = None
    """See `OfferedTools.meant`."""
    spellings: tuple[Call, ...] = ()
    """As it was written, and as it was meant. A twin may equal either."""
    shown_at: int | None = None


class Recovery:
    """One reader has the whole answer and one the reasoning, so markup may span blocks.

    Words go to the block `index` that they came in if they are of its kind, or else to a run.
    """

    def __init__(
        self, out: BlockWriter, options: RecoveryOptions, model: Callable[[], str]
    ) -> None:
        self._out, self._options, self._model = out, options, model
        self._machine = spec.Recovery(self, shows=options.shows, one_call=options.one_call)
        self._mirror = MirroredReasoning(UnmatchedThoughts())
        self.answer: Reader | None = None
        self._field: Parser | None = None
        self._last_text = self._released = ""
        self._unsent = UnsentThoughts()
        self._drafts: list[CallStart | Fault] = []
        self._names: dict[int, str] = {}
        """Of the calls that have started and not ended."""
        self._shown: dict[int, int] = {}
        """The writer's index of each call that is being shown."""
        self._braces: dict[int, str] = {}
        self._whole: list[CallEnd] = []
        self.structured: list[StructuredCall] = []
        self._twins = Twins(self.structured)
        self.calls: list[Recovered] = []
        """After `conclude`: the recovered calls that the reply has."""
        self.fault: Fault | None = None
        """And why a call was lost, if one was."""
        self.lost_markup = ""
        self.has_withdrawn = False
        """Whether a call that was shown turned out to be none."""

    def text(self, words: str, index: int | None = None) -> None:
        if self.answer is None:
            if not words:
                return
            self.answer = self._answer_reader()
        if events := self.answer.push(words):
            self._in_answer(events if len(events) == 1 else _merged(events), index)

    def reasoning(self, words: str, index: int | None = None) -> None:
        if self._field is None:
            self._field = self._field_reader()
        if words.strip():
            self._machine.reasoning()
        elif words:
            self._machine.blanks()
        if index is not None:
            self._unsent.add(words)
        events = self._as_written(self._field.push(words))
        self._in_field(events if len(events) < 2 else _merged(events), index)

    def structured_call(self) -> StructuredCall:
        outputs = self._machine.structured_call()
        self._follow(outputs)
        is_held = spec.HoldStructured() in outputs
        self.structured.append(StructuredCall(HeldWrites() if is_held else self._out))
        return self.structured[-1]

    def other_block(self) -> None:
        self._follow(self._machine.other_block())

    def release_tail(self, written: str) -> None:
        """Write the signs that end the text so far, which the reader holds in case markup follows.

        A block of another kind has come instead, and they belong before it.
        """
        if self._names or not self._last_text or self._released:
            return
        signs = len(written) - len(written.rstrip(_SIGNS))
        ends = range(len(written), len(written) - signs - 1, -1)
        end = next((end for end in ends if written.endswith(self._last_text[-8:], 0, end)), None)
        if end is not None and (tail := written[end:]):
            self._released = tail
            self._out.run(TEXT, tail)

    def restate_text(self, before: str, words: str, after: str) -> str:
        """Read the answer afresh, with these words in place of a block's. Gives their prose."""
        self._machine.restated()
        self._withdraw_shown()
        self._names.clear()
        self._released = ""
        self.answer = answer = self._answer_reader()
        earlier, own, later = map(answer.push, (before, words, after))
        self._in_answer(
            [one for one in earlier + own + later if not isinstance(one, Text | Thinking)]
        )
        return "".join(one.text for one in own if type(one) is Text)

    def restate_reasoning(self, words: str) -> str:
        self._mirror = MirroredReasoning(UnmatchedThoughts())
        self._field = field = self._field_reader()
        self.drop_drafts()
        self._unsent = UnsentThoughts()
        self._unsent.add(words)
        events = self._as_written(field.push(words))
        self._in_field([one for one in events if type(one) is not Thinking])
        return "".join(one.text for one in events if type(one) is Thinking)

    def conclude(self, complete: bool) -> None:
        """Write the words that were held back, and decide on the calls."""
        machine = self._machine
        self._follow(machine.stop(complete), complete)
        self._follow(machine.read())
        for end in self._whole:
            call, item = self._options.tools.meant(end.call)
            found = Recovered(call, item, (call, end.call), self._shown.pop(end.index, None))
            self._names.pop(end.index, None)
            self._follow(machine.call(found, found.shown_at is not None))
        self._withdraw_shown()
        self._follow(machine.end())

    def deliver(self, calls: Iterable[Recovered]) -> None:
        out = self._out
        for call, item, _, index in calls:
            arguments = encoding.dumps(call.arguments)
            if index is None:
                out.push(index := self._open_call(call, item), arguments)
            else:
                out.push(index, self._braces.pop(index, ""))
                # Some formats write the id last. A call whose text is whole takes no new one.
                out.restate(index, "")
                out.fragment(index, CallFragment(call.id))
                out.restate(index, arguments)
            out.finish(index)
        for structured in self.structured:
            if isinstance(structured.out, HeldWrites):
                structured.out.replay(out)

    def new_id(self, prefix: str) -> str:
        return self._short_id() or new_id(prefix)

    def is_showable(self, start: CallStart) -> bool:
        return self._options.tools.is_plain(start.name)

    def has_twin(self, found: Recovered) -> bool:
        return bool(self._twins.of(found.spellings))

    def pair(self, found: Recovered) -> None:
        self._twins.of(found.spellings).pop()

    def drop_twin(self, found: Recovered) -> None:
        self._twins.of(found.spellings).pop().drop()

    def is_superseded(self) -> bool:
        items = self._options.tools.item_of
        broken = {(items(name) or {"name": name})["name"] for name in self._names.values()}
        return broken <= {call.name for call in self.structured}

    def keep_draft(self, found: CallStart | Fault) -> None:
        self._drafts.append(found)

    def drop_drafts(self) -> None:
        self._drafts.clear()

    def _answer_reader(self) -> Reader:
        expected, tools = self._options.expected, self._options.tools
        if has_reasoned := self._machine.has_reasoned:
            expected = replace(expected, begin_in_think=None)
        return expected.reader(
            reply_model=self._model() if self._options.infers_start else None,
            reasoned=has_reasoned,
            tools=tools.schemas,
            calls=tools.takes_calls,
        )

    def _field_reader(self) -> Parser:
        tools = self._options.tools
        return self._options.expected.reasoning_reader(
            reply_model=self._model(),
            tools=tools.schemas,
            calls=tools.takes_calls,
            keep_text=False,
        )

    def _in_answer(self, events: Iterable[ParseEvent], index: int | None = None) -> None:
        for event in events:
            if type(event) is Arguments:
                if self._shown and event.index in self._shown:
                    self._show(self._shown[event.index], event.text)
            elif type(event) is Text:
                words = self._last_text = event.text
                if self._released and not (words := self._less_released(words)):
                    continue
                if not words.isspace() and (outputs := self._machine.prose()):
                    self._follow(outputs)
                if index is None:
                    self._out.run(TEXT, words)
                else:
                    self._out.push(index, words)
            elif type(event) is Thinking:
                if self._options.keeps_thinking:
                    self._think("block", event.text, None)
            elif type(event) is CallStart:
                self._names[event.index] = event.name
                self._follow(self._machine.call_start(event))
            elif type(event) is CallEnd:
                self._whole.append(event)
            elif type(event) is Fault:
                self._follow(self._machine.fault(event))

    def _less_released(self, words: str) -> str:
        released = self._released
        self._released = released[len(words) :] if released.startswith(words) else ""
        return "" if released.startswith(words) else words.removeprefix(released)

    def _in_field(self, events: Iterable[ParseEvent], index: int | None = None) -> None:
        for event in events:
            if type(event) is Thinking:
                if self._drafts and not event.text.isspace():
                    self._machine.thought()
                self._think("field", event.text, index)
            elif isinstance(event, CallStart | Fault):
                self._machine.draft(event)

    def _as_written(self, events: list[ParseEvent]) -> list[ParseEvent]:
        """What follows a think closer in the field still came as reasoning."""
        return [
            Thinking(self._unsent.through(one.text)) if isinstance(one, Thinking | Text) else one
            for one in events
        ]

    def _end_field(self, events: list[ParseEvent], keeps_rest: bool) -> None:
        words = [one for one in self._as_written(events) if type(one) is Thinking]
        rest = self._unsent.rest()
        self._in_field([*words, Thinking(rest if keeps_rest else "")])
        self._field, self._unsent = None, UnsentThoughts()

    def _think(self, source: Source, words: str, index: int | None) -> None:
        for shown in self._mirror.thought(source, words):
            if index is None:
                self._out.run(REASONING, shown.words)
            else:
                self._out.push(index, shown.words)

    def _follow(self, outputs: list[spec.Output], complete: bool = False) -> None:
        for output in outputs:
            match output:
                case spec.EndReasoning() if self._field:
                    self._end_field(self._field.finish_thinking(), keeps_rest=True)
                case spec.FinishAnswer(rehearses) if self.answer:
                    self._in_answer(self.answer.finish(complete, rehearses))
                    self.lost_markup = self.answer.result().lost
                case spec.Promote() if self._field:
                    self._promote(self._field)
                case spec.Show(start):
                    item = self._options.tools.item_of(start.name)
                    call = Call(item["name"] if item else start.name, {}, start.id)
                    self._shown[start.index] = self._open_call(call, item)
                case spec.Deliver(found):
                    self.calls.append(found)
                case spec.Lose(fault):
                    self.fault = fault

    def _promote(self, field: Parser) -> None:
        events = [*self._drafts, *field.finish(complete=True)]
        started = {event.index for event in events if type(event) is CallStart}
        self._end_field(
            events, keeps_rest=not any(isinstance(one, CallEnd | Fault) for one in events)
        )
        self._withdraw_shown()
        self.lost_markup += field.result().lost
        self._in_answer(
            event
            for event in events
            if isinstance(event, CallStart | Fault)
            or (type(event) is CallEnd and event.index in started)
        )

    def _show(self, index: int, piece: str) -> None:
        """A last brace waits, since some clients run a call as soon as its JSON parses."""
        end = len(piece.rstrip()) - 1 if piece.rstrip().endswith("}") else len(piece)
        self._out.push(index, self._braces.get(index, "") + piece[:end])
        self._braces[index] = piece[end:]

    def _withdraw_shown(self) -> None:
        for index in self._shown.values():
            self.has_withdrawn = True
            self._out.abandon(index, keep=False)
        self._shown.clear()

    def _open_call(self, call: Call, item: Json | None) -> int:
        self._out.end_run()
        index = self._out.fresh_index()
        self._out.open(index, Block.Call(call.id or self._short_id(), call.name), item)
        return index

    def _short_id(self) -> str:
        return short_id() if self._has_short_ids else ""

    @cached_property
    def _has_short_ids(self) -> bool:
        return self._options.expected.model(self._model()).short_ids


def _merged(events: list[ParseEvent]) -> Iterator[ParseEvent]:
    """A delta that the parser has only cut in two can then pass as it came."""
    for kind, run in groupby(events, type):
        if kind is Text or kind is Thinking:
            yield kind("".join([cast(Text, event).text for event in run]))
        else:
            yield from run
