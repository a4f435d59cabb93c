"""Follows every run of a graph together with what a claim remembers of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from streamspec.compiler.check.counterexample import described_run
from streamspec.compiler.check.explore import MAX_STEPS
from streamspec.compiler.check.graph import Edge, Graph, Move
from streamspec.compiler.faults import Position, fault

_Memory = TypeVar("_Memory", bound=Hashable)


@dataclass(slots=True, eq=False)
class _Layer(Generic[_Memory]):
    """The nodes that have been reached with one memory."""

    memory: _Memory
    entered_by: dict[int, tuple[Edge, _Layer[_Memory]] | None] = field(default_factory=dict)
    following: dict[Move, list[_Layer[_Memory]]] = field(default_factory=dict)


class Search(Generic[_Memory]):
    """`remember` gives each memory that a move can leave: none, if no such run takes the move.

    `also` gives a second memory that a run may have at a node, if there is one.
    """

    def __init__(
        self,
        graph: Graph,
        at: Position,
        start: _Memory,
        remember: Callable[[_Memory, Move], Iterable[_Memory]],
        also: Callable[[int, _Memory], _Memory | None] | None = None,
    ) -> None:
        self._graph, self._at, self._remember, self._also = graph, at, remember, also
        self._layers: dict[_Memory, _Layer[_Memory]] = {}
        self._start = self._layer(start)

    def _layer(self, memory: _Memory) -> _Layer[_Memory]:
        if memory not in self._layers:
            self._layers[memory] = _Layer(memory)
        return self._layers[memory]

    def __iter__(self) -> Iterator[tuple[int, _Memory]]:
        """Each node with each memory that it can have, nearest first. It can be read once."""
        self._start.entered_by.update(dict.fromkeys(self._graph.starts))
        pending = [(node, self._start) for node in self._graph.starts]
        for node, layer in pending:
            yield node, layer.memory
            self._spread(node, layer, pending)
            if self._also and (memory := self._also(node, layer.memory)) is not None:
                twin = self._layer(memory)
                twin.entered_by[node] = layer.entered_by[node]
                self._spread(node, twin, pending)
            if len(pending) > MAX_STEPS:
                raise fault(self._at, f"this takes more than {MAX_STEPS:,} steps to prove")

    def _spread(
        self, node: int, layer: _Layer[_Memory], pending: list[tuple[int, _Layer[_Memory]]]
    ) -> None:
        following = layer.following
        for edge in self._graph.edges[node]:
            _, target, move, _ = edge
            if (layers := following.get(move)) is None:
                memories = self._remember(layer.memory, move)
                layers = following[move] = list(map(self._layer, memories))
            for after in layers:
                if target not in after.entered_by:
                    after.entered_by[target] = edge, layer
                    pending.append((target, after))

    def leading_to(self, goals: Iterable[int], memory: _Memory) -> set[int]:
        """Once all is read: the nodes that lead to a goal, both with this memory."""
        sources = {layer: defaultdict[int, list[Any]](list) for layer in self._layers.values()}
        for layer in self._layers.values():
            for node in layer.entered_by:
                for _, target, move, _ in self._graph.edges[node]:
                    for after in layer.following[move]:
                        sources[after][target].append((node, layer))
        wanted = self._layers[memory]
        pending = [(goal, wanted) for goal in goals]
        found = set(pending)
        for node, layer in pending:
            new = set(sources[layer][node]) - found
            found |= new
            pending += new
        return {node for node, layer in found if layer is wanted}

    def path_to(self, node: int, memory: _Memory) -> list[Edge]:
        path, layer = [], self._layers[memory]
        while step := layer.entered_by[node]:
            edge, layer = step
            path.append(edge)
            node = edge.source
        return path[::-1]

    def run_to(self, node: int, memory: _Memory) -> str:
        return described_run(self._graph, self.path_to(node, memory), node)

    def breach(self, node: int, memory: _Memory) -> str:
        return f"the shortest run that breaks it{self.run_to(node, memory)}"

    def first(self, is_bad: Callable[[int, _Memory], bool]) -> str:
        """The shortest run to something bad, if there is one."""
        return next((self.breach(*pair) for pair in self if is_bad(*pair)), "")
