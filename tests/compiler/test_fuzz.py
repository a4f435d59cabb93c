"""A damaged spec is refused with its faults, or compiles."""

import re

from hypothesis import given
from hypothesis import strategies as st

from streamspec.compiler.check import check
from streamspec.compiler.emit.files import Layout
from streamspec.compiler.faults import SpecError
from streamspec.compiler.load import load
from tests.compiler.toy import SPECS, edited

TOKENS = {
    path.stem: re.findall(r"\w+|\s+|.", path.read_text("utf-8"))
    for path in sorted(SPECS.glob("*.yaml"))
}
ODD = ["", "''", "[]", "{}", "*a", "&a ", "\0", "None", "-1", "9" * 5000, "é", "any", "state", "\\"]
WORDS = sorted({token for tokens in TOKENS.values() for token in tokens}) + ODD

edits = st.lists(
    st.tuples(st.integers(0, 10_000), st.integers(0, 3), st.sampled_from(WORDS)),
    min_size=1,
    max_size=2,
)


@given(st.sampled_from(sorted(TOKENS)), edits)
def test_a_damaged_spec_never_crashes_the_compiler(tmp_path_factory, name, edits):
    tokens = TOKENS[name].copy()
    for at, removed, word in edits:
        at %= len(tokens)
        tokens[at : at + removed] = [word]
    folder = tmp_path_factory.getbasetemp() / "fuzz"
    folder.mkdir(exist_ok=True)
    path = edited(folder, name)
    path.write_text("".join(tokens), "utf-8")
    try:
        files, faults = Layout.flat(folder).files(check(load(path))), None
    except SpecError as error:
        files, faults = {}, error.faults
    assert files or faults
    for file, text in files.items():
        assert file.suffix != ".py" or compile(text, file, "exec")
