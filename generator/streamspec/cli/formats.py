"""The `formats` command, and the option that names a format, shipped or the user's own."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import typer

from streamspec.cli.console import JsonFlag, imported, show
from streamspec.cli.specs import reporting_faults

if TYPE_CHECKING:
    from streamspec.text.formats import Format

_SPECS = Path("spec")
STRICT = "dsml-strict"
HELP = "A name from `streamspec formats`, a format's spec file, or MODULE:CLASS."


def formats(as_json: JsonFlag = False) -> None:
    """List the formats and their models, with any that ./spec adds."""
    from streamspec_machines._formats import FORMATS

    rows = {name: _row(name, entry, None) for name, entry in sorted(FORMATS.items())}
    with reporting_faults():
        for name, file in _own_formats().items():
            from streamspec.compiler.load import load

            if format := load(file).format:
                rows[name] = _row(name, format, file)
    if as_json:
        typer.echo(json.dumps(list(rows.values()), indent=2))
        return
    width = max(map(len, rows))
    for name, row in rows.items():
        notes = [row["spec"], "" if row["confirmed"] else "no template confirms it"]
        about = [" ".join(row["models"]), *(f"({note})" for note in notes if note)]
        show(f"{name:{width}}  {' '.join(about).strip()}".rstrip())


def _row(name: str, format: Any, file: Path | None) -> dict[str, Any]:
    fields = {key: getattr(format, key) for key in ("models", "parsers", "confirmed")}
    return {"name": name, **fields, "spec": file and file.as_posix()}


def format_named(name: str, option: str = "--format") -> Format:
    """The user's own comes first, so that a format which ships later never takes its place."""
    from streamspec.text.formats import no_such_format, own_name, scanner_of

    module, _, attribute = name.partition(":")
    found: Any
    if name.endswith((".yaml", ".yml")):
        found = _compiled(Path(name), option)
    elif module == "streamspec" and own_name(attribute):
        return attribute
    # A model's name, such as `qwen3:8b`, may hold a colon too.
    elif all(word.isidentifier() for word in [*module.split("."), *attribute.split(".")]):
        found = imported(name, option)
    elif name in (own := _own_formats()):
        found = _compiled(own[name], option)
    elif name == STRICT or own_name(name):
        return name
    else:
        raise typer.BadParameter(str(no_such_format(name, own)), param_hint=option)
    try:
        scanner_of(found)
    except (TypeError, ValueError) as error:
        cause = f": {error}" * isinstance(found, type)
        raise typer.BadParameter(f"{name} is not a format{cause}", param_hint=option) from None
    return cast("Format", found)


def _own_formats() -> dict[str, Path]:
    if not _SPECS.is_dir():
        return {}
    from streamspec.compiler.load.shipped import is_shipped

    if is_shipped(_SPECS):
        return {}
    from streamspec.compiler.build.finding import find_formats

    return find_formats(_SPECS)


def _compiled(file: Path, option: str) -> object:
    """From the spec as it stands now, so that nobody tries out a stale class."""
    from streamspec.compiler.build import built_class

    if not file.is_file():
        raise typer.BadParameter(f"there is no file {file}", param_hint=option)
    with reporting_faults():
        return built_class(file)
