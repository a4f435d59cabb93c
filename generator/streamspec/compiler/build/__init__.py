"""Checks several specs and renders their files: each in a process, unless it is in the cache."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from streamspec.compiler.build.cache import Cached, trim_cache
from streamspec.compiler.build.workers import in_parallel
from streamspec.compiler.check import Checked, check
from streamspec.compiler.emit.catalog import Listing, claim_faults
from streamspec.compiler.emit.files import Files, Layout
from streamspec.compiler.faults import Fault, Faults, Position, SpecError
from streamspec.compiler.load import load

Progress = Callable[[Iterable[Any], int], Iterable[Any]]
"""Passes on the results of that many steps, and may show how many have come."""


@dataclass(frozen=True)
class Built:
    listing: Listing
    summary: str
    """What was proved and assumed."""
    files: Files
    imported: list[Path]
    """The specs whose modules its module imports."""
    standings: dict[str, str]


_Result = TypeVar("_Result")


def unseen(results: Iterable[Any], _: int) -> Iterable[Any]:
    return results


def build_all(
    files: Sequence[Path],
    layout: Layout | None,
    progress: Progress = unseen,
    done: Mapping[Path, Built] | None = None,
) -> list[Built]:
    """Raises `SpecError` with the faults of them all. Without a layout, no files are rendered."""
    attempts: dict[Path, Built | list[Fault]] = dict(done or {})
    for file in files:
        if file not in attempts and (built := _cache(file, layout).get(Built)):
            attempts[file] = built
    if missing := [file for file in files if file not in attempts]:
        attempts.update(progress(in_parallel(partial(_built, layout), missing), len(missing)))
        trim_cache()
    all_built = gathered({file: attempts[file] for file in files}, lambda one: one.listing.name)
    Faults(claim_faults(one.listing for one in all_built)).raise_any()
    return all_built


def built_class(file: Path) -> object:
    """Proves a spec and gives its generated class, without writing a module."""
    layout = replace(Layout.flat(file.parent), for_library=True)
    [built] = build_all([file], layout)
    module = ModuleType(f"<{built.listing.module}>")
    sys.modules[module.__name__] = module  # `dataclass` looks its module up.
    exec(built.files[layout.module(built.listing.module)], vars(module))
    return getattr(module, built.listing.class_name)


def proof_of(file: Path) -> Built | None:
    """If the spec has been checked as it now stands."""
    return _cache(file, None).get(Built)


def _cache(file: Path, layout: Layout | None) -> Cached:
    """The listing and the generated tests name the spec by relative paths."""
    starts = [Path(), layout.tests] if layout else [Path()]
    return Cached(file, repr((layout, [os.path.relpath(file, start) for start in starts])))


def _built(layout: Layout | None, file: Path) -> Built | list[Fault]:
    read_at = time.time()
    # A `SpecError` cannot be sent from a worker, but its faults can.
    try:
        checked = check(load(file))
        files = layout.files(checked := layout.fitted(checked)) if layout else {}
    except SpecError as error:
        return error.faults
    imported, sources = layout.imported(checked.spec) if layout else [], checked.spec.sources
    built = Built(Listing.of(checked), _summary(checked), files, imported, checked.standings)
    _cache(file, None).put(replace(built, files={}), sources, read_at)
    if layout:
        doubts = () if layout.for_library else checked.cases.doubts
        built = replace(built, summary="\n".join([built.summary, *_told(doubts)]))
        _cache(file, layout).put(built, sources, read_at)
    return built


def gathered(
    attempts: Mapping[Path, _Result | list[Fault]], name_of: Callable[[_Result], str]
) -> list[_Result]:
    """The results, unless one is a list of faults or two have the same name."""
    faults, results, named = Faults(), [], dict[str, Path]()
    for file, attempt in attempts.items():
        if isinstance(attempt, list):
            faults += attempt
            continue
        if named.setdefault(name := name_of(attempt), file) != file:
            faults.add(Position(file), f"{named[name]} is named '{name}' too")
        results.append(attempt)
    faults.raise_any()
    return results


def _summary(checked: Checked) -> str:
    spec = checked.spec
    figures = [
        _counted(len(spec.states), "state"),
        _counted(len({row.at for row in spec.rows()}), "row"),
        _counted(len(checked.graph.packed), "configuration")
        if checked.explored
        else "covered by its family's proof",
        _counted(len(spec.examples), "example"),
        *[f"holds back at most {checked.hold_back} characters"] * spec.is_scanner,
    ]
    is_respelling = bool(spec.format and spec.format.family)
    claims = {
        checked.standing: ["each input handled once", *["nothing dead"] * (not is_respelling)]
    }
    for claim in spec.properties:
        claims.setdefault(checked.standing_of(claim), []).append(claim.name)
    lines = [f"{spec.name}: {', '.join(figures)}"]
    lines += (f"  {standing}: {', '.join(names)}" for standing, names in claims.items())
    if facts := [name for member in spec.machines for name in member.facts]:
        lines.append(f"  assumed of the host: {', '.join(dict.fromkeys(facts))}")
    return "\n".join([*lines, *_told(checked.warnings)])


def _told(warnings: Iterable[Fault]) -> list[str]:
    return [f"  warning: {one.at.brief}: {one.message}" for one in sorted(warnings)]


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
