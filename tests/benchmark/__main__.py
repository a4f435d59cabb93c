"""Times streamspec beside its peers, in one run. `make bench` installs them and runs this."""

import argparse
import platform

from streamspec_machines import dsml
from tests.benchmark import breakage, footprint, growth, proxy, speed

PARTS = {
    "text": speed.text,
    "formats": speed.formats,
    "streams": speed.streams,
    "recorded": speed.recorded,
    "growth": growth.growth,
    "awkward": growth.awkward,
    "memory": footprint.memory,
    "proxy": proxy.proxy,
    "start-up": footprint.start_up,
    "compiler": footprint.compiler,
    "breakage": breakage.breakage,
}

parser = argparse.ArgumentParser(prog="python -m tests.benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default all")
parts = parser.parse_args().parts or list(PARTS)
if unknown := set(parts) - PARTS.keys():
    parser.error(f"no such part: {', '.join(unknown)}")

build = "pure Python" if dsml.__file__.endswith(".py") else "compiled by mypyc"
print(f"Python {platform.python_version()} on {platform.machine()}, {build}")
for part in parts:
    print(f"\n{part}")
    for name, figures in PARTS[part]():
        print(f"  {name:<34}{figures}", flush=True)
