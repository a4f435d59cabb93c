"""The parts that only a scanner's class has: its lexers, a reader for each state, and `push`."""

from dataclasses import dataclass, replace

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.python import bulk
from streamspec.compiler.emit.python.branches import (
    Block,
    Body,
    chain,
    citation,
    is_among,
    switch,
    with_out_declared,
)
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.statements import appending, returning, tests_for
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
    shortcuts = {reader.state.name: _shortcut(writer, reader) for reader in readers}
    busy = [name for name in _nearest_first(writer.spec) if shortcuts[name]]
    # A state with several rows for runs has the most tests still to make, so it is tried first.
    busy.sort(key=lambda n: -sum(bulk.takes_runs(states[n], row) for row in states[n].rows["text"]))
    blocks = tuple(
        Block(is_among("self.state", [name]), shortcuts[name], follows=name != busy[0])
        for name in busy
    )

    def ending(row: Row) -> list[str]:
        return appending(writer, row, f"return {writer.value(row.rescan) if row.rescan else None}")

    return ScannerView(
        readers,
        with_out_declared(writer, blocks),
        switch("self.state", {n: chain(writer, s.rows["eof"], ending) for n, s in states.items()}),
        writer.local("out"),
    )


def _reads_text(rows: tuple[Row, ...]) -> bool:
    return any(term == terms.TEXT for row in rows for term in row.terms())


def _reader(writer: Writer, state: State) -> StateReader:
    def plain(row: Row) -> list[str]:
        if not bulk.takes_runs(state, row):
            return appending(writer, row, "return at" if row.peek else "return at + 1")
        stop = f"{_lexer(state)}.run_end(source, at)" if state.patterns else "len(source)"
        for buffer in bulk.filling(state, row):
            stop = f"min({stop}, at + max(1, self.{buffer}_limit - {writer.size(buffer, '-')}))"
        if not _reads_text((row,)):
            return appending(writer, row, f"return {stop}")
        return [f"text = source[at : {stop}]", *appending(writer, row, "return at + len(text)")]

    body: list[Block | str] = []
    if state.patterns:
        matches = {pattern.name: _matched(writer, state, pattern) for pattern in state.patterns}
        if len(set(matches.values())) > 2:
            body.append(Block("found", ("pattern = found.lastgroup", *switch("pattern", matches))))
        else:
            body.append(Block("found", switch("found.lastgroup", matches)))
    rows = state.rows["text"]
    if _reads_text(tuple(row for row in rows if not bulk.takes_runs(state, row))):
        body.append("text = source[at]")
    return StateReader(state, (*body, *chain(writer, rows, plain)))


def _matched(writer: Writer, state: State, pattern: Pattern) -> Body:
    known: dict[terms.Expression, str] = {terms.TEXT: "found[0]"}
    for capture in pattern.groups.values():
        known[terms.Field(STR, capture)] = f"_captured(found, {literal(capture)})"
    writer = replace(writer, known=known)

    def lines(row: Row) -> list[str]:
        return appending(writer, row, "return at" if row.peek else "return found.end()")

    return chain(writer, state.rows[pattern.name], lines)


def _nearest_first(spec: Spec) -> list[str]:
    """The states, by their distance from the first, which is a fair guess at how busy each is."""
    order = [spec.initial]
    for name in order:
        targets = dict.fromkeys(row.to for row in spec.states[name].all_rows())
        order += [target for target in targets if target and target not in order]
    return order


def _shortcut(writer: Writer, reader: StateReader) -> Body:
    state, blocks = reader.state, []
    for row in state.rows["text"]:
        if row.statements and bulk.takes_runs(state, row):
            buffers = bulk.filling(state, row)
            guard = bulk.with_room(condition(row, state.rows["text"]), buffers)
            tests = tests_for(writer, guard)
            tests += [f"{writer.size(name)} + len(text) <= self.{name}_limit" for name in buffers]
            if guard != terms.FALSE:
                lines = ["self.held = tail", *returning(writer, row)]
                blocks.append(Block(" and ".join(tests), (citation(row), *lines)))
    if not blocks:
        return ()
    split = f"{_lexer(state)}.split(source)" if state.patterns else 'source, ""'
    only_tail = Block("tail", ("self.held = tail", "return []"), follows=True)
    return (
        f"text, tail = {split}",
        Block("text", tuple(blocks)),
        *[only_tail] * bool(state.patterns),
    )


def _lexer(state: State) -> str:
    return f"self._lexers[{literal(state.name)}]"
