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
)
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.statements import (
    appending,
    citation,
    returning_hastily,
    tests_for,
)
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec, State, condition
from streamspec.compiler.model.types import BOOL, STR
from streamspec.compiler.patterns.pattern import Pattern

_IN_TOKEN: dict[terms.Expression, str] = {
    terms.TEXT: "token.text",
    bulk.ESCAPED_TEXT: "token.escaped",
}


@dataclass(frozen=True)
class StateReader:
    state: State
    body: Body


@dataclass(frozen=True)
class ScannerView:
    readers: list[StateReader]
    shortcuts: Body
    """For a chunk that is one run of plain text."""
    hasty: list[str]
    """The outputs that those make without a constructor."""
    ending: Body
    out: str
    """What the list of outputs is called."""


def scanner_view(writer: Writer) -> ScannerView:
    states = writer.spec.states
    readers = [_reader(writer, state) for state in states.values()]

    def ending(row: Row) -> list[str]:
        return appending(writer, row, f"return {writer.value(row.rescan) if row.rescan else None}")

    hasty = set[str]()
    return ScannerView(
        readers,
        _shortcuts(replace(writer, known=_IN_TOKEN), hasty),
        sorted(hasty),
        switch("self.state", {n: chain(writer, s.rows["eof"], ending) for n, s in states.items()}),
        writer.local("out"),
    )


def _reads_text(rows: tuple[Row, ...]) -> bool:
    return any(term == terms.TEXT for row in rows for term in row.terms())


def _reader(writer: Writer, state: State) -> StateReader:
    def plain(row: Row) -> list[str]:
        if not bulk.takes_runs(state, row):
            return appending(writer, row, "return at" if row.peek else "return at + 1")
        buffers = bulk.filling(state, row)
        rooms = [_room(writer, row, buffer) for buffer in buffers]
        most = f"min({', '.join(rooms)})" if rooms[1:] else [*rooms, "len(source)"][0]
        run = f"self._lexers[{literal(state.name)}].run(source, at, {most})"
        fits = " and ".join(["token.size", *_fitting(writer, row, buffers)])
        found = f"text = token.text if {fits} else {run}"
        return [found, *appending(writer, row, "return at + len(text)")]

    rows = state.rows["text"]
    bodies = {pattern.name: _matched(writer, state, pattern) for pattern in state.patterns}
    reads_one = _reads_text(tuple(row for row in rows if not bulk.takes_runs(state, row)))
    otherwise = (*["text = source[at]"] * reads_one, *chain(writer, rows, plain))
    return StateReader(state, switch("token.name", {"text": otherwise, **bodies}))


def _room(writer: Writer, row: Row, buffer: str) -> str:
    """How many characters of a run the buffer surely takes."""
    room, growth = f"self.{buffer}_limit - {writer.size(buffer)}", bulk.growth(row, buffer)
    return room if growth == 1 else f"({room}) // {growth}"


def _fitting(writer: Writer, row: Row, buffers: list[str]) -> Iterator[str]:
    """Tests that none of the buffers fills up within the token."""
    for buffer in buffers:
        if growth := bulk.growth(row, buffer):
            added = "token.size" if growth == 1 else "len(token.escaped)"
            yield f"{writer.size(buffer)} + {added} <= self.{buffer}_limit"
        else:
            yield writer.test(terms.negation(terms.Full(BOOL, buffer)))


def _matched(writer: Writer, state: State, pattern: Pattern) -> Body:
    known = _IN_TOKEN.copy()
    for capture in pattern.captures:
        known[terms.Field(STR, capture)] = f'token.captures.get({literal(capture)}, "")'
    writer = replace(writer, known=known)

    def lines(row: Row) -> list[str]:
        return appending(writer, row, "return at" if row.peek else "return at + token.size")

    return chain(writer, state.rows[pattern.name], lines)


def _nearest_first(spec: Spec) -> list[str]:
    """The states, by their distance from the first, which is a fair guess at how busy each is."""
    order = [spec.initial]
    for name in order:
        targets = dict.fromkeys(row.to for row in spec.states[name].all_rows())
        order += [target for target in targets if target and target not in order]
    return order


def _shortcuts(writer: Writer, hasty: set[str]) -> Body:
    states = writer.spec.states
    shortcuts = [
        (name, list(_shortcut(writer, states[name], hasty))) for name in _nearest_first(writer.spec)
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
    return (Block("(tail := token.tail) is not None", runs),) * bool(runs)


def _has_a_shortcut_for_any_run(state: State) -> bool:
    return all(
        row.statements
        and bulk.takes_runs(state, row)
        and not bulk.filling(state, row)
        and bulk.usual_case(state, row)[0] == terms.TRUE
        for row in state.rows["text"]
    )


def _shortcut(writer: Writer, state: State, hasty: set[str]) -> Iterator[Block]:
    for row in state.rows["text"]:
        if row.statements and bulk.takes_runs(state, row):
            usual, simpler = bulk.usual_case(state, row)
            buffers, chosen = bulk.filling(state, row), condition(row, state.rows["text"])
            guard = terms.all_of(bulk.with_room(chosen, buffers), usual)
            watched = bulk.watched(state, row, usual)
            if guard != terms.FALSE:
                tests = [*tests_for(writer, guard), *_fitting(writer, simpler, watched)]
                lines = returning_hastily(writer, simpler, hasty)
                yield Block(" and ".join(tests), (citation(row), "self.held = tail", *lines))
