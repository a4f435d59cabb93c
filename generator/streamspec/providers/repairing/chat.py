"""Repairs chat completions. Each chunk gives one chunk, and each choice is a reply of its own."""

import operator
from dataclasses import dataclass, field

from streamspec import strict_json
from streamspec.providers.fields import Json, index_at, object_at, objects_at, text_at
from streamspec.providers.openai_chat.deltas import REASONING_FIELDS, fragment_in, reasoning_in
from streamspec.providers.recovery import Finding
from streamspec.providers.repairing.reader import Options, ReplyReader
from streamspec.providers.repairing.repairer import Repairer
from streamspec.reply.blocks import CallFragment
from streamspec.text.events import Call, Text, Thinking
from streamspec.wire import encoding
from streamspec_machines._relayed_block import Admit, Forward, RelayedBlock


class ChatRepairer(Repairer):
    WIRE = "openai_chat"
    ENDS_AT_DONE = True

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._choices: dict[int, _Choice] = {}
        self._latest: Json = {}

    def _repair(self, frame: Json) -> list[Json]:
        self._latest = frame
        choices = objects_at(frame, "choices")
        repaired = [self._choice(index_at(choice) or 0).repair(choice) for choice in choices]
        if all(map(operator.is_, repaired, choices)):
            return [frame]
        return [frame | {"choices": repaired}]

    def _close(self, announced: bool) -> list[Json]:
        choices = self._choices or {0: self._choice(0)}
        return self._last_chunk({index: each.close(announced) for index, each in choices.items()})

    def _give_up(self) -> list[Json]:
        choices = self._choices or {0: self._choice(0)}
        return self._last_chunk({index: each.abort() for index, each in choices.items()})

    def _whole(self, document: Json) -> Json:
        choices = objects_at(document, "choices")
        repaired = [self._choice(index).whole(choice) for index, choice in enumerate(choices)]
        return document | {"choices": repaired}

    def _choice(self, index: int) -> "_Choice":
        if index not in self._choices:
            self._choices[index] = _Choice(self._new_reader())
        return self._choices[index]

    def _last_chunk(self, rests: dict[int, Json]) -> list[Json]:
        choices = [{"index": index} | rest for index, rest in rests.items() if any(rest.values())]
        return [self._latest | {"choices": choices, "usage": None}] if choices else []


@dataclass(slots=True, eq=False)
class _NativeCall:
    first_entry: Json
    id: str
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    gate: RelayedBlock = field(default_factory=RelayedBlock)
    index: int | None = None
    """The client's index for it, if that is not the provider's."""

    def is_whole(self) -> bool:
        if not (self.arguments and self.arguments[-1].rstrip().endswith("}")):
            return False
        try:
            strict_json.loads("".join(self.arguments))
        except ValueError:
            return False
        return True

    def is_followed_by(self, fragment: CallFragment) -> bool:
        """Some servers send every call at one index, and some send the name with every piece."""
        renamed = fragment.name != self.name or not fragment.id or fragment.id != self.id
        return bool(self.name and fragment.name) and renamed and self.is_whole()

    def as_one_entry(self) -> Json:
        entry = self.first_entry | {"index": self.index}
        if "custom" in entry:
            return entry | {"custom": {"name": self.name, "input": "".join(self.arguments)}}
        return entry | {"function": {"name": self.name, "arguments": "".join(self.arguments)}}


