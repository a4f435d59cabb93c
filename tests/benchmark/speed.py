"""A ratio is the fastest peer's time over ours. Results are checked before anything is timed."""

from functools import partial

from streamspec import assemble
from tests.benchmark import sdk_peers, text_peers, workloads
from tests.benchmark.timing import best_times

PEERS = [text_peers.recipe, text_peers.vllm, text_peers.sglang]
# Quadratic on these, so never the fastest, and too slow to wait for.
LEFT_OUT = {"big_write": ["sglang"], "big_json": ["sglang", "vllm"]}
EVENTS = 2_000


def _compared(jobs, unit, per_second):
    times = best_times(jobs)
    ratio = min(time for who, time in times.items() if who != "ours") / times["ours"]
    figures = ", ".join(f"{who} {time * per_second:,.1f}" for who, time in times.items())
    return f"{ratio:4.1f}x  {unit}: {figures}"


def text():
    for make in workloads.TURNS:
        turn, name = make(), make.__name__
        chunks = turn.checked(workloads.TOKEN.findall(turn.source))
        runs = {
            peer.__name__: peer for peer in PEERS if peer.__name__ not in LEFT_OUT.get(name, ())
        }
        runs["ours"] = workloads.parse
        jobs = {who: partial(run, chunks, bool(turn.thinking)) for who, run in runs.items()}
        yield name, _compared(jobs, "ns a token", 1e9 / len(chunks))
    turn = workloads.big_write(10)
    whole = turn.checked([turn.source])
    jobs = {
        "recipe": partial(text_peers.recipe, whole, False),
        "ours": partial(workloads.parse, whole),
    }
    yield "1 MB in one chunk", _compared(jobs, "ms", 1e3)


def streams():
    for wire in workloads.BODIES:
        reads = workloads.reads(wire, EVENTS)
        jobs = {"sdk": getattr(sdk_peers, wire)(reads), "ours": partial(assemble, wire, reads)}
        yield wire, _compared(jobs, "µs an event", 1e6 / EVENTS)
