"""Writes the audit page: one HTML file that loads nothing.

A spec's text reaches it as JSON, which the script only ever shows as text, or through Graphviz.
"""

import json
import re
from collections.abc import Iterable
from importlib.resources import files

import jinja2

from streamspec.compiler.audit.report.data import Recording, machine_data, views
from streamspec.compiler.check import Checked, check
from streamspec.compiler.emit.diagram import diagram
from streamspec.compiler.emit.templating import MARK

__all__ = ["Recording", "report"]


def report(all_checked: list[Checked], recordings: Iterable[Recording] = ()) -> str:
    """A child is given a place of its own, whether or not it was asked for."""
    by_file = {one.spec.path.resolve(): one for one in all_checked}
    for child in (child for one in all_checked for child in one.spec.machines[1:]):
        if child.path.resolve() not in by_file:
            by_file[child.path.resolve()] = check(child)
    numbers = {file: number for number, file in enumerate(by_file)}
    machines, pictures, recordings = [], {}, list(recordings)
    for number, checked in enumerate(by_file.values()):
        spec = checked.spec
        own = [one for one in recordings if one.spec is spec]
        family = [numbers[member.path.resolve()] for member in spec.machines]
        machines.append(machine_data(checked, own) | {"family": family})
        for view, part in enumerate(views(spec).values()):
            pictures[f"{number}-{view}"] = _inline(diagram(spec, "svg", part))
    template: jinja2.Template = jinja2.Template(_asset("page.html"), trim_blocks=True)
    return template.render(
        mark=MARK,
        style=_asset("page.css"),
        script=_asset("page.js"),
        pictures=pictures,
        machines=json.dumps(machines, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _inline(svg: str) -> str:
    """Without what only a file of its own needs."""
    head, rest = svg[svg.index("<svg") :].split(">", 1)
    return re.sub(r' xmlns\S*="[^"]*"', "", head) + ">" + rest
