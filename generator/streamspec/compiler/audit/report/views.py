"""The diagrams that a reader can choose from, and what each box and arrow in them stands for."""

from streamspec.compiler.audit.report.sources import Data
from streamspec.compiler.emit import drawing
from streamspec.compiler.emit.diagram import dot_for_svg
from streamspec.compiler.emit.shapes import Drawing
from streamspec.compiler.model.spec import Spec

_WHOLE = "every state"


def views(spec: Spec, key: str) -> tuple[list[Data], dict[str, str]]:
    """With their pictures. Each drawing is given with the number of its machine, 0 or a child's."""
    whole = list(enumerate(drawing.whole(spec)))
    choices = [(_WHOLE, whole)]
    if drawing.is_large(spec):
        overview, *clusters = ((name, [(0, one)]) for name, one in drawing.parts(spec).items())
        children = [(spec.machines[number].name, [(number, one)]) for number, one in whole[1:]]
        choices = [overview, *clusters, *children, *choices]
    data, pictures = list[Data](), {}
    for name, drawn in choices:
        drawings = [one for _, one in drawn]
        if drawing.is_legible(drawings):
            pictures[picture := f"{key}-{len(data)}"] = dot_for_svg(spec, drawings)
            data.append({"name": name, "picture": picture, "shapes": _shapes(spec, drawn)})
    return data, pictures


def _shapes(spec: Spec, drawn: list[tuple[int, Drawing]]) -> list[Data]:
    shapes: list[Data] = []
    for member, one in drawn:
        states = spec.machines[member].states
        own: list[Data] = [
            {"id": box.id, "states": box.states, "kind": "cluster", "name": box.name}
            if box.is_folded
            else {"id": box.id, "states": box.states, "kind": "state"}
            for box in one.boxes
        ]
        leaving = {arrow.source: arrow.id for arrow in one.arrows}
        own += (
            {"id": note.id, "states": note.states, "kind": "note", "arrow": leaving.get(note.id)}
            for note in one.notes
        )
        for arrow in one.arrows:
            uses = [(name, list(states[name].all_rows()).index(row)) for name, row in arrow.rows]
            own.append({"id": arrow.id, "uses": uses, "kind": "arrow"})
        shapes += (shape | {"member": member} for shape in own)
    return shapes
