"""Writes the audit page: one HTML file that loads nothing.

    entries                 checks each spec, and gathers what the page says of it
    tables, claims, runs    the parts of that, as plain data
    views, sources          its diagrams, and the files that it cites
    guide                   what a project says of its machines together
    page/                   the HTML, the style and the script

A spec's text reaches the page as JSON, which the script only ever shows as text, or by Graphviz.
"""

import json
import re
from importlib.resources import files

import jinja2

from streamspec.compiler.audit.report.entries import Entry, add_trace, survey
from streamspec.compiler.audit.report.guide import Guide, flow, read_guide
from streamspec.compiler.build import Progress, unseen
from streamspec.compiler.emit.diagram import svg
from streamspec.compiler.emit.templating import MARK

__all__ = ["Entry", "add_trace", "read_guide", "report", "survey"]

_MODULES = (
    *("dom", "project", "address", "source", "rows", "steps", "camera", "diagram"),
    *("trace", "panel", "tables", "machine", "format", "search", "start", "menu", "main"),
)
"""Each comes after those that it imports. They share one scope in the page."""


def report(entries: list[Entry], guide: Guide, progress: Progress = unseen) -> str:
    flow_picture, flow_links = flow(guide, entries)
    dots = {name: dot for entry in entries for name, dot in entry.pictures.items()}
    dots |= {"flow": flow_picture} if flow_picture else {}
    drawn = ((name, _inline(svg(dot))) for name, dot in dots.items())
    data = {
        "guide": guide.data() | {"flow": flow_links},
        "machines": [entry.data for entry in entries],
        "files": {key: file for entry in entries for key, file in entry.files.items()},
    }
    template: jinja2.Template = jinja2.Template(_asset("page.html"), trim_blocks=True)
    return template.render(
        mark=MARK,
        style=_asset("page.css"),
        script="".join(_without_imports(_asset(f"{name}.js")) for name in _MODULES),
        pictures=dict(progress(drawn, len(dots))),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def _without_imports(module: str) -> str:
    return re.sub(r"(?m)^import [^;]*;\n", "", module)


def _inline(picture: str) -> str:
    """Without what only a file of its own needs."""
    head, rest = picture[picture.index("<svg") :].split(">", 1)
    return re.sub(r' xmlns\S*="[^"]*"', "", head) + ">" + rest
