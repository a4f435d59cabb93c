"""Decides what a diagram shows: the changes of state, and nothing else.

Refusals and rows that stay are left to the table. Rows between the same two states share an arrow.
An input that leads from many states to one, as an error or the end does, is drawn once, from a
note that names those states. The path of the first example is the usual one, and is drawn first.
A large spec is also drawn as an overview, with a box for each cluster, and a cluster at a time.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from heapq import heappop, heappush

from streamspec.compiler.emit import labels
from streamspec.compiler.model.spec import Row, Spec, State
from streamspec.compiler.model.terms import Broken
from streamspec.compiler.run.loop_limit import EndlessLoop, LoopLimitedRun
from streamspec.compiler.run.stubs import Stub

OVERVIEW = "overview"
_CROWD = 4
_MOST_STATES_AT_A_GLANCE = 14

Move = tuple[str, str]


@dataclass(frozen=True)
class Box:
    id: str
    name: str
    notes: list[str] = field(default_factory=list)
    is_final: bool = False
    is_marked: bool = False
    """Some attribute can be true here."""
    members: list[str] = field(default_factory=list)
    """The states, if it stands for a cluster."""


@dataclass(frozen=True)
class Note:
    """Stands for states that are drawn elsewhere."""

    id: str
    lines: list[str]
    below: str = ""
    """A box to draw it under, since nothing leads to it."""


@dataclass(frozen=True)
class Arrow:
    id: str
    source: str
    target: str
    lines: list[str]
    moves: list[Move]
    """The changes of state that it stands for."""
    is_usual: bool
    only_peeks: bool
    leads_back: bool


@dataclass(frozen=True)
class Drawing:
    """One machine, or a part of one. Its ids are unique within its family."""

    id: str
    title: str
    initial: str
    """Empty if that state is not in the drawing."""
    clusters: dict[str, list[Box]]
    """By title. The boxes of no cluster are under the empty one."""
    notes: list[Note]
    arrows: list[Arrow]


def whole(spec: Spec) -> list[Drawing]:
    """The spec's own drawing, then one for each kind of child."""
    return [_Draft(spec, "m0").whole(), *_children(spec)]


def parts(spec: Spec) -> dict[str, Drawing]:
    """The overview, then each cluster by its name."""
    draft = _Draft(spec, "m0")
    details = {cluster: draft.detail(cluster) for cluster in _clusters(spec)}
    return {OVERVIEW: draft.overview()} | details


def is_large(spec: Spec) -> bool:
    """It reads better in parts."""
    return len(spec.states) > _MOST_STATES_AT_A_GLANCE and bool(_clusters(spec))


def _clusters(spec: Spec) -> list[str]:
    return list(dict.fromkeys(state.cluster for state in spec.states.values() if state.cluster))


def _children(spec: Spec) -> list[Drawing]:
    drawings = []
    for number, child in enumerate(spec.machines[1:], 1):
        names = ", ".join(name for name, one in spec.children.items() if one.spec is child)
        title = f"{names}: one {child.class_name} for each key"
        drawings.append(_Draft(child, f"m{number}", title).whole())
    return drawings


@dataclass
class _Bundle:
    """The rows between two boxes."""

    source: str
    target: str
    rows: list[tuple[State, Row]] = field(default_factory=list)

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(row.input for _, row in self.rows))

    @property
    def moves(self) -> list[Move]:
        return list(dict.fromkeys((state.name, str(row.to)) for state, row in self.rows))


