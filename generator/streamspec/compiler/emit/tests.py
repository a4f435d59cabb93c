"""Writes a spec's tests: a case for each row in each state, and for each branch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from streamspec.compiler.check import Checked
from streamspec.compiler.check.witnesses import Witness
from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.templating import render
from streamspec.compiler.model.spec import Spec, Step
from streamspec.compiler.model.terms import Record
from streamspec.compiler.run.outcome import Outcome, outcome_of_all


@dataclass(frozen=True)
class _Case:
    title: str
    run: Witness
    steps: list[str]
    outcome: str
    machine: str


def tests(
    spec: Spec, written: Sequence[Checked], module: str, spec_file: str, import_root: str
) -> str:
    """`written` are the machines in the module. Both paths are relative to the tests' folder."""
    cases = [case for one in written for case in _cases(one, is_main=one.spec is spec)]
    sent = (value for case in cases for step in case.run.steps for value in step.arguments)
    return render(
        "test.py",
        spec=spec,
        module=module,
        spec_file=spec_file,
        import_root=import_root,
        cases=cases,
        uses_records=any(isinstance(value, Record) for value in sent),
    )


def _cases(checked: Checked, is_main: bool) -> Iterator[_Case]:
    """A run that serves several rows or branches stands once, under the first."""
    spec, rows = checked.spec, checked.cases.rows
    order = {name: number for number, name in enumerate(spec.states)}
    targets = sorted(rows, key=lambda target: (order[target[0]], target[1].at, target[1].input))
    titled = [
        (f"{state}: {row.label} ({row.at.brief})", rows[state, row]) for state, row in targets
    ]
    seen = set()
    for title, run in (*titled, *checked.cases.branches):
        if repr(run) not in seen:
            seen.add(repr(run))
            outcome = _outcome(outcome_of_all(spec, run.options, run.steps))
            yield _Case(title, run, list(_steps(run.steps)), outcome, "" if is_main else spec.name)


def _steps(steps: Sequence[Step]) -> Iterator[str]:
    for code, same in groupby(map(_step, steps)):
        times = len(list(same))
        yield f"*[{code}] * {times}" if times > 1 else code


def _step(step: Step) -> str:
    parts = [literal(step.input), *[literal(step.arguments)] * bool(step.arguments)]
    return f"Step({', '.join(parts + [f'facts={literal(dict(step.facts))}'] * bool(step.facts))})"


def _outcome(outcome: Outcome) -> str:
    fields = (f"{name}={literal(value)}" for name, value in vars(outcome).items() if value)
    return f"Outcome({', '.join(fields)})"
