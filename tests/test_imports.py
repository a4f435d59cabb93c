import subprocess
import sys

import pytest

import streamspec


def loaded_by(statement):
    program = f"import sys; {statement}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


@pytest.mark.parametrize("name", streamspec.__all__)
def test_every_public_name_can_be_imported(name):
    assert getattr(streamspec, name) is not None


def test_the_parser_loads_no_other_package():
    extra = loaded_by("from streamspec import Parser") - loaded_by("pass")
    packages = {name.partition(".")[0] for name in extra}
    assert packages - sys.stdlib_module_names == {"streamspec", "streamspec_machines"}


def test_the_library_never_loads_the_compiler():
    assert not {"streamspec.compiler", "yaml", "jinja2", "typer"} & loaded_by(
        "from streamspec import *"
    )


def test_the_compiler_never_loads_the_machines():
    assert "streamspec_machines" not in loaded_by(
        "import streamspec.cli, streamspec.compiler.build"
    )
