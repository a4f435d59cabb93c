"""Writes a spec's tests: a case for each row in each state, with the spec's outcome."""

from dataclasses import asdict

from streamspec.compiler.check import Checked
from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.templating import render
from streamspec.compiler.model.spec import Step
from streamspec.compiler.model.terms import Record
from streamspec.compiler.run.interpreter import Run
from streamspec.compiler.run.outcome import Outcome, outcome_of
from streamspec.compiler.run.stubs import TypedStub


def tests(checked: Checked, module: str, spec_file: str, import_root: str) -> str:
    """Both paths are relative to the folder of the tests."""
    spec, cases = checked.spec, []
    order = {
        (s.name, row): (n, row.at)
        for n, s in enumerate(spec.states.values())
        for row in s.all_rows()
    }
    for state, row in sorted(
        checked.witnesses, key=lambda target: (order[target], target[1].input)
    ):
        witness = checked.witnesses[state, row]
        run = Run(spec, TypedStub(spec), witness.options)
        for step in witness.steps:
            run.send(step)
        title = f"{state}: {row.label} ({row.at.brief})"
        steps = list(map(_step, witness.steps))
        cases.append((title, dict(witness.options), steps, _outcome(outcome_of(run))))
    sent = (step for witness in checked.witnesses.values() for step in witness.steps)
    uses_records = any(isinstance(value, Record) for step in sent for value in step.arguments)
    return render(
        "test.py",
        spec=spec,
        module=module,
        spec_file=spec_file,
        import_root=import_root,
        cases=cases,
        uses_records=uses_records,
    )


def _step(step: Step) -> str:
    parts = [literal(step.input), *[literal(step.arguments)] * bool(step.arguments)]
    return f"Step({', '.join(parts + [f'facts={literal(dict(step.facts))}'] * bool(step.facts))})"


def _outcome(outcome: Outcome) -> str:
    fields = (f"{name}={literal(value)}" for name, value in asdict(outcome).items() if value)
    return f"Outcome({', '.join(fields)})"
