"""The commands that question a spec."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from streamspec.cli.console import fail, show
from streamspec.cli.specs import SpecFiles, reporting_faults, spec_files

if TYPE_CHECKING:
    from streamspec.compiler.audit.mutation import Score, Verdict


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", exists=True, dir_okay=False)],
    new: Annotated[Path, typer.Argument(metavar="NEW", exists=True, dir_okay=False)],
    internals: Annotated[
        bool, typer.Option("--internals", help="Compare state names and all variables too.")
    ] = False,
) -> None:
    """Say whether two versions of a spec behave alike, or give an input on which they differ."""
    from streamspec.compiler.audit.diff import compare
    from streamspec.compiler.audit.telling import comparison_lines
    from streamspec.compiler.load import load

    with reporting_faults():
        comparison = compare(load(old), load(new), internals)
    show("\n".join(comparison_lines(comparison)))
    if comparison.declarations or comparison.difference:
        raise typer.Exit(1)


def mutate(
    specs: SpecFiles = None,
    at_least: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="Fail on a lower score.")
    ] = 0,
    every_target: Annotated[
        bool, typer.Option("--every-target", help="Retarget rows to all states, not to three.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="List every mutant, with the reason for its fate.")
    ] = False,
) -> None:
    """Break specs one row at a time, and list the mutants that no example or property kills."""
    from streamspec.compiler.audit.mutation import Fate, Score, verdicts
    from streamspec.compiler.load import load

    too_low = []
    with reporting_faults():
        families = [load(file).family for file in spec_files(specs)]
        for spec in {one.path.resolve(): one for family in families for one in family}.values():
            score = Score([])
            for verdict in verdicts(spec, every_target):
                score.verdicts.append(verdict)
                if verbose or verdict.fate is Fate.survived:
                    _show_verdict(verdict)
            _show_score(spec.name, score)
            too_low += [spec.name] * (score.percent < at_least)
    if too_low:
        fail(f"Below {at_least:g}%: {', '.join(too_low)}")


def _show_verdict(verdict: Verdict) -> None:
    from streamspec.compiler.audit.telling import difference_lines

    mutant = verdict.mutant
    show(f"{mutant.at}: {verdict.fate}: {mutant.change}")
    if verdict.difference:
        lines = list(difference_lines(verdict.difference, "spec", "mutant"))
    else:
        lines = [verdict.reason or "No input was found that tells it apart, nor a proof of none."]
    for line in lines:
        show(f"    {line}")


def _show_score(name: str, score: Score) -> None:
    from streamspec.compiler.audit.mutants import Operator
    from streamspec.compiler.audit.mutation import Fate, Score

    show(f"{name}: {score.percent:g}% killed, {score.killed} of {score.counted} mutants")
    parts = {
        operator: Score([one for one in score.verdicts if one.mutant.operator == operator])
        for operator in get_args(Operator)
    }
    show("  " + ", ".join(f"{n} {part.killed}/{part.counted}" for n, part in parts.items()))
    show(
        f"  {score.count(Fate.example)} by examples, {score.count(Fate.property)} by properties; "
        f"set aside: {score.count(Fate.invalid)} invalid, {score.count(Fate.equivalent)} equivalent"
    )
