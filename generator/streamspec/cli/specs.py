"""What the commands that read specs share: finding them, and reporting their faults."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from streamspec.cli.console import fail, progress

if TYPE_CHECKING:
    from streamspec.compiler.check import Checked

SpecFile = Annotated[Path, typer.Argument(metavar="SPEC", exists=True, dir_okay=False)]
SpecFiles = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[SPEC]...",
        help="Files, or folders of them. Every spec in ./spec if left out.",
        exists=True,
        show_default=False,
    ),
]


def _is_named(file: Path) -> bool:
    """A file without a name is a part."""
    return bool(
        re.search(rb"""(?m)(^|^\xef\xbb\xbf|")(machine|scanner|format)"?:""", file.read_bytes())
    )


def spec_files(given: list[Path] | None) -> list[Path]:
    files = []
    for path in given or [Path("spec")]:
        found = sorted(filter(_is_named, [*path.rglob("[!.]*.yaml"), *path.rglob("[!.]*.yml")]))
        if not found and not path.is_file():
            raise typer.BadParameter(f"there is no .yaml file in {path}/", param_hint="SPEC")
        files += found or [path]
    return list({file.resolve(): file for file in files}.values())


@contextmanager
def reporting_faults() -> Iterator[None]:
    from streamspec.compiler.faults import SpecError

    try:
        yield
    except SpecError as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")


def checked_specs(given: list[Path] | None) -> list[Checked]:
    """Exits with the faults of all the specs, if any has one."""
    from streamspec.compiler.build import check_all

    with reporting_faults():
        return check_all(spec_files(given), progress)
