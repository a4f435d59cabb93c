"""Draws a spec. Parallel edges are merged, and refusals and self-loops are left to the table."""

from dataclasses import dataclass
from typing import Literal

from streamspec.compiler.emit.templating import render
from streamspec.compiler.model import Spec, State

Format = Literal["mermaid", "dot", "svg"]


@dataclass(frozen=True)
class Arrow:
    source: str
    target: str
    labels: list[str]


def diagram(spec: Spec, format: Format) -> str:
    if format == "svg":
        import pygraphviz

        svg: bytes = pygraphviz.AGraph(string=diagram(spec, "dot")).draw(format="svg", prog="dot")
        return svg.decode()
    clusters: dict[str, list[State]] = {}
    for state in spec.states.values():
        clusters.setdefault(state.cluster, []).append(state)
    return render(f"diagram.{format}", spec=spec, clusters=clusters, arrows=_arrows(spec))


def _arrows(spec: Spec) -> list[Arrow]:
    inputs: dict[tuple[str, str], dict[str, None]] = {}
    for state in spec.states.values():
        for row in state.all_rows():
            if row.to not in (None, state.name):
                inputs.setdefault((state.name, row.to), {})[row.input] = None
    return [Arrow(source, target, list(labels)) for (source, target), labels in inputs.items()]
