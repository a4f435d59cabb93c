"""Tells runs and differences in words, with steps written as a spec's examples write them."""

from collections.abc import Iterator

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
