"""The parts that only a scanner's class has: its lexers, a reader for each state, and `push`."""

from dataclasses import dataclass, replace

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.python import bulk
from streamspec.compiler.emit.python.branches import Body, chain, switch
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.shortcuts import Shortcuts, shortcuts
from streamspec.compiler.emit.python.statements import appending
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, State
from streamspec.compiler.model.types import BOOL, STR
from streamspec.compiler.patterns.pattern import Pattern

_OF_A_RUN: dict[terms.Expression, str] = {bulk.ESCAPED_TEXT: "_escaped(text)"}


@dataclass(frozen=True)
class StateReader:
    state: State
    body: Body


@dataclass(frozen=True)
class ScannerView:
    readers: list[StateReader]
    shortcuts: Shortcuts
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
        shortcuts(writer),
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
        rooms = [_room(writer, state, row, buffer) for buffer in buffers]
        most = f"min({', '.join(rooms)})" if rooms[1:] else [*rooms, "len(source)"][0]
        run = f"self._lexers[{literal(state.name)}].run(source, at, {most})"
        fits = bulk.fitting(writer, row, buffers, "token.size", "_escaped(token.text)")
        found = f"text = token.text if {' and '.join(['token.size', *fits])} else {run}"
        return [found, *appending(replace(writer, known=_OF_A_RUN), row, "return at + len(text)")]

    rows = state.rows["text"]
    bodies = {pattern.name: _matched(writer, state, pattern) for pattern in state.patterns}
    reads_one = _reads_text(tuple(row for row in rows if not bulk.takes_runs(state, row)))
    otherwise = (*["text = source[at]"] * reads_one, *chain(writer, rows, plain))
    return StateReader(state, switch("token.name", {"text": otherwise, **bodies}))


def _room(writer: Writer, state: State, row: Row, buffer: str) -> str:
    """How many characters of a run the buffer surely takes."""
    room, growth = f"self.{buffer}_limit - {writer.size(buffer)}", bulk.growth(row, buffer)
    if growth > 1:
        room = f"({room}) // {growth}"
    if bulk.runs_on_when_full(state, row, buffer):
        return f"len(source) if {writer.test(terms.Full(BOOL, buffer))} else {room}"
    return room


def _matched(writer: Writer, state: State, pattern: Pattern) -> Body:
    known: dict[terms.Expression, str] = {terms.TEXT: "token.text"}
    for capture in pattern.captures:
        known[terms.Field(STR, capture)] = f'token.captures.get({literal(capture)}, "")'
    writer = replace(writer, known=known)

    def lines(row: Row) -> list[str]:
        return appending(writer, row, "return at" if row.peek else "return at + token.size")

    return chain(writer, state.rows[pattern.name], lines)
