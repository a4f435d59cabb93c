"""Writes the shortcuts of `push`, each of which takes a whole chunk that a scanner only passes on.

States whose rows for plain text have the same code share a shortcut. A match whose row has that
code too, and leads to such a state, is part of the run: so is a quote in JSON.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.python import bulk
from streamspec.compiler.emit.python.branches import Block, Body
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.statements import citation, returning_hastily, tests_for
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Spec

_IN_TOKEN: dict[terms.Expression, str] = {
    terms.TEXT: "token.run",
    bulk.ESCAPED_TEXT: "token.escaped",
}


@dataclass(frozen=True)
class Shortcuts:
    body: Body
    by_state: dict[str, tuple[str, dict[str, str]]]
    """The name of its shortcut, and where each input leads that the shortcut takes."""
    hasty: list[str]
    """The outputs that are made without a constructor."""


def shortcuts(writer: Writer) -> Shortcuts:
    writer, states = replace(writer, known=_IN_TOKEN), writer.spec.states
    sharing: dict[tuple[bulk.Usual, ...], list[str]] = {}
    for name in _nearest_first(writer.spec):
        if cases := tuple(bulk.usual_cases(states[name])):
            sharing.setdefault(cases, []).append(name)
    blocks, by_state, hasty = [], dict[str, tuple[str, dict[str, str]]](), set[str]()
    for cases, names in sharing.items():
        targets = {name: dict(_passing(writer.spec, name, cases, names)) for name in names}
        by_state |= {name: (names[0], targets[name]) for name in names}
        moves = any(target != name for name in names for target in targets[name].values())
        for case in cases:
            tests = [
                f"shortcut == {literal(names[0])}",
                *tests_for(writer, case.guard),
                *bulk.fitting(writer, case.row, case.watched, "token.run_size", "token.escaped"),
            ]
            moving = ["self.held = token.tail", *["self.state = token.state"] * moves]
            lines = citation(case.row), *moving, *returning_hastily(writer, case.row, hasty)
            blocks.append(Block(" and ".join(tests), lines))
    if blocks and all(case.always_applies for cases in sharing for case in cases):
        blocks[-1] = replace(blocks[-1], test="")
    test = "(shortcut := token.shortcut)" if any(b.test for b in blocks) else "token.shortcut"
    body = (Block(f"{test} is not None", tuple(blocks)),) * bool(blocks)
    return Shortcuts(body, by_state, sorted(hasty))


def _passing(
    spec: Spec, name: str, cases: tuple[bulk.Usual, ...], alike: list[str]
) -> Iterator[tuple[str, str]]:
    yield "text", name
    state = spec.states[name]
    for pattern in state.patterns:
        first, *others = (case.row_like_it(state.rows[pattern.name]) for case in cases)
        if first and (first.to or name) in alike and all(row == first for row in others):
            yield pattern.name, first.to or name


def _nearest_first(spec: Spec) -> list[str]:
    """The states, by their distance from the first, which is a fair guess at how busy each is."""
    order = [spec.initial]
    for name in order:
        targets = dict.fromkeys(row.to for row in spec.states[name].all_rows())
        order += [target for target in targets if target and target not in order]
    return order
