from pathlib import Path
from shutil import copy

import pytest
from typer.testing import CliRunner

from streamspec.cli import app

TOYS = Path(__file__).parent / "specs"


@pytest.fixture
def cli():
    def run(*arguments, input=None):
        return CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture
def variant(tmp_path):
    """Copies a toy spec to a new folder, with each `(old, new)` replaced."""

    def write(name, *edits):
        folder = tmp_path / f"v{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        for toy in TOYS.iterdir():
            copy(toy, folder)
        file = folder / f"{name}.yaml"
        text = file.read_text("utf-8")
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        file.write_text(text, "utf-8")
        return file

    return write
