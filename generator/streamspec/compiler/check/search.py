"""Follows every run of a graph together with what a claim remembers of it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from streamspec.compiler.check.counterexample import described_run
from streamspec.compiler.check.explore import MAX_STEPS
from streamspec.compiler.check.graph import Edge, Graph, Move
from streamspec.compiler.faults import Position, fault

_Memory = TypeVar("_Memory", bound=Hashable)


@dataclass(slots=True)
class _Layer(Generic[_Memory]):
    """The nodes that have been reached with one memory."""

    memory: _Memory
    entered_by: dict[int, tuple[Edge, _Layer[_Memory]] | None] = field(default_factory=dict)
    following: dict[Move, list[_Layer[_Memory]]] = field(default_factory=dict)


class Search(Generic[_Memory]):
    """`remember` gives each memory that a move can leave: none, if no such run takes the move."""

    def __init__(
        self,
        graph: Graph,
        at: Position,
        start: _Memory,
        remember: Callable[[_Memory, Move], Iterable[_Memory]],
    ) -> None:
        self._graph, self._at, self._remember = graph, at, remember
        self._layers: dict[_Memory, _Layer[_Memory]] = {}
        self._start = self._layer(start)

    def _layer(self, memory: _Memory) -> _Layer[_Memory]:
        if memory not in self._layers:
            self._layers[memory] = _Layer(memory)
        return self._layers[memory]

    def __iter__(self) -> Iterator[tuple[int, _Memory]]:
        """Each node with each memory that it can have, nearest first."""
        edges = self._graph.edges
        self._start.entered_by.update(dict.fromkeys(self._graph.starts))
        pending = [(node, self._start) for node in self._graph.starts]
        for node, layer in pending:
            memory, following = layer.memory, layer.following
            yield node, memory
            for edge in edges[node]:
                _, target, move, _ = edge
                if (layers := following.get(move)) is None:
                    layers = following[move] = list(map(self._layer, self._remember(memory, move)))
                for after in layers:
                    if target not in after.entered_by:
                        after.entered_by[target] = edge, layer
                        pending.append((target, after))
            if len(pending) > MAX_STEPS:
                raise fault(self._at, f"this takes more than {MAX_STEPS:,} steps to prove")

    def path_to(self, node: int, memory: _Memory) -> list[Edge]:
        path, layer = [], self._layers[memory]
        while step := layer.entered_by[node]:
            edge, layer = step
            path.append(edge)
            node = edge.source
        return path[::-1]

    def run_to(self, node: int, memory: _Memory) -> str:
        return described_run(self._graph, self.path_to(node, memory), node)

    def first(self, is_bad: Callable[[int, _Memory], bool]) -> str:
        """The shortest run to something bad, if there is one."""
        for node, memory in self:
            if is_bad(node, memory):
                return f"the shortest run that breaks it{self.run_to(node, memory)}"
        return ""
