"""The parts that only a scanner's class has: its lexers, a reader for each state, and `push`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.python import bulk
from streamspec.compiler.emit.python.branches import (
    Block,
    Body,
    chain,
    is_among,
    switch,
    with_out_declared,
)
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.statements import appending, citation, returning, tests_for
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec, State, condition
from streamspec.compiler.model.types import STR
from streamspec.compiler.patterns.pattern import Pattern


@dataclass(frozen=True)
class StateReader:
    state: State
    body: Body


@dataclass(frozen=True)
class ScannerView:
    readers: list[StateReader]
    shortcuts: Body
    """For a chunk that is one run of plain text."""
    ending: Body
    out: str
    """What the list of outputs is called."""


def scanner_view(writer: Writer) -> ScannerView:
    states = writer.spec.states
    readers = [_reader(writer, state) for state in states.values()]

    def ending(row: Row) -> list[str]:
        return appending(writer, row, f"return {writer.value(row.rescan) if row.rescan else None}")

    return ScannerView(
        readers,
        with_out_declared(writer, _shortcuts(writer)),
        switch("self.state", {n: chain(writer, s.rows["eof"], ending) for n, s in states.items()}),
        writer.local("out"),
    )


def _reads_text(rows: tuple[Row, ...]) -> bool:
    return any(term == terms.TEXT for row in rows for term in row.terms())


def _reader(writer: Writer, state: State) -> StateReader:
    def plain(row: Row) -> list[str]:
        if not bulk.takes_runs(state, row):
            return appending(writer, row, "return at" if row.peek else "return at + 1")
        lines, most, known = [], "len(source)", "token.text"
        if buffers := bulk.filling(state, row):
            rooms = [f"max(1, self.{one}_limit - {writer.size(one, '-')})" for one in buffers]
            lines = [f"room = min({', '.join(rooms)})" if rooms[1:] else f"room = {rooms[0]}"]
            most, known = "room", "token.text[:room]"
        lines.append(
            f"text = {known} or self._lexers[{literal(state.name)}].run(source, at, {most})"
        )
        return [*lines, *appending(writer, row, "return at + len(text)")]

    rows = state.rows["text"]
    bodies = {pattern.name: _matched(writer, state, pattern) for pattern in state.patterns}
    reads_one = _reads_text(tuple(row for row in rows if not bulk.takes_runs(state, row)))
    otherwise = (*["text = source[at]"] * reads_one, *chain(writer, rows, plain))
    return StateReader(state, switch("token.name", {"text": otherwise, **bodies}))


def _matched(writer: Writer, state: State, pattern: Pattern) -> Body:
    known: dict[terms.Expression, str] = {terms.TEXT: "token.text"}
    for capture in pattern.captures:
        known[terms.Field(STR, capture)] = f'token.captures.get({literal(capture)}, "")'
    writer = replace(writer, known=known)

    def lines(row: Row) -> list[str]:
        return appending(writer, row, "return at" if row.peek else "return at + len(token.text)")

    return chain(writer, state.rows[pattern.name], lines)


def _nearest_first(spec: Spec) -> list[str]:
    """The states, by their distance from the first, which is a fair guess at how busy each is."""
    order = [spec.initial]
    for name in order:
        targets = dict.fromkeys(row.to for row in spec.states[name].all_rows())
        order += [target for target in targets if target and target not in order]
    return order


def _shortcuts(writer: Writer) -> Body:
    states = writer.spec.states
    shortcuts = [
        (name, list(_shortcut(writer, states[name]))) for name in _nearest_first(writer.spec)
    ]
    sharing: dict[tuple[str, Body], list[str]] = {}
    for name, blocks in shortcuts:
        for block in blocks:
            sharing.setdefault((block.test, block.body), []).append(name)
    runs = tuple(
        Block(" and ".join(filter(None, [is_among("state", names), test])), body)
        for (test, body), names in sharing.items()
    )
    if all(map(_has_a_shortcut_for_any_run, states.values())):
        runs = (*runs[:-1], replace(runs[-1], test=""))
    holds = any(pattern.hold_back for state in states.values() for pattern in state.patterns)
    body = (
        *[Block("text", runs)] * bool(runs),
        *[Block("tail and not text", ("self.held = tail", "return []"))] * holds,
    )
    splitting = (
        "state = self.state",
        "lexer = self._lexers[state]",
        "text, tail = lexer.splits.get(source) or lexer.split(source)",
    )
    return body and (*splitting, *body)


def _has_a_shortcut_for_any_run(state: State) -> bool:
    return all(
        row.statements and bulk.takes_runs(state, row) and not bulk.filling(state, row)
        for row in state.rows["text"]
    )


def _shortcut(writer: Writer, state: State) -> Iterator[Block]:
    for row in state.rows["text"]:
        if row.statements and bulk.takes_runs(state, row):
            buffers = bulk.filling(state, row)
            guard = bulk.with_room(condition(row, state.rows["text"]), buffers)
            tests = tests_for(writer, guard)
            tests += [f"{writer.size(name)} + len(text) <= self.{name}_limit" for name in buffers]
            if guard != terms.FALSE:
                lines = ["self.held = tail", *returning(writer, replace(row, to=None))]
                yield Block(" and ".join(tests), (citation(row), *lines))
