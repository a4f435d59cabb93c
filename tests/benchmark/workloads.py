"""Model output and provider streams of any size, with the results that they must give."""

import json
import random
import re
from dataclasses import dataclass, field
from typing import NamedTuple

import streamspec
from tests.text.markup import M, block, calls_of, invoke, parameter
from tests.text.writers import WRITERS, schema_of

READ_SIZE = 16 * 1024

# Roughly where a byte-pair tokenizer cuts. The marker and the think tags are single tokens.
TOKEN = re.compile(
    rf"{M}|</?think>|[ _]?[A-Za-z]{{1,9}}|\d{{1,3}}"
    r"| ?(?:(?!</?think>)[!-/:-@\[-`{-~]){1,3}\n*|\n+| +(?= )|.",
    re.DOTALL,
)
VOCABULARY = """the of a to in is it we and for on if so as be by an or that with this then each
when file test line list read call next value check cache error input parser stream result"""


@dataclass(frozen=True)
class Turn:
    text: str = ""
    thinking: str = ""
    calls: list = field(default_factory=list)

    @property
    def source(self):
        """A turn with thinking begins inside it, as it does when the prompt ends in `<think>`."""
        invokes = (invoke(name, *map(_written, given.items())) for name, given in self.calls)
        markup = f"\n\n{block(*invokes)}" if self.calls else ""
        return self.thinking + "</think>" * bool(self.thinking) + self.text + markup

    def checked(self, chunks):
        result = parse(chunks, bool(self.thinking))
        assert Turn(result.text.strip(), result.thinking, calls_of(result)) == self
        return chunks


def _written(item):
    name, value = item
    return parameter(
        name, *((value, "true") if isinstance(value, str) else (json.dumps(value), "false"))
    )


def _words(chance, count):
    return " ".join(chance.choices(VOCABULARY.split(), k=count))


def _paragraphs(sentences):
    """Every eighth sentence holds a `<`."""
    chance, parts = random.Random(7), []
    for number in range(sentences):
        aside = chance.choice([" when n < 10", " in List<int>", " or <b>not</b>"]) * (
            number % 8 == 3
        )
        parts += [_words(chance, chance.randrange(9, 20)).capitalize(), aside, "."]
        parts.append("\n\n" if number % 5 == 4 else " ")
    return "".join(parts[:-1])


def _html_rows(count):
    """About 120 characters each."""
    chance = random.Random(7)
    return [
        f'  <li class="{_words(chance, 1)}"><a href="/item/{number}">{_words(chance, 3)}</a>'
        f"<p>{_words(chance, 12)}</p></li>\n"
        for number in range(count)
    ]


def prose(scale=1):
    return Turn(_paragraphs(255 * scale))


def agent_turn(scale=1):
    calls = [
        ("read_file", {"path": "src/module.py", "offset": 120, "limit": 80}),
        (
            "search",
            {"query": "the next value in a list", "globs": ["*.py", "*.md"], "regex": False},
        ),
        ("run", {"command": "pytest -q tests 2>&1 | tail -n 20", "env": {"CI": "1"}}),
    ]
    return Turn(_paragraphs(6 * scale), _paragraphs(25 * scale), calls * scale)


def big_write(scale=1):
    page = "".join(_html_rows(840 * scale))
    return Turn(calls=[("write_file", {"path": "index.html", "content": page})])


def big_json(scale=1):
    return Turn(calls=[("insert_rows", {"rows": _html_rows(84 * scale)})])


TURNS = [prose, agent_turn, big_write, big_json]


class Reply(NamedTuple):
    source: str
    tools: list


def _value(chance, depth=0):
    match chance.randrange(9 if depth < 2 else 7):
        case 0:
            return chance.randrange(1000)
        case 1:
            return chance.choice([True, False, 2.5])
        case 2:
            return chance.choice(['say "hi"', "C:\\new\\table", "one\ntwo", "<p>Hi</p>", "東京"])
        case 7:
            return [_value(chance, 2) for _ in range(chance.randrange(4))]
        case 8:
            return {_words(chance, 1): _value(chance, depth + 1)}
    return _words(chance, chance.randrange(1, 5))


def replies(format, count=40):
    """Short ones, which are mostly markup: perhaps a sentence, and then one to three calls."""
    chance, writer = random.Random(7), WRITERS[format]
    for _ in range(count):
        names = chance.sample(["search", "read_file", "get_weather", "run"], chance.randrange(1, 4))
        keys = (chance.sample(VOCABULARY.split(), chance.randrange(1, 5)) for _ in names)
        given = ({key: _value(chance) for key in some} for some in keys)
        calls = list(zip(names, given, strict=True))
        words = _words(chance, 8) + "."
        source = writer.text(words) * (chance.random() < 0.5 and writer.is_marked)
        source += writer.calls(calls)
        tools = [
            {"type": "function", "function": {"name": name, "parameters": schema_of(arguments)}}
            for name, arguments in calls
        ]
        assert calls_of(streamspec.parse(source, format, tools=tools)) == calls, source
        yield Reply(source, tools)


def parse(chunks, begin_in_think=False, format="dsml"):
    parser = streamspec.Parser(format, begin_in_think=begin_in_think)
    push = parser.push
    for chunk in chunks:
        push(chunk)
    parser.finish()
    return parser.result()


def pieces(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def _sse(events):
    named = (f"event: {e['type']}\n" if "type" in e else "" for e in events)
    return "".join(
        f"{n}data: {json.dumps(e)}\n\n" for n, e in zip(named, events, strict=True)
    ).encode()


def _chat_body(fragments):
    def chunk(call=None, finish=None, **delta):
        delta |= {"tool_calls": [{"index": 0, **call}]} if call else {}
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        head = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m"}
        return head | {"choices": [choice]}

    call = {"id": "c1", "type": "function", "function": {"name": "save", "arguments": ""}}
    deltas = [chunk({"function": {"arguments": text}}) for text in fragments]
    return _sse([chunk(call, role="assistant"), *deltas, chunk(finish="tool_calls")])


def _anthropic_body(fragments):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": []}
    call = {"type": "tool_use", "id": "t1", "name": "save", "input": {}}
    deltas = [{"type": "input_json_delta", "partial_json": text} for text in fragments]
    return _sse(
        [
            {"type": "message_start", "message": message | {"usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": call},
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage},
            {"type": "message_stop"},
        ]
    )


BODIES = {"openai_chat": _chat_body, "anthropic": _anthropic_body}


def reads(wire, events):
    """One call whose arguments come in this many fragments, as a socket would deliver it."""
    body = pieces(BODIES[wire](['{"text": "', *["word "] * events, '"}']), READ_SIZE)
    assert streamspec.assemble(wire, body).tool_calls()[0].arguments == {"text": "word " * events}
    return body
