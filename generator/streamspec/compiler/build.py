"""Checks several specs, and renders their files. Specs share nothing, so each gets a process."""

import os
import signal
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from streamspec.compiler.check import Checked, check
from streamspec.compiler.emit.files import Files, Layout
from streamspec.compiler.faults import Fault, Faults, Position, SpecError
from streamspec.compiler.load import load

_Result = TypeVar("_Result")
_Attempt = tuple[str, _Result] | list[Fault]

_MOST_PROCESSES = 8


@dataclass(frozen=True)
class Built:
    summary: str
    """What was proved and assumed."""
    files: Files


def check_all(files: Sequence[Path]) -> list[Checked]:
    """Raises `SpecError` with the faults of them all."""
    return _gathered(files, (_attempt(lambda checked: checked, file) for file in files))


def build_all(files: Sequence[Path], layout: Layout | None) -> list[Built]:
    """Like `check_all`. Without a layout, no files are rendered."""
    job: Callable[[Path], _Attempt[Built]] = partial(_attempt, partial(_built, layout))
    processes = min(len(files), os.cpu_count() or 1, _MOST_PROCESSES)
    if processes == 1:
        return _gathered(files, map(job, files))
    # Ctrl-C ends a worker at once, and without a traceback.
    quiet = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with ProcessPoolExecutor(processes, initializer=quiet) as pool:
        return _gathered(files, pool.map(job, files))


def _attempt(use: Callable[[Checked], _Result], file: Path) -> _Attempt[_Result]:
    try:
        checked = check(load(file))
    except SpecError as error:
        return error.faults
    return checked.spec.name, use(checked)


def _gathered(files: Sequence[Path], attempts: Iterable[_Attempt[_Result]]) -> list[_Result]:
    faults, results, named = Faults(), [], dict[str, Path]()
    for file, attempt in zip(files, attempts, strict=True):
        if isinstance(attempt, list):
            faults += attempt
            continue
        name, result = attempt
        if named.setdefault(name, file) != file:
            faults.add(Position(file), f"{named[name]} is named '{name}' too")
        results.append(result)
    faults.raise_any()
    return results


def _built(layout: Layout | None, checked: Checked) -> Built:
    return Built(_summary(checked), layout.files(checked) if layout else {})


def _summary(checked: Checked) -> str:
    spec = checked.spec
    figures = [
        _counted(len(spec.states), "state"),
        _counted(len({row.at for row in spec.rows()}), "row"),
        _counted(len(checked.graph.runs), "configuration"),
        _counted(len(spec.examples), "example"),
        *[f"holds back at most {checked.hold_back} characters"] * spec.is_scanner,
    ]
    claims = ["each input handled once", "nothing dead", *(one.name for one in spec.properties)]
    lines = [f"{spec.name}: {', '.join(figures)}", f"  {checked.standing}: {', '.join(claims)}"]
    if facts := [name for member in spec.machines for name in member.facts]:
        lines.append(f"  assumed of the host: {', '.join(dict.fromkeys(facts))}")
    return "\n".join(lines)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
