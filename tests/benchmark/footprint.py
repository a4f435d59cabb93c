"""Memory, as `tracemalloc` counts it, and the CPU time of whole processes."""

import os
import resource
import shutil
import subprocess
import sys
import time
import tracemalloc
from functools import partial
from itertools import product
from tempfile import TemporaryDirectory

from streamspec import Parser
from tests.benchmark import workloads
from tests.providers.bodies import ROOT
from tests.text.writers import WRITERS

FIRST_REPLY = workloads.Turn("Looking.", calls=[("f", {"a": "b", "n": 1})]).source
STARTS = {
    "four standard imports": "import dataclasses, json, re, typing",
    "from streamspec import Parser": "from streamspec import Parser",
    "and a first reply": (
        "from streamspec import Parser\n"
        "parser = Parser()\n"
        f"for chunk in {workloads.TOKEN.findall(FIRST_REPLY)}: parser.push(chunk)\n"
        "parser.finish()\n"
        "assert parser.result().calls"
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


def _rehearse(format, megabytes):
    """One call in thinking, whose string never ends."""
    parser = Parser(format, begin_in_think=True, keep_text=False)
    parser.push(WRITERS[format].calls([("f", {"a": "VALUE"})]).partition("VALUE")[0])
    for number in range(100 * megabytes):
        parser.push(f"{number:<10}" * 1_000)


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
    for megabytes in (1, 100):
        peak = _traced(lambda megabytes=megabytes: _stream(chunks, megabytes))[1]
        yield f"{megabytes:,} MB of prose, not kept", f"{peak:,} bytes at the peak"
    for format, megabytes in product(["dsml", "hermes", "qwen-xml"], [20, 200]):
        peak = _traced(partial(_rehearse, format, megabytes))[1]
        yield f"{megabytes} MB rehearsed in {format}", f"{peak / 1e6:.1f} MB at the peak"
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


def _process_seconds(*arguments, folder=None, **variables):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command, environment = [sys.executable, *arguments], os.environ | variables
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def start_up():
    with TemporaryDirectory() as cache:
        # As after an installation, bytecode has been written.
        run = partial(_process_seconds, "-c", PYTHONPYCACHEPREFIX=cache, PYTHONDONTWRITEBYTECODE="")
        rounds = [[run(program) for program in STARTS.values()] for _ in range(10)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip(STARTS, best, strict=True):
        yield name, f"{seconds / best[0]:4.1f}x  {seconds * 1e3:.1f} ms a process"


def tests():
    # With the peers on its path, mypy would check them too.
    command, start = ["env", "-u", "PYTHONPATH", "make", "test"], time.monotonic()
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    yield "make test", f"{time.monotonic() - start:.0f} s"


def compiler():
    """In place, since a copy of a family is proved again for each of its formats."""
    with TemporaryDirectory() as folder:
        caches = {name: f"{folder}/{name}" for name in ("STREAMSPEC_CACHE", "PYTHONPYCACHEPREFIX")}
        command = "-m", "streamspec"
        run = partial(_process_seconds, *command, folder=ROOT, PYTHONDONTWRITEBYTECODE="", **caches)
        # As after an installation, bytecode has been written.
        run("check", "spec/render/loose_marker.yaml")
        yield "generate --check", f"{run('generate', '--check'):.1f} s"
        yield "the same again", f"{run('generate', '--check'):.1f} s"
        shutil.rmtree(caches["STREAMSPEC_CACHE"])
        yield "audit", f"{run('audit', '--out', f'{folder}/audit.html'):.1f} s"
