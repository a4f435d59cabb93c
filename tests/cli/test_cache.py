import os
import shutil
from pathlib import Path

import pytest

from streamspec.compiler import build
from streamspec.compiler.build import cache
from tests.cli.commands import contents, edit, run, save
from tests.compiler.toy import SPECS


@pytest.fixture
def proved(project, monkeypatch):
    """Runs a command, and gives the names of the specs that it proved."""
    for name in ("bar", "tab"):
        shutil.copy(SPECS / f"{name}.yaml", "spec")
    save("spec/part.yaml", "streamspec: 1\nproperties: {can_live: {reachable: state == live}}")
    edit("spec/note.yaml", "initial:", "include: [part.yaml]\ninitial:")
    names, check = [], build.check
    monkeypatch.setenv("STREAMSPEC_CACHE", ".cache")
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    monkeypatch.setattr(build, "check", lambda spec: names.append(spec.name) or check(spec))

    def proved(*arguments):
        names.clear()
        assert run(*arguments).exit_code == 0
        return sorted(names)

    return proved


@pytest.mark.parametrize(
    ("file", "touched"), [("bar", ["bar"]), ("tab", ["bar", "tab"]), ("part", ["note"])]
)
def test_only_what_an_edit_touches_is_proved_again(proved, file, touched):
    assert proved("generate") == ["bar", "note", "tab"]
    assert proved("generate", "--check") == proved("check") == []
    edit(f"spec/{file}.yaml", "streamspec: 1", "\nstreamspec: 1")
    assert proved("generate") == touched


def test_remembered_files_are_the_same_files(proved, project):
    proved("generate")
    fresh = contents(project)
    shutil.rmtree("generated")
    assert (proved("generate"), contents(project)) == ([], fresh)


def test_an_edit_that_keeps_size_and_time_is_seen(proved):
    proved("check")
    before = os.stat("spec/part.yaml")
    edit("spec/part.yaml", "== live", "== lime")
    os.utime("spec/part.yaml", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run("check").exit_code == 1


def test_an_edit_during_the_proof_is_seen(proved, monkeypatch):
    with monkeypatch.context() as patch:
        check = build.check

        def check_while_edited(spec):
            checked = check(spec)
            edit("spec/part.yaml", "== live", "== lime")
            return checked

        patch.setattr(build, "check", check_while_edited)
        proved("check", "spec/note.yaml")
    assert run("check", "spec/note.yaml").exit_code == 1


@pytest.mark.parametrize("file", ["check/explore.py", "emit/templates/page.md.jinja"])
def test_another_compiler_proves_everything(proved, monkeypatch, file):
    monkeypatch.setattr(cache, "_COMPILER", Path("compiler"))
    monkeypatch.setattr(cache, "_compiler_digest", cache._compiler_digest.__wrapped__)
    for version in "12":
        save(f"compiler/{file}", version)
        assert proved("check") == ["bar", "note", "tab"]


def test_a_new_checkout_proves_everything(proved, project, monkeypatch):
    monkeypatch.delenv("STREAMSPEC_CACHE")
    monkeypatch.setattr(cache.platformdirs, "user_cache_dir", lambda name: project / name)
    assert (len(proved("check")), proved("check")) == (3, [])
    shutil.copytree("spec", "clone/spec")
    monkeypatch.chdir("clone")
    assert len(proved("check")) == 3


def test_a_damaged_or_unusable_cache_costs_only_time(proved, project, monkeypatch):
    proved("check")
    for entry in Path(".cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert len(proved("check")) == 3
    monkeypatch.setenv("STREAMSPEC_CACHE", "spec/note.yaml/cache")
    assert len(proved("check")) == 3