class _Draft:
    def __init__(self, spec: Spec, id: str, title: str = "") -> None:
        self._spec, self._id, self._title = spec, id, title
        self._usual = _usual_path(spec)
        self._states = _reading_order(spec, self._usual)

    def whole(self) -> Drawing:
        boxes: dict[str, list[Box]] = defaultdict(list)
        for state in self._states:
            boxes[state.cluster].append(self._box(state))
        return self._drawing(
            boxes, [], [*map(self._own_id, self._states)], self._bundles(self._own_id)
        )

    def overview(self) -> Drawing:
        boxes = {}
        for state in self._states:
            boxes[self._group_id(state)] = (
                self._summary(state) if state.cluster else self._box(state)
            )
        bundles = self._bundles(self._group_id)
        return self._drawing(
            {"": [*boxes.values()]}, [], [*map(self._group_id, self._states)], bundles
        )

    def detail(self, cluster: str) -> Drawing:
        """Its states, between notes for where they are entered from and left for."""
        boxes = [self._box(state) for state in self._states if state.cluster == cluster]
        inside, ends = {box.id for box in boxes}, {}
        bundles = [b for b in self._bundles(self._own_id) if inside & {b.source, b.target}]
        for bundle in bundles:
            source, target = bundle.moves[0]
            if bundle.source not in inside:
                bundle.source = f"{self._id}from_{source}"
                ends[bundle.source] = Note(bundle.source, [source])
            if bundle.target not in inside:
                bundle.target = f"{self._id}to_{target}"
                ends[bundle.target] = Note(bundle.target, [target])
        return self._drawing(
            {"": boxes}, [*ends.values()], [*map(self._own_id, self._states)], bundles
        )

    def _own_id(self, state: State) -> str:
        return f"{self._id}_{state.name}"

    def _group_id(self, state: State) -> str:
        if not state.cluster:
            return self._own_id(state)
        return f"{self._id}g{_clusters(self._spec).index(state.cluster)}"

    def _box(self, state: State) -> Box:
        notes = labels.attributes(state)
        return Box(self._own_id(state), state.name, notes, state.final, is_marked=bool(notes))

    def _summary(self, member: State) -> Box:
        names = [state.name for state in self._states if state.cluster == member.cluster]
        return Box(self._group_id(member), member.cluster, labels.listed(names), members=names)

    def _bundles(self, id_of: Callable[[State], str]) -> list[_Bundle]:
        bundles: dict[Move, _Bundle] = {}
        for state in self._states:
            for row in state.all_rows():
                ends = id_of(state), id_of(self._spec.states[row.to or state.name])
                if ends[0] != ends[1]:
                    bundles.setdefault(ends, _Bundle(*ends)).rows.append((state, row))
        return sorted(bundles.values(), key=lambda bundle: not self._is_usual(bundle))

    def _is_usual(self, bundle: _Bundle) -> bool:
        return any(move in self._usual for move in bundle.moves)

    def _drawing(
        self,
        boxes: dict[str, list[Box]],
        notes: list[Note],
        order: list[str],
        bundles: list[_Bundle],
    ) -> Drawing:
        """`order` has the id of each state's box, in the order of reading."""
        drawn = {box.id: box for some in boxes.values() for box in some}
        for crowd in self._crowds([one for one in bundles if one.source in drawn], drawn):
            target, rows = crowd[0].target, [row for bundle in crowd for row in bundle.rows]
            bundles = [one for one in bundles if one not in crowd]
            is_entered = any(one.target == target for one in bundles)
            is_final = target in drawn and drawn[target].is_final
            below = "" if is_entered else crowd[-1 if is_final else 0].source
            notes.append(Note(f"{self._id}n{len(notes)}", self._names(crowd, drawn), below))
            bundles.append(_Bundle(notes[-1].id, target, rows))
        arrows = [
            Arrow(
                f"{self._id}a{number}",
                bundle.source,
                bundle.target,
                labels.rows(bundle.rows),
                bundle.moves,
                self._is_usual(bundle),
                only_peeks=all(row.peek for _, row in bundle.rows),
                leads_back=drawn.keys() >= {bundle.source, bundle.target}
                and order.index(bundle.target) < order.index(bundle.source),
            )
            for number, bundle in enumerate(bundles)
        ]
        initial = order[0] if order[0] in drawn else ""
        return Drawing(self._id, self._title, initial, boxes, notes, arrows)

    def _names(self, crowd: list[_Bundle], drawn: dict[str, Box]) -> list[str]:
        names = [drawn[bundle.source].name for bundle in crowd]
        if len(drawn) < len(self._states):
            return labels.listed(names)
        named = {*names, drawn[crowd[0].target].name}
        return labels.crowd(
            names, [s.name for s in self._states if not s.final and s.name not in named]
        )

    def _crowds(self, bundles: list[_Bundle], drawn: dict[str, Box]) -> list[list[_Bundle]]:
        """Bundles with one target and the same inputs. The usual path keeps its own arrows."""
        alike = defaultdict(list)
        sizes = Counter((bundle.target, frozenset(bundle.inputs)) for bundle in bundles)
        for bundle in bundles:
            if not self._is_usual(bundle):
                alike[bundle.target, frozenset(bundle.inputs)].append(bundle)
        working = sum(not box.is_final for box in drawn.values())
        least = _CROWD - (working < _CROWD)
        return [crowd for key, crowd in alike.items() if sizes[key] >= least and len(crowd) > 2]


def _reading_order(spec: Spec, usual: list[Move]) -> list[State]:
    """The usual path, with each other state soon after the first that leads to it."""
    path = dict.fromkeys([spec.initial, *(target for _, target in usual)])
    depths = {name: 2 * turn for turn, name in enumerate(path)}
    pending = [(depth, name) for name, depth in depths.items()]
    while pending:
        depth, name = heappop(pending)
        for row in spec.states[name].all_rows():
            if row.to and row.to not in depths:
                depths[row.to] = depth + 1
                heappush(pending, (depth + 1, row.to))

    def place(state: State) -> tuple[bool, float]:
        return state.final and state.name not in path, depths.get(state.name, math.inf)

    return sorted(spec.states.values(), key=place)


def _usual_path(spec: Spec) -> list[Move]:
    """The moves of the first example that makes any."""
    own = set(spec.rows())
    for example in spec.examples:
        run = LoopLimitedRun(spec, Stub(), example.options)
        try:
            taken = [pair for written in example.steps for pair in run.send(written.step).rows]
        except (EndlessLoop, Broken):
            continue  # A faulty spec can be drawn too.
        if moves := [(s, row.to) for s, row in taken if row in own and row.to and row.to != s]:
            return list(dict.fromkeys(moves))
    return []
