"""Reads an output in the model's own format, and starts a trial at each opener of another."""

import json
from dataclasses import replace
from string import ascii_letters

from streamspec.text.auto.tags import Tag, tags_for
from streamspec.text.auto.trial import Trial
from streamspec.text.events import Arguments, CallEnd, CallStart, ParseEvent
from streamspec.text.formats import Auto, Format, own_name
from streamspec.text.host.results import Ending
from streamspec.text.reading import Options, Reading
from streamspec.text.result import ParseResult
from streamspec.text.schemas import Schemas
from streamspec_machines._formats import FORMATS

_PLAIN = "hermes"
"""With its calls off, it reads thinking and code while the model's format is not known."""
_LETTERS = frozenset(ascii_letters)
_BATCH = 1024


class AutoReading:
    def __init__(self, auto: Auto, schemas: Schemas, options: Options) -> None:
        self._auto, self._schemas, self._options = auto, schemas, options
        self._tail = ""
        """It is not read yet, mostly since it may be the start of a tag."""
        self._last = ""
        """The text before it, or the end of that."""
        self._only_blanks, self._is_calm = True, False
        self._ends: frozenset[str] | None = None
        self._adopt(auto.own)

    def _adopt(self, format: Format | None) -> None:
        auto, schemas, options = self._auto, self._schemas, self._options
        name = (own_name(format) if isinstance(format, str) else None) or ""
        is_unmarked = name in FORMATS and not {"{", "["}.isdisjoint(FORMATS[name].leads)
        calls = options.calls and format is not None and not (auto.wants_json and is_unmarked)
        self._is_known = format is not None
        self._own = Reading(format or _PLAIN, schemas, options._replace(calls=calls))
        self._scanner = self._own.scanner
        self._trial = Trial(self._own, (name or format) if calls else None, schemas)
        self._tags = tags_for(
            auto._replace(own=name if format else None),
            has_tools=schemas.are_known,
            calls=bool(options.calls and (schemas.by_tool or not schemas.are_known)),
        )
        self._find = self._tags.sought.search

    def push(self, chunk: str) -> list[ParseEvent]:
        if self._is_calm and not self._find(chunk):
            self._last = chunk or self._last
            return self._scanner.push(chunk)
        self._tail += chunk
        # Nothing goes out of a call on trial, so its arguments are read in batches.
        if self._ends and self._ends.isdisjoint(chunk) and len(self._tail) < _BATCH:
            return []
        waited = len(self._tail) - len(chunk) if self._ends else 0
        out = self._scan(self._tail, is_last=False, at=self._tags.skip_unmarked(self._tail, waited))
        self._ends = None if self._tail else self._trial.ends_of_arguments()
        return out

    def finish(self, ending: Ending) -> list[ParseEvent]:
        out = self._scan(self._tail, is_last=True) + self._trial.end(ending)
        out += self._own.finish(ending)
        calls = [call for found in self._trial.delivered for call in found.calls]
        for index, call in enumerate(calls, self._scanner.started if calls else 0):
            arguments = json.dumps(call.arguments, ensure_ascii=False)
            out += CallStart(index, call.name, call.id), Arguments(index, arguments)
            out.append(CallEnd(index, call))
        return out

    def result(self) -> ParseResult:
        own, others = self._own.result(), self._trial.delivered
        if not others:
            return own if self._is_known else replace(own, format=None)
        repairs = [repair for one in (own, *others) for repair in one.repairs]
        if own.ended_in_think:
            repairs.append("missing_think_closer")
        calls = [call for one in (own, *others) for call in one.calls]
        return replace(own, calls=calls, repairs=[*dict.fromkeys(repairs)], format=others[0].format)

    def _scan(self, text: str, is_last: bool, at: int = 0) -> list[ParseEvent]:
        out, self._tail, read = list[ParseEvent](), "", 0
        while at < len(text):
            if self._last or at:
                if not (found := self._find(text, at)):
                    break
                at = found.start()
            if (tags := self._tags.at(text, at, is_last, self._schemas.by_tool)) is None:
                text, self._tail = text[:at], text[at:]
                break
            if tags:
                out += self._read(text[read:at]) + self._meet(tags)
                read = at
            at += max((len(tag.text) for tag in tags), default=1)
        out += self._read(text[read:])
        is_busy = self._tail or self._only_blanks or not self._trial.is_idle
        self._is_calm = not (is_busy or (self._auto.stripped and self._last.endswith("\n")))
        return out

    def _read(self, text: str) -> list[ParseEvent]:
        if not text:
            return []
        self._last, self._only_blanks = text[-1], self._only_blanks and text.isspace()
        return self._trial.read(text)

    def _meet(self, tags: list[Tag]) -> list[ParseEvent]:
        out = []
        for tag in tags:
            if tag.kind == "think_closer":
                out += self._trial.meet_think_closer()
            if self._shows_the_model(tag):
                # What was read has gone out, and is read again only for the result.
                out += self._own.finish("cut")
                so_far = self._own.result()
                self._adopt(tag.format)
                self._scanner.push(so_far.thinking + so_far.text)
                return out
        if openers := [tag for tag in tags if self._opens_here(tag)]:
            out += self._trial.meet_opener(openers)
        return out

    def _shows_the_model(self, tag: Tag) -> bool:
        """A format's own think tag does, at the start or where the prompt's thinking could end."""
        if self._is_known or not (tag.format and self._options.thinking) or self._trial.is_running:
            return False
        if tag.kind != "think_closer":
            return tag.kind == "sign" and self._only_blanks
        begins, scanner = self._options.begin_in_think, self._scanner
        is_open = scanner.thinking if begins else begins is None and not scanner.thoughts
        return (is_open or (self._only_blanks and bool(begins))) and scanner.takes_calls

    def _opens_here(self, tag: Tag) -> bool:
        if tag.text[0].isalpha() and self._last[-1:] in _LETTERS:
            return False
        if tag.kind == "opener" or self._trial.is_running:
            return tag.kind == "opener"
        if tag.kind in ("at_line", "at_answer"):
            return self._scanner.awaits_answer or (
                tag.kind == "at_line" and self._last[-1:] == "\n"
            )
        return tag.kind == "frame"
