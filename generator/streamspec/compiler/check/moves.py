"""Real inputs worth trying on a spec: chunks that match its patterns, and values for its fields."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

from streamspec.compiler.check.slicing import Slice
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Spec, State
from streamspec.compiler.model.types import Type
from streamspec.compiler.patterns.automaton import plainest
from streamspec.compiler.patterns.pattern import Pattern, next_input
from streamspec.compiler.patterns.tree import Ahead, Node, parts
from streamspec.compiler.run.stubs import sample

_PLAIN = "x~ 0.\n\0"
_FOLLOWERS = ("", " ", "\n", ">", "~")


class Moves:
    """`tracked` names what guards depend on; `probes` are their tests of text against patterns."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self.tracked = Slice(replace(spec, properties=())).tracked
        every = [term for member in spec.machines for row in member.rows() for term in row.terms()]
        # Two facts about two texts can only differ once the texts do.
        asked = (part for term in every if isinstance(term, terms.Fact) for part in term.walk())
        self.tracked |= {part.name for part in asked if isinstance(part, terms.Variable)}
        rescanned = (part for row in spec.rows() if row.rescan for part in row.rescan.walk())
        self.tracked |= {part.name for part in rescanned if isinstance(part, terms.Variable)}
        self._tests = [term for term in every if isinstance(term, terms.Matches)]
        self.probes = tuple(dict.fromkeys(test.test for test in self._tests))
        self._probe_texts = tuple(dict.fromkeys(test.pattern.samples[0] for test in self._tests))
        self.chunks = cache(self._chunks)

    def values(self, name: str, type: Type, plain: Any = None) -> tuple[Any, ...]:
        """One value if no guard depends on it, else one for each way in which it could matter."""
        usual = sample(self._spec, type, name) if plain is None else plain
        if name not in self.tracked:
            return (usual,)
        return (usual, "", *self._probe_texts) if type.is_text else type.values or (usual,)

    def _chunks(self, state_name: str, is_holding: bool) -> list[str]:
        state = self._spec.states[state_name]
        plain = [c for c in _PLAIN if _reads_as(state, c) == "text"][:1]
        if is_holding:
            return plain
        chunks = plain + self._probing(state)
        for pattern in state.patterns:
            is_tested = any(_reads_fields(row.guard) for row in state.rows[pattern.name])
            texts = [text for text in pattern.samples if any(_settled(state, pattern, text))]
            for text in texts if is_tested else texts[:1]:
                chunks += islice(_settled(state, pattern, text), 1 if is_tested else 2)
        if any(_reads_fields(row.guard) for row in state.rows["eof"]):
            chunks += [cut for p in state.patterns for cut in (p.samples[0][:1], p.samples[0][:-1])]
        return list(dict.fromkeys(filter(None, chunks)))

    def _probing(self, state: State) -> list[str]:
        """Samples of the patterns that this state's text is tested against, now or once stored."""
        peeked_to = [self._spec.states[row.to] for row in state.rows["text"] if row.peek and row.to]
        rows = [row for one in (state, *peeked_to) for row in one.all_rows()]
        here = [term for row in rows for term in row.terms()]
        stored = {
            term.variable
            for term in here
            if isinstance(term, terms.Append | terms.Assign) and _reads_fields(term.given)
        }
        return [
            test.pattern.samples[0]
            for test in self._tests
            if (test in here and _reads_fields(test))
            or any(isinstance(part, terms.Variable) and part.name in stored for part in test.walk())
        ]


def _reads_fields(term: terms.Term | None) -> bool:
    return term is not None and any(isinstance(part, terms.Field) for part in term.walk())


def _reads_as(state: State, text: str) -> str | None:
    token = next_input(state.patterns, text, 0, ending=False)
    return token and token[0]


def _settled(state: State, pattern: Pattern, text: str) -> Iterator[str]:
    """The text, with each follower that makes the state read it as the pattern at once."""
    for follower in (*_FOLLOWERS, *_lookaheads(pattern.tree)):
        if _reads_as(state, text + follower) == pattern.name:
            yield text + follower
            if not follower:
                return


def _lookaheads(node: Node) -> list[str]:
    own = [plainest(node.ranges)] if isinstance(node, Ahead) else []
    return own + [character for part in parts(node) for character in _lookaheads(part)]
