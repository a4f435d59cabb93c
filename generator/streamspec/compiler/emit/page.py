"""Writes a spec's page: its diagram, what was proved, and its table."""

from streamspec.compiler.check import Checked
from streamspec.compiler.emit import drawing
from streamspec.compiler.emit.diagram import diagram
from streamspec.compiler.emit.templating import render
from streamspec.compiler.model.spec import Spec


def page(checked: Checked) -> str:
    spec = checked.spec
    return render(
        "page.md",
        spec=spec,
        checked=checked,
        diagrams=_diagrams(spec),
        facts=[fact for member in spec.machines for fact in member.facts.values()],
        read_patterns=list(dict.fromkeys(p for s in spec.states.values() for p in s.patterns)),
    )


def _diagrams(spec: Spec) -> list[tuple[str, str]]:
    """Each with its heading. The first needs none."""
    own, *children = drawing.whole(spec)
    parts = list(drawing.parts(spec).items()) if drawing.is_large(spec) else [("", own)]
    headings = ["", *(f"Inside {name}" for name, _ in parts[1:]), *(one.title for one in children)]
    drawn = [*(part for _, part in parts), *children]
    return [
        (head, diagram(spec, "mermaid", one)) for head, one in zip(headings, drawn, strict=True)
    ]
