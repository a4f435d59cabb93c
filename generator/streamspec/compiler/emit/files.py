"""Where generated files go."""

import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from streamspec.compiler.check import Checked, check
from streamspec.compiler.emit.catalog import Listing
from streamspec.compiler.emit.page import page
from streamspec.compiler.emit.python import modules
from streamspec.compiler.emit.python.origins import SHIPPED_PACKAGE, origins
from streamspec.compiler.emit.templating import render
from streamspec.compiler.emit.tests import format_tests, tests
from streamspec.compiler.faults import Position, fault
from streamspec.compiler.load.shipped import is_shipped_name
from streamspec.compiler.model.spec import Spec

Files = dict[Path, str]
_NEEDED_BY_TESTS = {"hypothesis", "pytest", "streamspec_machines", "transitions", "yaml"}


@dataclass(frozen=True)
class Layout:
    import_root: Path
    package: str
    tests: Path
    pages: Path
    is_guest: bool = False
    """A project with no name adds its modules to the shipped package. So that they hide nothing
    there, each stands alone, and there is no registry of formats."""
    for_library: bool = False
    """The class goes straight to the library, so it must emit the library's events, and needs
    neither tests nor a page."""

    @classmethod
    def flat(cls, folder: Path) -> "Layout":
        return cls(folder, "", folder, folder)

    @classmethod
    def of_project(cls) -> "Layout":
        """For the current folder. The package is named after the project in `pyproject.toml`."""
        name = _project_name()
        package = re.sub(r"\W|^(?=\d)", "_", f"{name or 'streamspec'}_machines".lower())
        folders = Path("tests/generated"), Path("docs/machines")
        return cls(Path("generated"), package, *folders, is_guest=not name)

    @property
    def is_library(self) -> bool:
        """It writes the machines that streamspec itself runs on."""
        return self.package == SHIPPED_PACKAGE and not self.is_guest

    @property
    def code(self) -> Path:
        return self.import_root / self.package

    @property
    def catalog(self) -> Path:
        return self.code / "_catalog.json"

    @property
    def registry(self) -> Path:
        return self.module("_formats")

    @property
    def index(self) -> Path:
        return self.pages / "README.md"

    @property
    def formats_page(self) -> Path:
        return self.pages.parent / "formats.md"

    @property
    def format_tests(self) -> Path:
        """No spec's name begins with an underscore."""
        return self.tests / "test__formats.py"

    def module(self, name: str) -> Path:
        return self.code / f"{name}.py"

    def package_files(self) -> Files:
        init = render("package.py", is_guest=self.is_guest)
        return {self.module("__init__"): init, self.code / "py.typed": ""}

    def fitted(self, checked: Checked) -> Checked:
        """Its cases are then for the code that is written here."""
        return checked.derived_from(origins(checked.spec, self._shared_in).base)

    def files(self, checked: Checked) -> Files:
        spec = checked.spec
        name = f"{self.package}.{spec.module_name}".removeprefix(".")
        if name in _NEEDED_BY_TESTS:
            raise fault(Position(spec.path), f"{name}.py would hide a package; rename the spec")
        found = origins(spec, self._shared_in, for_library=self.for_library)
        written = [checked if one is spec else check(one) for one in found.written]
        code = modules(spec, self._shared_in, found, written)
        files = {self.code / file: text for file, text in code.items()}
        if self.for_library:
            return files
        if written or not self._shared_in:
            paths = map(self._from_tests, (spec.path, self.import_root))
            files[self.tests / f"test_{spec.name}.py"] = tests(spec, written, name, *paths)
        files[self.pages / f"{spec.name}.md"] = page(checked)
        return files

    def files_of_respellings(self, listings: Iterable[Listing]) -> Files:
        respellings = (one for one in listings if one.format and one.format.family)
        specs = {one.module: self._from_tests(Path(one.spec)) for one in respellings}
        if not (specs and self._shared_in):
            return {}
        root = self._from_tests(self.import_root)
        return {self.format_tests: format_tests(specs, self.package, root)}

    def _from_tests(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.tests)).as_posix()

    def imported(self, spec: Spec) -> list[Path]:
        """The specs whose modules must be generated with this one's."""
        return [one.path for one in origins(spec, self._shared_in).machines]

    @property
    def _shared_in(self) -> str:
        return "" if self.is_guest else self.package

    def hidden(self, modules: Iterable[str]) -> list[str]:
        """Those of a guest's modules that take the place of a shipped one."""
        return [name for name in modules if self.is_guest and is_shipped_name(name.lstrip("_"))]


def _project_name() -> str:
    if not (file := Path("pyproject.toml")).exists():
        return ""
    try:
        project = tomllib.loads(file.read_text("utf-8-sig")).get("project")
    except ValueError as error:
        raise fault(Position(file), f"cannot read the project's name: {error}") from None
    return str(project.get("name", "")) if isinstance(project, dict) else ""
