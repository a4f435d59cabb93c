"""Decides what a diagram shows: the changes of state, and nothing else.

Refusals and rows that stay are left to the table. Rows between the same two states share an arrow.
A parent state or a cluster is a frame, and a way out that all its states have is drawn once, from
the frame. An input that leads from many places to one, as an error or the end does, is drawn once,
from a note that names them. The path of the first example is the usual one, and is drawn first.
A large spec is also drawn as an overview, with a box for each cluster, and a cluster at a time.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from streamspec.compiler.emit import labels
from streamspec.compiler.emit.order import reading_order, usual_path
from streamspec.compiler.emit.shapes import Arrow, Box, Drawing, Frame, Move, Note
from streamspec.compiler.model.spec import Row, Spec, State

OVERVIEW = "overview"
_CROWD = 4
_MOST_STATES_AT_A_GLANCE = 14
_SHEET = 40
_MOST_SHAPES = 250


def whole(spec: Spec) -> list[Drawing]:
    """The spec's own drawing, then one for each kind of child."""
    drawings = [_Draft(_Machine(spec)).drawing()]
    for number, child in enumerate(spec.machines[1:], 1):
        names = ", ".join(name for name, one in spec.children.items() if one.spec is child)
        title = f"{names}: one {child.class_name} for each key"
        drawings.append(_Draft(_Machine(child, f"m{number}")).drawing(title))
    return drawings


def parts(spec: Spec) -> dict[str, Drawing]:
    """The overview, then each cluster by its name."""
    machine = _Machine(spec, in_sheets=True)
    clusters = dict.fromkeys(state.cluster for state in machine.states if state.cluster)
    details = {cluster: _Draft(machine, only=cluster).drawing() for cluster in clusters}
    return {OVERVIEW: _Draft(machine, folds=True).drawing()} | details


def is_large(spec: Spec) -> bool:
    """It reads better in parts."""
    states = spec.states.values()
    has_clusters = any(state.cluster for state in states)
    return len(states) > (_MOST_STATES_AT_A_GLANCE if has_clusters else _SHEET)


def is_legible(drawings: list[Drawing]) -> bool:
    """Past this, laying it out takes minutes, and no one could follow an arrow."""
    return (
        sum(len(one.boxes) + len(one.notes) + len(one.arrows) for one in drawings) <= _MOST_SHAPES
    )


def _in_sheets(states: list[State]) -> list[State]:
    """A cluster that is too large, or as many states with none, is cut into several."""
    by_cluster = defaultdict(list)
    for state in states:
        by_cluster[state.cluster].append(state.name)
    renamed: dict[str, str] = {}
    for names in (names for names in by_cluster.values() if len(names) > _SHEET):
        for sheet in (names[at : at + _SHEET] for at in range(0, len(names), _SHEET)):
            renamed |= dict.fromkeys(sheet, f"{sheet[0]} to {sheet[-1]}")
    return [replace(state, cluster=renamed.get(state.name, state.cluster)) for state in states]


class _Machine:
    """What all the drawings of one spec share."""

    def __init__(self, spec: Spec, id: str = "m0", in_sheets: bool = False) -> None:
        usual = usual_path(spec)
        self.spec, self.id, self.usual = spec, id, set(usual)
        states = reading_order(spec, usual)
        self.states = _in_sheets(states) if in_sheets else states
        self.rank = {state.name: number for number, state in enumerate(self.states)}
        self._exits = {s.name: {(row.input, row.to) for row in s.all_rows()} for s in self.states}
        self._by_path: dict[tuple[str, ...], Frame] = {}
        self.frames = {state.name: self._enclose(state) for state in self.states}
        """Those round each state, outermost first."""
        self._common_exits = {
            frame.id: set.intersection(*(self._exits[name] for name in frame.states))
            for frame in self._by_path.values()
        }

    def _enclose(self, state: State) -> list[Frame]:
        path = tuple(dict.fromkeys(filter(None, (state.cluster, *reversed(state.parents)))))
        frames: list[Frame] = []
        for depth, name in enumerate(path, 1):
            new = Frame(f"{self.id}g{len(self._by_path)}", name, frames[-1].id if frames else "")
            frames.append(self._by_path.setdefault(path[:depth], new))
            frames[-1].states.append(state.name)
        return frames

    def left_by(self, state: State, row: Row) -> Frame | None:
        """The outermost frame whose states all have this way out of it."""
        for frame in self.frames[state.name]:
            is_common = (row.input, row.to) in self._common_exits[frame.id]
            if is_common and len(frame.states) > 1 and row.to not in frame.states:
                return frame
        return None


