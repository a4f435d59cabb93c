"""Runs commands, and edits and inspects the project in the current folder."""

import os
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from streamspec.cli import app
from tests.compiler.toy import ROOT

COMMAND = [sys.executable, "-m", "streamspec"]


def run(*arguments):
    return CliRunner().invoke(app, [str(one) for one in arguments], catch_exceptions=False)


def python(program):
    """What it prints, with the project's generated code first on the path."""
    path = os.pathsep.join(map(str, ["generated", ROOT / "generator", ROOT / "generated"]))
    command, env = [sys.executable, "-B", "-c", program], os.environ | {"PYTHONPATH": path}
    return subprocess.check_output(command, env=env, text=True).strip()


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def save(file, text):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(text, "utf-8")


def edit(file, old, new):
    text = Path(file).read_text("utf-8")
    assert old in text
    save(file, text.replace(old, new))
