"""Writes drawings of a spec as Mermaid, DOT or SVG."""

import re
from typing import Literal

from streamspec.compiler.emit.drawing import Drawing, whole
from streamspec.compiler.emit.templating import render
from streamspec.compiler.model.spec import Spec

Format = Literal["mermaid", "dot", "svg"]


def diagram(spec: Spec, format: Format, part: Drawing | None = None) -> str:
    """Of the whole spec and its children, unless given one `part`."""
    drawings = [part] if part else whole(spec)
    if format == "mermaid":
        return render("diagram.mermaid", drawings=drawings)
    dot = render("diagram.dot", spec=spec, drawings=drawings, for_svg=format == "svg")
    if format == "dot":
        return dot
    import pygraphviz

    svg: bytes = pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot")
    # Titles would show our ids as tooltips, and comments hold them and Graphviz's version.
    return re.sub(r"(<title>.*?</title>|<!--.*?-->)\n?", "", svg.decode(), flags=re.DOTALL)
