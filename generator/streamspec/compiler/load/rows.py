"""Reads the states, with groups and defaults expanded into a row for each input."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from streamspec.compiler.faults import Faults, already_reported, fault, unknown
from streamspec.compiler.load.code import one_line
from streamspec.compiler.load.declarations import about
from streamspec.compiler.load.document import Table, Text
from streamspec.compiler.load.expressions import Reader
from streamspec.compiler.load.statements import Expander, parsed
from streamspec.compiler.model.spec import Row, State
from streamspec.compiler.model.terms import TRUE, Expression, Statement
from streamspec.compiler.model.types import STR
from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.pattern import Pattern

MAX_GROUP_DEPTH = 8
MAX_ROWS = 20_000


class StateReader:
    """`unsure` names the states that have a faulty row, and so may only seem to lack one."""

    def __init__(self, source: Table, reader: Reader, expander: Expander, faults: Faults) -> None:
        self._source, self._reader, self._expander, self._faults = source, reader, expander, faults
        self._spec = reader.spec
        self._rows: dict[tuple[int, str], Row | None] = {}
        self._count = 0
        self._sure = True
        self._used_groups: set[str] = set()
        self.unsure: set[str] = set()

    def states(self) -> dict[str, State]:
        defaults = self._by_input(self._expanded(self._source["defaults"], ()))
        defaults_are_sure, states = self._sure, {}
        for name, entry in self._source["states"].items():
            self._sure = defaults_are_sure and not entry.faulty
            states[str(name)] = self._state(name, entry, defaults)
            if not self._sure:
                self.unsure.add(name)
        for name in self._source["groups"]:
            if name not in self._used_groups and not self.unsure:
                self._faults.add(name.at, f"no state uses the group {name!r}")
        return states

    def _state(self, name: Text, entry: Table, defaults: dict[str, tuple[Row, ...]]) -> State:
        written = self._expanded(entry.get("rows", ()), ())
        others = [input for input in self._spec.required_inputs if input not in defaults]
        if any(input == "any" for _, input in written):
            for row, input in written:
                if input != "any":
                    self._faults.add(row.at, "a state with a row for 'any' has no other row")
            written = [(row, one) for row, input in written if input == "any" for one in others]
        own = self._by_input(written)
        rows = own | {input: rows for input, rows in defaults.items() if input not in own}
        attributes = {}
        for attribute, guard in entry.get("attributes", {}).items():
            with self._faults.caught():
                self._known(attribute, "attribute", self._spec.attributes)
                fields = {"held": STR} if self._spec.is_scanner else {}
                attributes[str(attribute)] = replace(self._reader.on(guard), fields=fields).guard()
        patterns = self._ordered([self._spec.patterns[n] for n in rows if n in self._spec.patterns])
        cluster, final = one_line(entry.get("cluster", "")), entry.get("final", False)
        return State(
            str(name), name.at, rows, patterns, attributes, final, cluster, (), about(entry)
        )

    def _known(self, name: Text, what: str, known: Iterable[str]) -> str:
        if name in self._reader.broken:
            raise already_reported()
        if name not in known:
            raise fault(name.at, unknown(what, name, known))
        return str(name)

    def _expanded(self, rows: Iterable[Table], users: tuple[str, ...]) -> list[tuple[Table, str]]:
        """Each written row, once for each of its inputs."""
        expanded = []
        for row in rows:
            found = []
            with self._faults.caught():
                found = self._used(row, users) if "use" in row else self._inputs(row)
            self._sure &= bool(found) and not row.faulty
            expanded += found
            self._count += len(found) + 1
            if self._count > MAX_ROWS:
                self._faults.add(self._source.at, f"the spec expands to over {MAX_ROWS:,} rows")
                self._faults.raise_any()
        return expanded

    def _used(self, row: Table, users: tuple[str, ...]) -> list[tuple[Table, str]]:
        name = self._known(row["use"], "group", self._source["groups"])
        self._used_groups.add(name)
        if row.keys() - {"use", "except", "about"}:
            raise fault(row.at, "a row with 'use' takes only 'except' and 'about'")
        if name in users or len(users) == MAX_GROUP_DEPTH:
            why = "uses itself" if name in users else "is nested too deeply"
            raise fault(row["use"].at, f"the group {name!r} {why}")
        rows = self._expanded(self._source["groups"][name], (*users, name))
        inputs = {input for _, input in rows}
        left_out = [self._known(one, f"row in {name} for", inputs) for one in row.get("except", ())]
        return [(written, input) for written, input in rows if input not in left_out]

    def _inputs(self, row: Table) -> list[tuple[Table, str]]:
        spec = self._spec
        if not row.get("input") and not row.get("match"):
            raise already_reported() if row.faulty else fault(row.at, "the row names no input")
        if "except" in row:
            raise fault(row.at, "'except' goes with 'use'")
        if "match" in row and not spec.is_scanner:
            raise fault(row["match"].at, "only a scanner's rows have 'match'")
        inputs = [
            self._known(n, "input", (*spec.required_inputs, "any")) for n in row.get("input", ())
        ]
        for name in row.get("match", ()):
            inputs.append(self._known(name, "pattern", spec.patterns))
            if not tree.shortest(spec.patterns[name].tree):
                raise fault(name.at, f"the pattern {name!r} can match nothing, so it is no input")
        return [(row, input) for input in dict.fromkeys(inputs)]

    def _by_input(self, written: list[tuple[Table, str]]) -> dict[str, tuple[Row, ...]]:
        rows = defaultdict(list)
        for table, input in written:
            if (id(table), input) not in self._rows:
                self._rows[id(table), input] = self._row(table, input)
            if row := self._rows[id(table), input]:
                rows[input].append(row)
            self._sure &= row is not None
        return {
            input: tuple(sorted(dict.fromkeys(some), key=lambda row: row.guard is None))
            for input, some in rows.items()
        }

    def _row(self, table: Table, input: str) -> Row | None:
        """A row is kept despite a fault in what it does, so that its state can still be checked."""
        spec, faults = self._spec, self._faults
        if input == "any":
            faults.add(table.at, "'any' cannot be a default")
            return None
        reader = replace(self._reader, fields=spec.fields_of(input), input=input)
        keys: dict[str, Any] = {}
        with faults.caught():
            if "to" in table:
                keys["to"] = self._known(table["to"], "state", spec.state_type.values)
        with faults.caught():
            if "reject" in table:
                keys["reject"] = self._known(table["reject"], "rejection", spec.all_rejections)
        with faults.caught():
            keys["statements"] = self._statements(table, reader)
        with faults.caught():
            keys["rescan"] = self._rescan(table, input, reader)
        with faults.caught():
            _check_keys(table, reads_text=input not in (*spec.inputs, "eof"))
        with faults.caught():
            written = table.get("if")
            guard = reader.on(written).guard() if written not in (None, "otherwise") else TRUE
            return Row(
                table.at,
                input,
                None if written == "otherwise" else guard,
                peek=table.get("peek", False),
                about=about(table),
                written_if=one_line(written or ""),
                written_do="; ".join(map(one_line, table.get("do", ()))),
                **keys,
            )
        return None

    def _statements(self, table: Table, reader: Reader) -> tuple[Statement, ...]:
        statements = []
        for code, node in parsed(table.get("do", ())):
            with self._faults.caught():
                statements += self._expander.expand(replace(reader, code=code), node)
        return tuple(statements)

    def _rescan(self, table: Table, input: str, reader: Reader) -> Expression | None:
        if "rescan" not in table:
            return None
        if input != "eof" or not self._spec.is_scanner:
            raise fault(table["rescan"].at, "only a scanner's eof row can rescan")
        reader = reader.on(table["rescan"])
        return reader.value(reader.code.expression(), STR)

    def _ordered(self, patterns: list[Pattern]) -> tuple[Pattern, ...]:
        sorter = TopologicalSorter[Pattern](dict.fromkeys(patterns, ()))
        for pattern in patterns:
            sorter.add(pattern, *(other for other in patterns if pattern.yields_to(other)))
        try:
            return tuple(sorter.static_order())
        except CycleError as error:
            circle = error.args[1]
            names = " and ".join(sorted({pattern.name for pattern in circle}))
            self._faults.add(circle[0].at, f"{names} are fallbacks of each other")
            return tuple(patterns)


def _check_keys(row: Table, reads_text: bool) -> None:
    if "reject" in row and row.keys() & {"do", "to", "peek", "rescan"}:
        raise fault(row.at, "a row that rejects changes nothing, so it has no 'do' or 'to'")
    if row.get("peek") and not reads_text:
        raise fault(row.at, "only a row for a scanner's text or pattern can peek")
