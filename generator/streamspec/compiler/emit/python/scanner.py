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
from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.lexer import Lexer, lexer
from streamspec.compiler.patterns.pattern import Pattern

# Up to this many `in` tests are quicker than one search with `re`.
_MOST_FIRST_CHARACTERS = 4


@dataclass(frozen=True)
class NamedLexer:
    name: str
    patterns: tuple[Pattern, ...]
    expressions: Lexer


@dataclass(frozen=True)
class StateReader:
    state: State
    lexer: NamedLexer | None
    body: Body


@dataclass(frozen=True)
class ScannerView:
    lexers: list[NamedLexer]
    readers: list[StateReader]
    shortcuts: Body
    """For a chunk that is one run of plain text."""
    ending: Body
    out: str
    """What the list of outputs is called."""


def scanner_view(writer: Writer) -> ScannerView:
    states = writer.spec.states
    lexers: dict[tuple[Pattern, ...], NamedLexer] = {}
    for state in states.values():
        if state.patterns and state.patterns not in lexers:
            name = f"_{state.name.upper()}_LEXER"
            lexers[state.patterns] = NamedLexer(name, state.patterns, lexer(state.patterns))
    readers = [_reader(writer, state, lexers.get(state.patterns)) for state in states.values()]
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
        list(lexers.values()),
        readers,
        with_out_declared(writer, blocks),
        switch("self.state", {n: chain(writer, s.rows["eof"], ending) for n, s in states.items()}),
        writer.local("out"),
    )


def _reads_text(rows: tuple[Row, ...]) -> bool:
    return any(term == terms.TEXT for row in rows for term in row.terms())


def _reader(writer: Writer, state: State, lexer: NamedLexer | None) -> StateReader:
    def plain(row: Row) -> list[str]:
        if not bulk.takes_runs(state, row):
            return appending(writer, row, "return at" if row.peek else "return at + 1")
        stop = f"{lexer.name}.run_end(source, at)" if lexer else "len(source)"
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
    return StateReader(state, lexer, (*body, *chain(writer, rows, plain)))


def _matched(writer: Writer, state: State, pattern: Pattern) -> Body:
    known: dict[terms.Expression, str] = {terms.TEXT: "found[0]"}
    for capture in pattern.groups.values():
        groups = [f"found[{literal(g)}]" for g, name in pattern.groups.items() if name == capture]
        known[terms.Field(STR, capture)] = f"({' or '.join([*groups, literal('')])})"
        if len(groups) == 1 and capture in tree.certain_captures(pattern.tree):
            known[terms.Field(STR, capture)] = groups[0]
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
    body: Body = ('text, tail = source, ""',)
    if lexer := reader.lexer:
        split = (f"text, tail = {lexer.name}.split(source)",)
        body = (*body, Block(test, split)) if (test := _may_start(lexer)) else split
    only_tail = Block("tail", ("self.held = tail", "return []"), follows=True)
    return (*body, Block("text", tuple(blocks)), *[only_tail] * bool(lexer))


def _may_start(lexer: NamedLexer) -> str:
    """A test that is quicker than a search, or nothing."""
    first = lexer.expressions.first
    if sum(high - low + 1 for low, high in first) > _MOST_FIRST_CHARACTERS:
        return ""
    characters = [chr(code) for low, high in first for code in range(low, high + 1)]
    return " or ".join(f"{literal(character)} in source" for character in reversed(characters))
