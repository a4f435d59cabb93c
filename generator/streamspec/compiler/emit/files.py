"""Where generated files go, and how they get there: all of them or none."""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from streamspec.compiler.check import Checked
from streamspec.compiler.emit.page import page
from streamspec.compiler.emit.python import modules
from streamspec.compiler.emit.templating import MARK
from streamspec.compiler.emit.tests import tests
from streamspec.compiler.faults import Position, fault

Files = dict[Path, str]


@dataclass(frozen=True)
class Layout:
    import_root: Path
    package: str
    tests: Path
    pages: Path

    @classmethod
    def flat(cls, folder: Path) -> "Layout":
        return cls(folder, "", folder, folder)

    @classmethod
    def of_project(cls) -> "Layout":
        """For the current folder. The package is named after the project in `pyproject.toml`."""
        name, file = "streamspec", Path("pyproject.toml")
        if file.exists():
            try:
                name = (
                    tomllib.loads(file.read_text("utf-8-sig")).get("project", {}).get("name", name)
                )
            except ValueError as error:
                raise fault(Position(file), f"cannot read the project's name: {error}") from None
        package = re.sub(r"\W|^(?=\d)", "_", f"{name}_machines".lower())
        return cls(Path("generated"), package, Path("tests/generated"), Path("docs/machines"))

    @property
    def code(self) -> Path:
        return self.import_root / self.package

    def package_files(self) -> Files:
        init = f'"""{MARK}: one module for each spec."""\n'
        return {self.code / "__init__.py": init, self.code / "py.typed": ""} if self.package else {}

    def files(self, checked: Checked) -> Files:
        spec = checked.spec
        paths = (Path(os.path.relpath(path, self.tests)) for path in (spec.path, self.import_root))
        name = f"{self.package}.{spec.module_name}".removeprefix(".")
        return {
            **{self.code / file: text for file, text in modules(spec, self.package).items()},
            self.tests / f"test_{spec.name}.py": tests(
                checked, name, *(p.as_posix() for p in paths)
            ),
            self.pages / f"{spec.name}.md": page(checked),
        }

    def orphans(self, files: Files) -> list[Path]:
        """Generated files whose specs are gone."""
        folders = dict.fromkeys([self.code, self.tests, self.pages])
        found = (
            path for folder in folders for kind in ("*.py", "*.md") for path in folder.glob(kind)
        )
        return sorted(path for path in found if path not in files and _is_generated(path))


def _text(path: Path) -> str | None:
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else None


def _is_generated(path: Path) -> bool:
    return MARK in (_text(path) or "").partition("\n")[0]


def stale(files: Files) -> Iterator[Path]:
    return (path for path, text in files.items() if _text(path) != text)


def write(files: Files, orphans: Iterable[Path], spare_others: bool) -> list[Path]:
    """Write the files that differ, and return them. If one cannot be written, none is.

    `spare_others` is for a folder that may also hold a user's own files.
    """
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}") for path in stale(files)}
    for path in drafts:
        if path.is_dir() or (spare_others and _text(path) and not _is_generated(path)):
            raise fault(
                Position(path), "this was not generated, so it is not replaced; move it away"
            )
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(files[path], "utf-8", newline="\n")
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()
    for orphan in orphans:
        orphan.unlink()
    return list(drafts)
