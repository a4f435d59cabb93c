"""Replies of real text, none of which is used twice, so a process is only as warm as a server."""

import json
import sysconfig
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path
from pydoc_data.topics import topics

import streamspec
from tests.benchmark import format_peers, text_peers, workloads
from tests.benchmark.timing import best_times, compared, once
from tests.integrations import replies
from tests.providers.bodies import chunk, sse
from tests.text.markup import calls_of
from tests.text.writers import WRITERS, schema_of

FORMATS = ["dsml", "hermes", "qwen-xml", "glm"]
REPLIES = 16
SCHEMA = schema_of({"path": "", "content": ""})
TOOLS = [{"type": "function", "function": {"name": "write", "parameters": SCHEMA}}]
OPTIONS = {"tools": TOOLS, "begin_in_think": True}


def _replies(format):
    """Thinking, an answer and a file that is written, from Python's own manual and library."""
    prose = " ".join(" ".join(topics.values()).replace("`", "'").split())
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    sources = (path.read_text("utf-8", "replace") for path in paths)
    for number, source in enumerate(source for source in sources if len(source) > 4_000):
        words = prose[number * 3_000 :][:3_000]
        calls = [("write", {"path": f"module_{number}.py", "content": source[1_000:4_000]})]
        text = f"{words[:2_000]}</think>{words[2_000:]}\n{WRITERS[format].calls(calls)}"
        setup = format_peers.SETUPS.get(format)
        yield (
            setup.chunks(text, workloads.TOKEN.findall) if setup else workloads.TOKEN.findall(text),
            calls,
        )


def _totals(format, jobs):
    """Seconds a token for each job. The first reply pays for imports, and is left out."""
    spent, tokens = Counter(), 0
    for number, (chunks, calls) in enumerate(islice(_replies(format), REPLIES + 1)):
        times = {who: once(job) for who, job in jobs(format, chunks, calls).items()}
        if number:
            spent.update(times)
            tokens += len(chunks)
    return {who: seconds / tokens for who, seconds in spent.items()}


def _parse(format, chunks, calls):
    parser = streamspec.Parser(format, **OPTIONS)
    for piece in chunks:
        parser.push(piece)
    parser.finish()
    assert calls_of(parser.result()) == calls


def _parsers(format, chunks, calls):
    if format == "dsml":
        peers = {peer.__name__: partial(peer, chunks, True) for peer in text_peers.PEERS}
    else:
        makers = (getattr(format_peers, peer) for peer in format_peers.SETUPS[format].peers)
        peers = {make.__name__: make(format, chunks, TOOLS, thinks=True) for make in makers}
    ours = {"ours": format, "auto": "auto"}
    return peers | {who: partial(_parse, name, chunks, calls) for who, name in ours.items()}


def parser():
    for format in FORMATS:
        times = _totals(format, _parsers)
        auto = times.pop("auto")
        yield format, compared(times, "ns a token", 1e9)
        yield f"{format}, as auto", compared(times | {"ours": auto}, "ns a token", 1e9)


def _repair(format, events):
    assert b'"name":"write"' in b"".join(streamspec.repair(iter(events), format, **OPTIONS))


def _relays(wire, format, chunks, calls):
    if wire == "openai_chat":
        head = {"id": "chatcmpl-0123456789", "object": "chat.completion.chunk", "model": "m"}
        frames = [head | one for one in (*(chunk(content=one) for one in chunks), chunk("stop"))]
    else:
        frames = replies.frames(wire, "".join(chunks), lambda _: chunks)
    events, texts = [*map(sse, frames)], [json.dumps(frame).encode() for frame in frames]

    def recover():
        reply = streamspec.assemble(wire, events, recover=format, **OPTIONS)
        assert [(call.name, call.arguments) for call in reply.tool_calls()] == calls

    return {
        "json": lambda: [json.dumps(json.loads(text)).encode() for text in texts],
        "repair": partial(_repair, format, [*events, *[sse("[DONE]")] * (wire == "openai_chat")]),
        "recovery": recover,
    }


def _over_json(times, who, unit, per_second):
    figures = f"json {times['json'] * per_second:,.0f}, ours {times[who] * per_second:,.0f}"
    return f"{times[who] / times['json']:4.1f}x  {unit}: {figures}"


def relay():
    on_chat = (("openai_chat", format, format) for format in FORMATS)
    on_others = ((wire, "dsml", f"dsml, {wire}") for wire in ("anthropic", "openai_responses"))
    for wire, format, name in (*on_chat, *on_others):
        times = _totals(format, partial(_relays, wire))
        for who in "repair", "recovery":
            yield f"{who}, {name}", _over_json(times, who, "ns a token", 1e9)


def whole_reply():
    calls = [("write", workloads.big_write(10).calls[0][1])]
    for format in FORMATS:
        message = {"role": "assistant", "content": f"</think>{WRITERS[format].calls(calls)}"}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        body = json.dumps({"object": "chat.completion", "choices": [choice]}).encode()
        jobs = {
            "json": lambda body=body: json.dumps(json.loads(body)).encode(),
            "repair": partial(_repair, format, [body]),
        }
        yield format, _over_json(best_times(jobs, rounds=2), "repair", "ms", 1e3)
