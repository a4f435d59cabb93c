"""Memory, as `tracemalloc` counts it, and the time to start."""

import os
import subprocess
import sys
import time
import tracemalloc
from tempfile import TemporaryDirectory

from streamspec import Parser
from tests.benchmark import workloads

TIMED = "from time import perf_counter as now; start = now(); {}; print(now() - start)"
STARTS = {
    "from streamspec import Parser": "from streamspec import Parser",
    "and parse a first reply": (
        "from streamspec import parse; parse(open('docs/samples/reply.txt').read())"
    ),
}


def _traced(job):
    """Bytes that the result holds, and the most that were in use."""
    tracemalloc.start()
    result = job()
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return held, peak


def _stream(chunks, times):
    parser = Parser(keep_text=False)
    for _ in range(times):
        for chunk in chunks:
            parser.push(chunk)


def memory():
    yield (
        "an idle parser",
        f"{_traced(lambda: [Parser() for _ in range(1000)])[0] / 1000:,.0f} bytes",
    )
    chunks = workloads.pieces((workloads.prose(60).text * 2)[:1_000_000], 1_000)
    _stream(chunks, 1)
    for megabytes in (1, 1_000):
        peak = _traced(lambda megabytes=megabytes: _stream(chunks, megabytes))[1]
        yield f"{megabytes:,} MB of prose, not kept", f"{peak:,} bytes at the peak"
    for make, scale in (
        (workloads.big_write, 1),
        (workloads.big_write, 100),
        (workloads.prose, 600),
    ):
        source = make(scale).source
        workloads.parse([source])
        held, peak = _traced(
            lambda source=source: workloads.parse(m[0] for m in workloads.TOKEN.finditer(source))
        )
        yield (
            f"{make.__name__}, {len(source) / 1e6:.1f} MB",
            f"{peak / held:.1f}x the result at the peak",
        )


def start_up():
    with TemporaryDirectory() as cache:
        # As after an installation, bytecode has been written.
        environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        for name, statement in STARTS.items():
            command = [sys.executable, "-c", TIMED.format(statement)]
            best = min(float(subprocess.check_output(command, env=environment)) for _ in range(6))
            yield name, f"{best * 1e3:.0f} ms"
        times = []
        for _ in range(3):
            start = time.perf_counter()
            command = [sys.executable, "-m", "streamspec", "generate", "--check"]
            subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
        yield "check and generate all specs", f"{min(times):.1f} s on {os.cpu_count()} cores"
