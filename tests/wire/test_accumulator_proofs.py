"""The accumulator's two main proofs have teeth: a spec with the fault fails them."""

import shutil
from pathlib import Path

import pytest

from streamspec.compiler.check import prove
from streamspec.compiler.faults import SpecError
from streamspec.compiler.load import load

SPECS = Path(__file__).parents[2] / "spec/accumulator"


@pytest.mark.parametrize(
    ("sound", "faulty", "proof"),
    [
        ("to: headless", "to: stopped", "success_needs_a_start_and_a_terminal_event"),
        (
            "Cut('the stream ended without a terminal event')",
            "\"Assembled(answer, None, '', '', None)\"",
            "success_needs_a_start_and_a_terminal_event",
        ),
        ("Reported(failure)", "Cut('gone')", "an_error_is_never_reported_as_a_cut"),
    ],
    ids=["success without a start", "success without a stop", "an error as a cut"],
)
def test_a_faulty_row_breaks_the_proof(tmp_path, sound, faulty, proof):
    shutil.copy(SPECS / "accumulator_call.yaml", tmp_path)
    spec = tmp_path / "accumulator.yaml"
    spec.write_text((SPECS / spec.name).read_text().replace(sound, faulty, 1))
    with pytest.raises(SpecError, match=proof):
        prove(load(spec))
