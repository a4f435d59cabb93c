"""A ratio is the fastest peer's time over ours. Results are checked before anything is timed."""

from functools import partial

from streamspec import Parser, assemble
from tests.benchmark import format_peers, text_peers, workloads
from tests.benchmark.sdk_peers import Sdk
from tests.benchmark.timing import best_times, compared, once
from tests.providers.bodies import RECORDED, WIRES, load

EVENTS = 2_000
REPLIES = 20


def large():
    """Against deepseek-recipe alone, since the others are quadratic on a large value."""
    turn = workloads.big_write(10)
    whole = turn.checked([turn.source])
    jobs = {
        "recipe": partial(text_peers.recipe, whole, False),
        "ours": partial(workloads.parse, whole),
    }
    yield "1 MB of HTML in one chunk", compared(best_times(jobs), "ms", 1e3)


def formats():
    return (on_markup(format, ours) for format in format_peers.SETUPS)


def on_markup(format, make_ours):
    """Each reply's best of three counts, if every peer finds its first call."""
    setup = format_peers.SETUPS[format]
    makers = {peer: getattr(format_peers, peer) for peer in setup.peers} | {"ours": make_ours}
    spent, sizes = dict.fromkeys(makers, 0), []
    for reply in workloads.replies(format, REPLIES):
        given = format, setup.chunks(setup.lead + reply.source), reply.tools
        first = f"name={reply.tools[0]['function']['name']!r}"
        if all(first in repr(makers[peer](*given)()) for peer in setup.peers):
            sizes.append(len(given[1]))
            for who, make in makers.items():
                spent[who] += min(once(make(*given)) for _ in range(3))
    return f"{format}, {len(sizes)} replies", compared(spent, "ns a chunk", 1e9 / sum(sizes))


def ours(format, chunks, tools):
    parser = Parser(format, tools=tools, begin_in_think=bool(format_peers.SETUPS[format].lead))

    def run():
        for chunk in chunks:
            parser.push(chunk)
        parser.finish()

    return run


def streams():
    for wire in workloads.BODIES:
        reads = workloads.reads(wire, EVENTS)
        jobs = {"sdk": partial(Sdk(wire), reads), "ours": partial(assemble, wire, reads)}
        yield wire, compared(best_times(jobs), "µs an event", 1e6 / EVENTS)


def recorded():
    for wire in WIRES:
        if not (path := RECORDED / f"{wire}.jsonl").exists():
            yield wire, f"skipped: there is no {path}"
            continue
        bodies = [case["sse"].encode() for case in load(path) if case["oracle"] == "sdk"]
        streams = [workloads.pieces(body, workloads.READ_SIZE) for body in bodies]
        readers = {"sdk": Sdk(wire), "ours": partial(assemble, wire)}
        jobs = {who: partial(_each, read, streams) for who, read in readers.items()}
        events = sum(body.count(b"data:") for body in bodies)
        name = f"{wire}, {len(bodies)} streams"
        yield name, compared(best_times(jobs, rounds=2), "µs an event", 1e6 / events)


def _each(read, streams):
    for stream in streams:
        read(stream)
