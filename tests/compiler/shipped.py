import re
from pathlib import Path

SPECS = Path(__file__).parents[2] / "spec"


def declaring(start):
    """The shipped specs that have a line with this start."""
    files = sorted(SPECS.rglob("*.yaml"))
    return [file for file in files if re.search(f"(?m)^(?:{start})", file.read_text("utf-8"))]


# A respelling has its family's rows and properties.
OWN_ROWS = declaring("machine:|scanner:")
