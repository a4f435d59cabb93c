import shutil

import pytest

from tests.compiler.toy import SPECS


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder: a project with no name, and one spec in language 1."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spec").mkdir()
    (tmp_path / "empty").mkdir()
    shutil.copy(SPECS / "note.yaml", "spec")
    return tmp_path


@pytest.fixture
def named_project(project):
    (project / "pyproject.toml").write_text('[project]\nname = "app"')
    return project
