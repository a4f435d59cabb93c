"""Decides which `text` rows give the same result on a whole run as on each character in turn."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from streamspec.compiler.lower.terms import Assume
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, State, condition
from streamspec.compiler.model.terms import TEXT, Expression, Statement, Term
from streamspec.compiler.model.types import BOOL, STR
from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.pattern import automaton
from streamspec.compiler.run.logic import implies

ESCAPED_TEXT = terms.Escaped(STR, TEXT)
_RUNS = (TEXT, ESCAPED_TEXT)
_SHORT_MATCH = 2


def run_rows(state: State) -> list[Row]:
    return [row for row in state.rows.get("text", ()) if _takes_runs(state, row)]


def _takes_runs(state: State, row: Row) -> bool:
    if row.peek or row.reject or row.to not in (None, state.name):
        return False
    changes, emits, fixed = [], [], list[Term]()
    for guard, statement in terms.guarded(row.statements):
        match statement:
            case terms.Append(name, given) if given in _RUNS:
                changes.append((name, guard))
            case terms.Assign(name, terms.Constant()) if name not in filling(state, row):
                changes.append((name, guard))
            case terms.Emit(_, arguments, int(at)) if arguments[at] in _RUNS:
                emits.append(guard)
                fixed += [*arguments[:at], *arguments[at + 1 :]]
            case terms.Drop() | Assume():
                pass
            case _:
                return False
    # Guards may watch a buffer fill up, since a run is refused if they would change within it.
    fixed += (_with_room(guard, filling(state, row)) for guard in _guards(state, row))
    rivals = [(a, b) for (one, a), (other, b) in combinations(changes, 2) if one == other]
    return (
        _are_steady(fixed, _changed(row))
        and not _asks_if_it_has_filled(row.statements)
        and all(implies(a, terms.negation(b)) for a, b in (*rivals, *combinations(emits, 2)))
    )


def filling(state: State, row: Row) -> dict[str, bool]:
    """The buffers whose limits must cut a run short, and whether each takes it escaped."""
    parts = (part for guard in _guards(state, row) for part in guard.walk())
    asked = {part.buffer for part in parts if isinstance(part, terms.Full)}
    grown = [one for one in row.terms() if isinstance(one, terms.Append) and one.variable in asked]
    escaped = {one.variable for one in grown if one.given == ESCAPED_TEXT}
    return {one.variable: one.variable in escaped for one in grown}


def ending_at_its_output(row: Row) -> Row:
    """It gives at most one, so those that follow an output are its alternatives."""
    statements = list(row.statements)
    while True:
        match statements:
            case [*_, terms.If(then=[terms.Emit()], otherwise=[]) as first, last] if all(
                isinstance(one, terms.Emit) for _, one in terms.guarded([last])
            ):
                statements[-2:] = [replace(first, otherwise=(last,))]
            case _:
                return replace(row, statements=tuple(statements), to=None)


def has_plain_text(state: State) -> bool:
    """If nearly any character may begin a match, the lexer looks for no runs."""
    starts = automaton(state.patterns).branches
    return sum(high - low for (low, high), _ in starts) < tree.LAST_CHARACTER // 2


def passing(state: State, alike: Container[str]) -> Iterator[tuple[str, str, Expression]]:
    """Short matches that do what plain text does, such as a quote or an escape in JSON.

    Each comes with the state that it leads to, among those `alike`, and the guard for that.
    """
    plain = run_rows(state)
    for pattern in state.patterns if len(plain) == 1 else ():
        rows = state.rows[pattern.name]
        for row in rows if tree.shortest(pattern.tree) <= _SHORT_MATCH else ():
            target, guard = row.to or state.name, condition(row, rows)
            is_plain = _deeds(row) == _deeds(plain[0]) and not (row.peek or row.reject)
            if is_plain and target in alike and _are_steady([guard], _changed(row)):
                yield pattern.name, target, guard
                break


def _deeds(row: Row) -> list[Statement]:
    return [one for one in row.statements if not isinstance(one, terms.Drop)]


def _changed(row: Row) -> set[str]:
    return {one.variable for one in row.terms() if isinstance(one, terms.Append | terms.Assign)}


def _with_room(guard: Expression, buffers: Iterable[str]) -> Expression:
    full = [terms.Full(BOOL, buffer) for buffer in buffers]
    return terms.assuming(guard, lambda test: False if test in full else None)


def _asks_if_it_has_filled(statements: Iterable[Statement]) -> bool:
    """The answer would differ for the last character of a run that just fits."""
    grown = set()
    for term in (term for statement in statements for term in statement.walk()):
        if isinstance(term, terms.Append):
            grown.add(term.variable)
        elif isinstance(term, terms.Full) and term.buffer in grown:
            return True
    return False


def _guards(state: State, row: Row) -> list[Expression]:
    """Those that choose the row, and those that choose its statements."""
    own = [term.guard for term in row.terms() if isinstance(term, terms.If | Assume)]
    return [other.guard for other in state.rows["text"] if other.guard] + own


def _are_steady(values: Iterable[Term], changed: Container[str]) -> bool:
    """They are the same for each character of a run."""
    for term in (part for value in values for part in value.walk()):
        match term:
            case terms.Variable(name=name) | terms.Full(buffer=name) if name in changed:
                return False
            case terms.Field() | terms.Function():
                return False
    return True
