"""Writes a spec's page: its diagram, what was proved, and its table."""

from streamspec.compiler.check import Checked
from streamspec.compiler.emit.diagram import diagram
from streamspec.compiler.emit.templating import render


def page(checked: Checked) -> str:
    spec = checked.spec
    return render(
        "page.md",
        spec=spec,
        checked=checked,
        diagram=diagram(spec, "mermaid"),
        facts=[fact for member in spec.family for fact in member.facts.values()],
        read_patterns=list(dict.fromkeys(p for s in spec.states.values() for p in s.patterns)),
    )
