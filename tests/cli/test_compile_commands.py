import codecs
import os
import subprocess
import sys

import pytest

from tests.cli.commands import COMMAND, contents, python, run, save
from tests.compiler.toy import ROOT, SPECS, edited
from tests.render.markup import LS


def test_check_prints_what_was_proved(project):
    result = run("check")
    assert result.exit_code == 0
    assert "proved: each input handled once, nothing dead, starts_first" in result.stdout


def test_faults_of_every_spec_are_located_and_nothing_is_written(project):
    edited(project / "spec", "note", "to: live", "to: lve")
    (project / "spec/twin.yaml").write_text((SPECS / "tab.yaml").read_text())
    before, result = contents(project), run("generate")
    assert (result.exit_code, contents(project)) == (1, before)
    assert result.stderr.splitlines() == [
        "spec/note.yaml:20:72: no state 'lve'; did you mean 'live'?",
        "spec/twin.yaml:1:1: spec/tab.yaml is named 'tab' too",
    ]


@pytest.mark.parametrize(
    "arguments", ["check missing.yaml", "check empty", "diagram spec/note.yaml --format png"]
)
def test_wrong_usage_exits_with_2(project, arguments):
    assert run(*arguments.split()).exit_code == 2


def test_check_mode_names_missing_edited_and_orphaned_files_and_writes_nothing(project):
    assert (run("generate", "--check").exit_code, len(contents(project))) == (1, 1)
    assert run("generate").exit_code == run("generate", "--check").exit_code == 0
    (project / "docs/machines/mine.md").write_text("Not generated.")
    edited(project / "spec", "note", "machine: note", "machine: memo")
    assert "docs/machines/note.md: stale" in run("generate", "--check").stderr
    run("generate")
    assert not (project / "docs/machines/note.md").exists()
    assert (project / "docs/machines/mine.md").exists()
    (project / "generated/streamspec_machines/memo.py").write_text("broken(")
    assert "memo.py: stale" in run("generate", "--check").stderr


def test_the_package_is_named_after_the_project(project):
    (project / "pyproject.toml").write_text('[project]\nname = "My-App"')
    run("generate")
    assert (project / "generated/my_app_machines/note.py").exists()


def test_a_folder_that_cannot_be_made_leaves_no_files(project):
    (project / "docs").write_text("A file.")
    before, result = contents(project), run("generate")
    assert (result.exit_code, contents(project)) == (1, before)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
    ],
    ids=["crlf", "bom", "utf-16", "no final newline"],
)
def test_a_spec_as_people_save_it_compiles_to_the_same_bytes(project, save):
    run("generate", "--out", "clean")
    spec = project / "spec/note.yaml"
    spec.write_bytes(save(spec.read_text()))
    run("generate", "--out", "saved")
    assert contents(project / "saved") == contents(project / "clean") != {}


def test_output_does_not_depend_on_the_hash_seed(tmp_path):
    for seed in "12":
        command = [sys.executable, "-m", "streamspec", "generate", SPECS, "--out", tmp_path / seed]
        env = {"PYTHONHASHSEED": seed, "STREAMSPEC_CACHE": str(tmp_path / f"cache{seed}")}
        subprocess.run(command, env=os.environ | env, check=True)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_changing_a_row_changes_what_the_library_does(project):
    spec = (ROOT / "spec/render/banner.yaml").read_text("utf-8")
    save("spec/banner.yaml", spec.replace("🛠️", "=>"))
    # The compiler must run although the machines cannot be imported.
    save("streamspec_machines.py", "raise ImportError")
    subprocess.run([*COMMAND, "generate", "spec/banner.yaml"], check=True)
    os.remove("streamspec_machines.py")
    program = f"""if True:
        from streamspec import CollectingSink, StreamRenderer
        renderer = StreamRenderer(CollectingSink())
        renderer.push({LS!r})
        print(renderer.sink().tool)
    """
    assert python(program) == "=> $ ls"
