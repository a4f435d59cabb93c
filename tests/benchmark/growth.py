"""How much longer ten times the input takes."""

from functools import partial
from io import StringIO

from rich.console import Console

from streamspec import (
    CollectingSink,
    StreamAccumulator,
    StreamRenderer,
    TerminalSink,
    WireStreamEvent,
    assemble,
)
from tests.benchmark import workloads
from tests.benchmark.timing import best_times
from tests.text.markup import M, block, invoke, parameter

AWKWARD = {
    "all <": lambda scale: "<" * 10_000 * scale,
    "near-markers": lambda scale: "<｜DSML<｜DS</｜" * 1_000 * scale,
    "blanks in a tag": lambda scale: f"<{M}tool_calls><{M}invoke" + " " * 10_000 * scale,
    "10,000 calls": lambda scale: block(*[invoke("f", parameter("a", "x"))] * 1_000 * scale),
    "100 KB of HTML": lambda scale: block(
        invoke("f", parameter("a", "<li>x</li>" * 1_000 * scale))
    ),
}


def render(chunks):
    renderer = StreamRenderer(CollectingSink())
    for chunk in chunks:
        renderer.push(chunk)
    renderer.finish()


def show(chunks):
    console = Console(file=StringIO(), force_terminal=True, color_system="standard", width=80)
    with TerminalSink(console) as sink:
        for chunk in chunks:
            sink.visible_text(chunk)


def accumulate(events):
    accumulator = StreamAccumulator()
    for event in events:
        accumulator.push(event)
    return accumulator.finish()


def wire_events(calls, pieces):
    events = [WireStreamEvent.message_start("m", "p")]
    for number in range(calls):
        events += [
            WireStreamEvent.TextDelta("word "),
            WireStreamEvent.ToolCallStart(str(number), "f"),
        ]
        events += [WireStreamEvent.ToolCallDelta(str(number), "  ")] * pieces
    return [*events, WireStreamEvent.MessageStop()]


def _grown(run, make):
    times = best_times({scale: partial(run, make(scale)) for scale in (1, 10)}, rounds=3)
    return f"{times[10] / times[1]:4.1f}x  {times[10] * 1e3:,.0f} ms for the larger"


def growth():
    for turn in workloads.TURNS:
        run = partial(workloads.parse, begin_in_think=bool(turn().thinking))
        yield (
            f"parser, {turn.__name__}",
            _grown(run, lambda n, turn=turn: workloads.TOKEN.findall(turn(n).source)),
        )
    for who, run in (("parser", workloads.parse), ("renderer", render)):
        for name, text in AWKWARD.items():
            yield f"{who}, {name}", _grown(run, lambda n, text=text: workloads.pieces(text(n), 4))
    markdown = "Some **bold** and `code` in a *line*.  "
    yield "terminal, one line", _grown(show, lambda n: workloads.pieces(markdown * 5 * n, 4))
    for wire in workloads.BODIES:
        yield (
            wire,
            _grown(partial(assemble, wire), lambda n, wire=wire: workloads.reads(wire, 2_000 * n)),
        )
    yield "accumulator, one call", _grown(accumulate, lambda n: wire_events(1, 10_000 * n))
    yield "accumulator, 10,000 calls", _grown(accumulate, lambda n: wire_events(1_000 * n, 2))
