"""What the commands that read specs share: finding them, and reporting their faults."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from streamspec.cli.console import explained, fail, show

if TYPE_CHECKING:
    from streamspec.compiler.build.finding import Found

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


def found_specs(given: list[Path] | None) -> Found:
    from streamspec.compiler.build.finding import Found, find_specs
    from streamspec.compiler.build.project import distinct
    from streamspec.compiler.emit.catalog import SPEC_FOLDER

    files, left_out = list[Path](), dict[Path, str]()
    for path in given or [SPEC_FOLDER]:
        found = find_specs(path) if path.is_dir() else Found([path] if given else [])
        if not found.specs:
            raise typer.BadParameter(f"there is no spec in {path}/", param_hint="SPEC")
        files += found.specs
        left_out |= found.left_out
    for file, reason in left_out.items():
        show(f"Left out {file}, as a draft below specs in language 1:\n{reason}", err=True)
    return Found(distinct(files), left_out)


def spec_files(given: list[Path] | None) -> list[Path]:
    return found_specs(given).specs


@contextmanager
def reporting_faults() -> Iterator[None]:
    from streamspec.compiler.faults import SpecError

    try:
        yield
    except SpecError as error:
        fail(str(error))
    except OSError as error:
        fail(explained(error))
