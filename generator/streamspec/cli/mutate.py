"""The command that measures a spec's examples and properties."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from streamspec.cli.console import fail, progress, show
from streamspec.cli.specs import SpecFiles, reporting_faults, spec_files

if TYPE_CHECKING:
    from streamspec.compiler.faults import Position


def mutate(
    specs: SpecFiles = None,
    at_least: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="Fail on a lower score.")
    ] = 0,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE[:LINE]", help="Mutate only these rows, as in `note.yaml:21`."),
    ] = None,
    every_target: Annotated[
        bool, typer.Option("--every-target", help="Retarget rows to all states, not to three.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="List every mutant, with the reason for its fate.")
    ] = False,
    table: Annotated[
        bool, typer.Option("--table", help="Print only the scores, as a Markdown table.")
    ] = False,
) -> None:
    """Break specs one row at a time, and list the mutants that no example or property kills."""
    from streamspec.compiler.audit.mutants import mutants
    from streamspec.compiler.audit.mutation import Fate, Score, verdicts
    from streamspec.compiler.audit.narration import score_lines, score_table, verdict_lines
    from streamspec.compiler.load import load

    scores = {}
    with reporting_faults():
        families = [load(file).machines for file in spec_files(specs)]
        for spec in {one.path.resolve(): one for family in families for one in family}.values():
            if not (chosen := [m for m in mutants(spec, every_target) if _is_at(m.at, only)]):
                continue
            trials = progress(verdicts(spec, chosen), len(chosen), f"Mutating {spec.name}")
            score = scores[spec.name] = Score(list(trials))
            for verdict in score.verdicts:
                if not table and (verbose or verdict.fate is Fate.survived):
                    show("\n".join(verdict_lines(verdict)))
            if not table:
                show("\n".join(score_lines(spec.name, score)))
    if not scores:
        fail(f"There is nothing to mutate{' at ' + ', '.join(only) if only else ''}.")
    if table:
        show("\n".join(score_table(scores)))
    if too_low := [name for name, score in scores.items() if score.percent < at_least]:
        fail(f"Below {at_least:g}%: {', '.join(too_low)}")


def _is_at(at: Position, places: list[str] | None) -> bool:
    return not places or any(Path(place).name in (at.file.name, at.brief) for place in places)