class _Choice:
    """Rewrites the deltas of one choice. Native and recovered calls share one numbering."""

    def __init__(self, reader: ReplyReader) -> None:
        self._reader = reader
        self._reasoning_fields = list(REASONING_FIELDS[:1])
        self._by_index: dict[int | None, _NativeCall] = {}
        self._unfinished: list[_NativeCall] = []
        self._next_index = 0

    def repair(self, choice: Json) -> Json:
        """The choice itself if it needs no change."""
        sent = object_at(choice, "delta")
        delta = sent.copy()
        entries = objects_at(sent, "tool_calls")
        if entries:
            delta["tool_calls"] = []
        self._read_prose(sent, delta)
        for entry in entries:
            self._read_native(entry, delta)
        if reason := text_at(choice, "finish_reason").strip():
            self._finish_natives(self._unfinished, delta)
            findings, form = self._reader.finish(reason)
            self._write(findings, delta)
            if form != "as_sent":
                choice = choice | {"finish_reason": None if form == "withheld" else form}
        if entries and not delta["tool_calls"]:
            del delta["tool_calls"]
        return choice if delta == sent else choice | {"delta": delta}

    def close(self, announced: bool) -> Json:
        delta: Json = {}
        self._finish_natives(self._unfinished, delta)
        findings, form = self._reader.close(announced=announced)
        self._write(findings, delta)
        return {"delta": delta, "finish_reason": form if form == "tool_calls" else None}

    def abort(self) -> Json:
        delta: Json = {}
        self._write(self._reader.abort(), delta)
        return {"delta": delta, "finish_reason": None}

    def whole(self, choice: Json) -> Json:
        """A message is read as the one delta of its stream."""
        message = object_at(choice, "message")
        delta = message.copy()
        if entries := objects_at(message, "tool_calls"):
            delta["tool_calls"] = [entry | {"index": n} for n, entry in enumerate(entries)]
        sent = {"delta": delta, "finish_reason": choice.get("finish_reason") or "stop"}
        repaired = self.repair(sent)
        if repaired["delta"] is delta:
            return choice
        message = repaired["delta"]
        if entries := objects_at(message, "tool_calls"):
            message["tool_calls"] = [_without_index(entry) for entry in entries]
            if isinstance(message.get("content"), str) and not message["content"].strip():
                message["content"] = None
        return choice | {"message": message, "finish_reason": repaired["finish_reason"]}

    def _read_prose(self, sent: Json, delta: Json) -> None:
        if thought := reasoning_in(sent):
            self._reasoning_fields = [field for field in REASONING_FIELDS if sent.get(field)]
            delta |= dict.fromkeys(self._reasoning_fields, "")
            self._write(self._reader.reasoning(thought), delta)
        content = sent.get("content")
        if content and self._unfinished:
            # Markup in this text may repeat them.
            self._finish_natives([call for call in self._unfinished if call.is_whole()], delta)
        if content and isinstance(content, str):
            delta["content"] = ""
            self._write(self._reader.text(content), delta)
        elif isinstance(content, list):
            delta["content"] = []
            for part in objects_at(sent, "content"):
                self._read_part(part, delta)

    def _read_part(self, part: Json, delta: Json) -> None:
        words = text_at(part, "text") if part.get("type") == "text" else ""
        if words and (findings := self._reader.text(words)) != [Text(words)]:
            self._write(findings, delta)
        else:
            delta["content"].append(part)

    def _read_native(self, entry: Json, delta: Json) -> None:
        fragment = fragment_in(entry)
        call = self._by_index.get(index_at(entry))
        if call is None and self._unfinished and not (fragment.id or fragment.name):
            call = self._unfinished[-1]
        if call is None or call.is_followed_by(fragment):
            call = self._begin_native(entry, fragment)
        if fragment.name and not call.name:
            call.name = fragment.name
            self._reader.native_call(call.name)
        if fragment.arguments:
            call.arguments.append(fragment.arguments)
        if isinstance(next(iter(call.gate.event(entry)), None), Forward):
            _add_call(delta, entry if call.index is None else entry | {"index": call.index})

    def _begin_native(self, entry: Json, fragment: CallFragment) -> _NativeCall:
        call = self._by_index[index_at(entry)] = _NativeCall(
            entry, fragment.id or "", fragment.name or ""
        )
        self._unfinished.append(call)
        if call.gate.begin("call", self._reader.native_call(call.name)) == [Admit()]:
            if self._reader.calls:
                call.index = self._take_index()
            else:
                self._next_index = max(self._next_index, entry.get("index") or 0) + 1
        return call

    def _finish_natives(self, calls: list[_NativeCall], delta: Json) -> None:
        for call in calls.copy():
            self._unfinished.remove(call)
            if call.gate.finish(self._reader.is_repeat(call.name, "".join(call.arguments))):
                call.index = self._take_index()
                _add_call(delta, call.as_one_entry())

    def _write(self, findings: list[Finding], delta: Json) -> None:
        for found in findings:
            if type(found) is Text:
                _extend(delta, "content", found.text)
            elif type(found) is Thinking:
                for name in self._reasoning_fields:
                    _extend(delta, name, found.text)
            elif type(found) is Call:
                function = {"name": found.name, "arguments": encoding.dumps(found.arguments)}
                head = {"index": self._take_index(), "id": self._reader.ids.of(found)}
                _add_call(delta, head | {"type": "function", "function": function})

    def _take_index(self) -> int:
        self._next_index += 1
        return self._next_index - 1


def _extend(delta: Json, field: str, words: str) -> None:
    held = delta.get(field)
    if isinstance(held, list):
        held.append({"type": "text", "text": words})
    else:
        delta[field] = (held or "") + words


def _add_call(delta: Json, entry: Json) -> None:
    delta["tool_calls"] = [*objects_at(delta, "tool_calls"), entry]


def _without_index(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if key != "index"}
