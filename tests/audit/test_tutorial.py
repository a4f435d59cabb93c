"""Follows the tutorial in an empty folder."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def run(command, folder):
    environment = os.environ | {"PATH": PATH, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    # A command that is meant to fail reports on standard error. Graphviz may warn there of fonts.
    return done.stderr * ("||" in command) + done.stdout


def test_each_command_prints_what_the_tutorial_says(tmp_path):
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL):
        if named := re.match(r"# (add to )?(\S+)\n", block):
            with (tmp_path / named[2]).open("a", encoding="utf-8") as file:
                file.write(block[named.end() :] if named[1] else block)
        for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:] if kind == "console" else ():
            command, _, expected = entry.partition("\n")
            printed = run(command, tmp_path)
            assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), (
                printed
            )
    assert "</svg>" in (tmp_path / "cites.svg").read_text("utf-8")
