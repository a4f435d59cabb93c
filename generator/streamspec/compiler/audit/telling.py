"""Tells runs and differences in words, with steps written as a spec's examples write them."""

from collections.abc import Iterator

from streamspec.compiler.audit.diff import Comparison
from streamspec.compiler.audit.observe import contrast
from streamspec.compiler.audit.search import Difference
from streamspec.compiler.check.witnesses import Witness
from streamspec.compiler.model import Step


def step_line(step: Step) -> str:
    answers = ", ".join(f"{question} is {answer!r}" for question, answer in step.facts.items())
    return f"{step} where {answers}" if answers else str(step)


def run_lines(run: Witness) -> Iterator[str]:
    if run.options:
        yield "with " + ", ".join(f"{name}={value!r}" for name, value in run.options.items())
    yield from map(step_line, run.steps)


def difference_lines(difference: Difference, old: str, new: str) -> Iterator[str]:
    """`old` and `new` are what to call the two specs."""
    yield from run_lines(difference.run)
    width = max(len(old), len(new)) + 1
    yield f"  {old + ':':{width}} {contrast(difference.old, difference.new)}"
    yield f"  {new + ':':{width}} {contrast(difference.new, difference.old)}"


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    if comparison.declarations:
        yield "They are declared differently:"
        yield from (f"    {line}" for line in comparison.declarations)
    subject = "In what they both declare, they" if comparison.declarations else "They"
    if comparison.difference:
        which = "The shortest" if comparison.is_shortest else "Perhaps not the shortest"
        yield f"{subject} differ. {which} input that shows it:"
        yield from (f"    {line}" for line in difference_lines(comparison.difference, "old", "new"))
    elif comparison.standing:
        yield f"{subject} are alike on every input: {comparison.standing}."
    elif comparison.steps:
        yield f"{subject} were alike in the {comparison.steps:,} calls that were tried."
        yield "That is a bounded search, not a proof: they may differ on some other input."
