"""What only a scanner's class has: a method for the rows of each input, and a table of them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from streamspec.compiler.emit.escape import literal
from streamspec.compiler.emit.python import runs
from streamspec.compiler.emit.python.branches import Block, Body, Method, chain, with_out_declared
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.emit.python.statements import appending, citation, returning
from streamspec.compiler.lower.sharing import fields_in
from streamspec.compiler.lower.terms import Assume
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, Spec, State, condition
from streamspec.compiler.model.types import BOOL
from streamspec.compiler.run.logic import implies

_RUN = "text+"
_ESCAPING = (
    r"""text if text.isprintable() and '"' not in text and "\\" not in text else _escaped(text)"""
)


@dataclass(frozen=True)
class ScannerView:
    methods: list[Method]
    rows: dict[str, str]
    """For each state, the code of its table."""
    passing: dict[str, str]


class _Use(NamedTuple):
    state: State
    input: str

    @property
    def owner(self) -> str:
        """The state, or the parent that it has these rows from."""
        rows = self.state.rows[self.input.removesuffix("+")]
        owners = {self.state.inherited.get((row.input, row.clauses[0].at)) for row in rows}
        return (len(owners) == 1 and owners.pop()) or self.state.name


def scanner_view(writer: Writer, loaded: Spec | None) -> ScannerView:
    """Without the spec as it was `loaded`, no run passes over a match."""
    uses, tables = defaultdict(list), dict[str, dict[str, str]]()
    for state in writer.spec.states.values():
        bodies = dict(_bodies(writer, state))
        tables[state.name] = dict.fromkeys(bodies, "")
        for input, body in bodies.items():
            uses[input if input in (_RUN, "eof") else "", body].append(_Use(state, input))
    methods, passing = [], dict[str, str]()
    for (_, body), some in uses.items():
        methods.append(_method(writer, some, body))
        for use in some:
            tables[use.state.name][use.input] = methods[-1].name
        if loaded and some[0].input == _RUN:
            alike = [*filter(runs.has_plain_text, (loaded.states[use.state.name] for use in some))]
            passing |= _passing(writer, alike, methods)
    rows = {
        state: "{" + ", ".join(f"{literal(key)}: cls.{name}" for key, name in table.items()) + "}"
        for state, table in tables.items()
    }
    return ScannerView(methods, rows, passing)


def _bodies(writer: Writer, state: State) -> Iterator[tuple[str, Body]]:
    for pattern in state.patterns:
        rows = state.rows[pattern.name]
        written = (term for row in rows for term in (row.guard, *row.statements) if term)
        read = {field.name for field in fields_in(written)}
        captures = (name for name in dict.fromkeys(pattern.captures) if name in read)
        found = (f"{name} = text[self._spans[{literal(name)}]]" for name in captures)
        yield pattern.name, (*found, *_taking(writer, rows))
    if whole := runs.run_rows(state):
        yield _RUN, _taking_runs(writer, state, whole)
    for input in "text", "eof":
        if rows := tuple(row for row in state.rows.get(input, ()) if row not in whole):
            yield input, _taking(writer, rows)


def _taking(writer: Writer, rows: tuple[Row, ...]) -> Body:
    def lines(row: Row) -> list[str]:
        code = appending(writer, row)
        code += [f"self._rescan = {writer.value(row.rescan)}"] if row.rescan else []
        ends = (row is rows[-1] and code) or row.reject
        return [citation(row), *code, *["return"] * (not ends)]

    return chain(writer, rows, lines)


def _taking_runs(writer: Writer, state: State, whole: list[Row]) -> Body:
    """It refuses a run within which a buffer would fill up, and one that another row takes."""
    every, opening = state.rows["text"], list[Block | str]()
    known = {runs.ESCAPED_TEXT: writer.local("escaped")} | dict[terms.Expression, str]()
    sizes = dict[tuple[str, str], str]()
    if any(runs.ESCAPED_TEXT in row.terms() for row in whole):
        opening.append(f"{known[runs.ESCAPED_TEXT]} = {_ESCAPING}")
    watched = sorted(item for row in whole for item in runs.filling(state, row).items())
    assumed = [part for row in whole for one in row.terms() for part in _assumed(one)]
    for buffer, is_escaped in dict(watched).items():
        full, size, limit = terms.Full(BOOL, buffer), writer.size(buffer), f"self.{buffer}_limit"
        piece = known[runs.ESCAPED_TEXT] if is_escaped else "text"
        grown = f"{size} + len({piece})"
        needs_room = all(implies(condition(row, every), terms.negation(full)) for row in whole)
        if not needs_room or full in assumed:
            test = f"{grown} > {limit} > {size}" + " and len(text) > 1" * is_escaped
            opening.append(Block(test, ("return None",)))
            continue
        if buffer in writer.long_buffers:
            opening.append(f"{(name := writer.local(f'{buffer}_size'))} = {grown}")
            sizes[buffer, piece] = grown = name
        fits = f"{grown} <= {limit}"
        # One character is taken while there is any room, even if its escape needs more.
        fits = f"({fits} or (len(text) == 1 and {size} < {limit}))" if is_escaped else fits
        known[terms.negation(full)], known[full] = fits, f"(not {fits})"
    writer, rows = replace(writer, known=known, sizes=sizes), {row: row for row in whole}
    if len(whole) < len(every):
        rows = {replace(row, guard=condition(row, every)): row for row in whole}

    def lines(row: Row) -> list[str]:
        if row not in rows:
            return ["return None"]
        return [citation(rows[row]), *returning(writer, runs.ending_at_its_output(row))]

    others = [row for row in every if row not in whole]
    return with_out_declared(writer, (*opening, *chain(writer, (*rows, *others[:1]), lines)))


def _assumed(term: terms.Term) -> Iterator[terms.Term]:
    return term.walk() if isinstance(term, Assume) else iter(())


def _method(writer: Writer, uses: list[_Use], body: Body) -> Method:
    first = uses[0]
    inputs = list(dict.fromkeys(use.input.replace(_RUN, "run") for use in uses))
    input = "_or_".join(inputs) if len(inputs) == 2 else inputs[0]
    names = [f"{input}_in_{one.removeprefix('in_')}" for one in (first.owner, first.state.name)]
    names += [f"{input}_in_{first.state.name}_itself"]
    is_general = any(use.owner != first.owner for use in uses) and first.input != _RUN
    name = writer.new_method(*[f"on_{input}"] * is_general, *names)
    if first.input == _RUN:
        return Method(name, ["self", "text: str"], "list[Output] | None", body=body)
    text, out = "held" if input == "eof" else "text", writer.local("out")
    return Method(name, ["self", f"{text}: str", f"{out}: list[Output]"], "None", body=body)


def _passing(writer: Writer, alike: list[State], methods: list[Method]) -> dict[str, str]:
    """The last of the `methods` takes the runs of these states. A guarded form may be added."""
    names = [state.name for state in alike]
    found = {state.name: list(runs.passing(state, names)) for state in alike}
    if all(target == name for name, some in found.items() for _, target, _ in some):
        return {}
    guard = terms.all_of(*dict.fromkeys(one for some in found.values() for *_, one in some))
    if guard != terms.TRUE:
        run = methods[-1]
        body = (f"return self.{run.name}(text) if {writer.test(guard)} else None",)
        methods.append(replace(run, name=writer.new_method(f"mixed{run.name}"), body=body))
    return {
        name: f"(cls.{methods[-1].name}, {literal({one: target for one, target, _ in some})})"
        for name, some in found.items()
    }