@dataclass
class _Bundle:
    """The rows of one arrow."""

    source: Box | Frame | Note
    target: Box | Note
    rows: list[tuple[State, Row]] = field(default_factory=list)

    @property
    def moves(self) -> set[Move]:
        return {(state.name, str(row.to)) for state, row in self.rows}

    @property
    def errand(self) -> tuple[str, frozenset[str]]:
        return self.target.id, frozenset(row.input for _, row in self.rows)


class _Draft:
    """Of all the states, of `only` those of one cluster, or of all with each cluster folded."""

    def __init__(self, machine: _Machine, only: str = "", folds: bool = False) -> None:
        self._machine, self._only, self._folds = machine, only, folds
        drawn = [state for state in machine.states if not only or state.cluster == only]
        self._boxes: dict[str, Box] = {}
        for state in drawn:
            if state.name not in self._boxes:
                box = self._box(state)
                self._boxes |= dict.fromkeys(box.states, box)

    def drawing(self, title: str = "") -> Drawing:
        machine, bundles = self._machine, self._bundles()
        bundles = self._gathered(bundles, self._crowds(bundles) + self._entrances(bundles))
        bundles.sort(key=lambda bundle: not self._is_usual(bundle))
        bundles = self._with_exits_near(bundles)
        ends = {end.id: end for one in bundles for end in (one.source, one.target)}
        frames = {frame.id: frame for name in self._boxes for frame in self._frames(name)}
        initial = self._boxes.get(machine.spec.initial)
        return Drawing(
            machine.id,
            title,
            initial.id if initial else "",
            list({box.id: box for box in self._boxes.values()}.values()),
            [replace(one, frame=one.frame * (one.frame in frames)) for one in frames.values()],
            [end for end in ends.values() if isinstance(end, Note)],
            [self._arrow(f"{machine.id}a{n}", bundle) for n, bundle in enumerate(bundles)],
        )

    def _frames(self, state: str) -> list[Frame]:
        """Those drawn round it. A cluster that is drawn alone needs none."""
        return [] if self._folds else self._machine.frames[state][bool(self._only) :]

    def _box(self, state: State) -> Box:
        if self._folds and state.cluster:
            cluster = self._machine.frames[state.name][0]
            notes = labels.listed(cluster.states)
            return Box(cluster.id, state.cluster, cluster.states, notes, is_folded=True)
        frames = self._frames(state.name)
        id, notes = f"{self._machine.id}_{state.name}", labels.attributes(state)
        frame = frames[-1].id if frames else ""
        return Box(id, state.name, [state.name], notes, frame, state.final, is_marked=bool(notes))

    def _bundles(self) -> list[_Bundle]:
        bundles: dict[Move, _Bundle] = {}
        for state in self._machine.states:
            for row in state.all_rows():
                to = row.to or state.name
                if self._boxes.get(state.name) is not self._boxes.get(to):
                    source = self._source(state, row)
                    target = self._boxes.get(to) or Note(f"{self._machine.id}to_{to}", [to], [to])
                    bundle = bundles.setdefault((source.id, target.id), _Bundle(source, target))
                    bundle.rows.append((state, row))
        return list(bundles.values())

    def _source(self, state: State, row: Row) -> Box | Frame | Note:
        machine, name = self._machine, state.name
        frame = None if self._folds else machine.left_by(state, row)
        if not frame:
            return self._boxes.get(name) or Note(f"{machine.id}from_{name}", [name], [name])
        if name not in self._boxes:
            return Note(f"{frame.id}from", [frame.name], frame.states)
        if frame in self._frames(name):
            return frame
        last = self._boxes[frame.states[-1]]
        return Note(f"{frame.id}from", [f"any state of {frame.name}"], frame.states, last.id)

    def _is_usual(self, bundle: _Bundle) -> bool:
        return not self._machine.usual.isdisjoint(bundle.moves)

    def _crowds(self, bundles: list[_Bundle]) -> list[list[_Bundle]]:
        """Bundles with one target and the same inputs. The usual path keeps its own arrows."""
        alike = defaultdict(list)
        for bundle in bundles:
            if not isinstance(bundle.source, Note):
                alike[bundle.errand].append(bundle)
        working = len({box.id for box in self._boxes.values() if not box.is_final})
        many = (some for some in alike.values() if len(some) >= _CROWD - (working < _CROWD))
        crowds = ([one for one in some if not self._is_usual(one)] for some in many)
        return [crowd for crowd in crowds if len(crowd) > 2]

    def _entrances(self, bundles: list[_Bundle]) -> list[list[_Bundle]]:
        """States outside the drawing share a note if they enter it alike."""
        alike = defaultdict(list)
        for bundle in bundles:
            if isinstance(bundle.source, Note):
                alike[bundle.errand].append(bundle)
        return [some for some in alike.values() if len(some) > 1]

    def _gathered(self, bundles: list[_Bundle], crowds: list[list[_Bundle]]) -> list[_Bundle]:
        crowded = {id(bundle) for crowd in crowds for bundle in crowd}
        kept = [bundle for bundle in bundles if id(bundle) not in crowded]
        entered = {bundle.target.id for bundle in kept}
        for number, crowd in enumerate(crowds):
            target, rows = crowd[0].target, [row for bundle in crowd for row in bundle.rows]
            states = list(dict.fromkeys(state.name for state, _ in rows))
            is_final = isinstance(target, Box) and target.is_final
            neighbour = self._boxes.get(states[-1 if is_final else 0])
            below = neighbour.id if neighbour and target.id not in entered else ""
            note = Note(f"{self._machine.id}n{number}", self._names(crowd, bundles), states, below)
            kept.append(_Bundle(note, target, rows))
        return kept

    def _with_exits_near(self, bundles: list[_Bundle]) -> list[_Bundle]:
        """A state elsewhere that many lead to is named beside each, so no arrow goes far to it."""
        entering = Counter(one.target.id for one in bundles if isinstance(one.target, Note))
        return [
            replace(one, target=replace(one.target, id=f"{one.target.id}_{number}"))
            if entering[one.target.id] > 2
            else one
            for number, one in enumerate(bundles)
        ]

    def _names(self, crowd: list[_Bundle], bundles: list[_Bundle]) -> list[str]:
        sources = (bundle.source for bundle in crowd)
        names = [one.lines[0] if isinstance(one, Note) else one.name for one in sources]
        if self._only:
            return labels.listed(names)
        errand = crowd[0].errand
        met = {name for one in bundles if one.errand == errand for m in one.moves for name in m}
        working = (state.name for state in self._machine.states if not state.final)
        return labels.crowd(names, [name for name in working if name not in met])

    def _arrow(self, id: str, bundle: _Bundle) -> Arrow:
        machine, source, target = self._machine, bundle.source, bundle.target
        is_inside = not isinstance(source, Note) and isinstance(target, Box)
        leads_back = is_inside and machine.rank[target.states[0]] < machine.rank[source.states[0]]
        anchor = source.id
        if isinstance(source, Frame):
            anchor = self._boxes[source.states[0 if leads_back else -1]].id
        shared = [""]
        if is_inside:
            round_source = {frame.id for frame in self._frames(source.states[0])}
            shared += (one.id for one in self._frames(target.states[0]) if one.id in round_source)
        return Arrow(
            id,
            source.id,
            target.id,
            anchor,
            shared[-1],
            labels.rows(bundle.rows, is_brief=self._folds),
            [(state.name, row) for state, row in bundle.rows],
            self._is_usual(bundle),
            leads_back,
        )
