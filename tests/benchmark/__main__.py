"""Times streamspec beside its peers, in one run. `make bench` installs them and runs this."""

import argparse
import logging
import platform
import re
from pathlib import Path

from streamspec_machines import dsml
from tests.benchmark import breakage, footprint, growth, profiles, proxy, speed, unseen

PAGE = Path(__file__).parents[2] / "docs/performance.md"
# Together they take about five minutes.
TARGETS = {
    "unseen": (unseen.parser, "the fastest peer over ours: at least 8x, or 20x compiled"),
    "formats": (speed.formats, "the fastest peer over ours: at least 8x"),
    "relay": (unseen.relay, "ours over decoding and encoding each event with json: at most 1x"),
    "whole": (unseen.whole_reply, "repair of a reply with a 1 MB call, over json: at most 10x"),
    "proxy": (proxy.proxy, "over a bare pass-through: at most 1.25x"),
    "recorded": (speed.recorded, "the official client over ours: at least 10x"),
    "compiler": (footprint.compiler, "CPU time with an empty cache"),
    "start-up": (footprint.start_up, "over four standard imports: at most 2x"),
    "growth": (growth.growth, "for ten times the input: at most 15x"),
}
FURTHER = {
    "tests": (footprint.tests, "by the clock: at most 3 minutes"),
    "profile": (profiles.profile, "where the parser's time goes"),
    "large": (speed.large, "the fastest peer over ours"),
    "streams": (speed.streams, "the official client over ours"),
    "awkward": (growth.awkward, "for ten times the input, in any format: at most 15x"),
    "memory": (footprint.memory, "as tracemalloc counts it"),
    "proxy-wires": (proxy.wires, "over a bare pass-through"),
    "lost-assignments": (breakage.lost_assignments, "only that row of breakage"),
    "breakage": (breakage.breakage, "faults that the generated tests catch"),
}
PARTS = TARGETS | FURTHER

parser = argparse.ArgumentParser(prog="python -m tests.benchmark", description=__doc__)
choices = f"by default {', '.join(TARGETS)}; also {', '.join(FURTHER)}"
parser.add_argument("parts", nargs="*", metavar="PART", help=choices)
parser.add_argument("--write", action="store_true", help=f"put the figures into {PAGE.name}")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - PARTS.keys():
    parser.error(f"no such part: {', '.join(unknown)}")

logging.disable()
build = "" if dsml.__file__.endswith(".py") else ", compiled"
print(f"Python {platform.python_version()} on {platform.machine()}")
for part in arguments.parts or TARGETS:
    measure, about = PARTS[part]
    lines = [f"{part}{build} ({about})"]
    print(f"\n{lines[0]}")
    for name, figures in measure():
        lines.append(f"  {name:<36}{figures}")
        print(lines[-1], flush=True)
    if arguments.write:
        block = re.search(rf"(?m)^{part}{build} \(.*(?:\n  .*)*", page := PAGE.read_text("utf-8"))
        if block:
            PAGE.write_text(page.replace(block[0], "\n".join(lines)), "utf-8")
