"""The commands that turn specs into proofs, code and pictures."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from streamspec.cli.console import fail, show
from streamspec.cli.specs import SpecFile, SpecFiles, checked_specs, reporting_faults

if TYPE_CHECKING:
    from streamspec.compiler.check import Checked


class DiagramFormat(StrEnum):
    mermaid = "mermaid"
    dot = "dot"
    svg = "svg"


def check(specs: SpecFiles = None) -> None:
    """Validate specs, prove their properties and run their examples."""
    for checked in checked_specs(specs):
        _report(checked)


def generate(
    specs: SpecFiles = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            file_okay=False,
            help="Write here, not to generated/, tests/generated/ and docs/machines/.",
        ),
    ] = None,
    only_check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if any file is stale.")
    ] = False,
) -> None:
    """Check specs, and write their classes, tests and pages."""
    from streamspec.compiler.emit.files import Layout, stale, write

    all_checked = checked_specs(specs)
    with reporting_faults():
        layout = Layout.flat(out) if out else Layout.of_project()
        files = layout.package_files()
        for checked in all_checked:
            files |= layout.files(checked)
        orphans = [] if specs or out else layout.orphans(files)
        if only_check:
            if outdated := [*stale(files), *orphans]:
                fail("\n".join(f"{path}: stale; run `streamspec generate`" for path in outdated))
            show(f"{len(files)} generated files are fresh.")
            return
        written = write(files, orphans, spare_others=bool(out))
    for checked in all_checked:
        _report(checked)
    for path in orphans:
        show(f"Removed {path}, whose spec is gone.")
    show(f"Wrote {len(written)} of {len(files)} files; the others were fresh.")


def diagram(
    spec: SpecFile,
    format: Annotated[DiagramFormat, typer.Option(case_sensitive=False)] = DiagramFormat.mermaid,
    part: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only this cluster, or the `overview` of all."),
    ] = None,
) -> None:
    """Print the diagram of one spec."""
    from streamspec.compiler.emit.diagram import diagram
    from streamspec.compiler.emit.drawing import parts
    from streamspec.compiler.faults import unknown
    from streamspec.compiler.load import load

    with reporting_faults():
        loaded = load(spec)
    choices = parts(loaded) if part else {}
    if part and part not in choices:
        raise typer.BadParameter(unknown("part", part, choices), param_hint="--part")
    show(diagram(loaded, format.value, choices.get(part or "")).rstrip("\n"))


def _report(checked: Checked) -> None:
    spec = checked.spec
    figures = [
        _counted(len(spec.states), "state"),
        _counted(len({row.at for row in spec.rows()}), "row"),
        _counted(len(checked.graph.runs), "configuration"),
        _counted(len(spec.examples), "example"),
        *[f"holds back at most {checked.hold_back} characters"] * spec.is_scanner,
    ]
    show(f"{spec.name}: {', '.join(figures)}")
    claims = ["each input handled once", "nothing dead", *(one.name for one in spec.properties)]
    show(f"  {checked.standing}: {', '.join(claims)}")
    if facts := [name for member in spec.family for name in member.facts]:
        show(f"  assumed of the host: {', '.join(dict.fromkeys(facts))}")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
