"""Decides which `text` rows give the same result on a whole run as on each character in turn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.lower.sharing import substituted
from streamspec.compiler.lower.terms import Perform
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, State, condition
from streamspec.compiler.model.terms import TEXT, Expression, Statement, Term
from streamspec.compiler.model.types import BOOL, STR
from streamspec.compiler.run.logic import implies

ESCAPED_TEXT = terms.Escaped(STR, TEXT)
_RUNS = (TEXT, ESCAPED_TEXT)
_LONGEST_ESCAPE = len(r"\u0000")


def takes_runs(state: State, row: Row) -> bool:
    if row.peek or row.reject or row.to not in (None, state.name):
        return False
    if _asks_if_it_has_filled(row.statements):
        return False
    changed, emits, fixed = [], [], list[Term]()
    for guard, statement in terms.guarded(row.statements):
        match statement:
            case terms.Append(name, given) if given in _RUNS:
                changed.append((name, guard))
            case terms.Assign(name, terms.Constant()):
                changed.append((name, guard))
            case terms.Emit(_, arguments, int(at)) if arguments[at] in _RUNS:
                emits.append(guard)
                fixed += [*arguments[:at], *arguments[at + 1 :]]
            case terms.Drop():
                pass
            case _:
                return False
    # Guards may watch a buffer fill up, since a run is cut where they would change.
    unchanging = [part for term in fixed for part in term.walk()]
    for guard in _guards(state, row):
        unchanging += with_room(guard, filling(state, row)).walk()
    names = [name for name, _ in changed]
    rivals = [(a, b) for (one, a), (other, b) in combinations(changed, 2) if one == other]
    return not any(_varies(part, names) for part in unchanging) and all(
        implies(one, terms.negation(other)) for one, other in (*rivals, *combinations(emits, 2))
    )


def filling(state: State, row: Row) -> list[str]:
    """The buffers whose limits must cut a run short."""
    parts = (part for guard in _guards(state, row) for part in guard.walk())
    asked = {part.buffer for part in parts if isinstance(part, terms.Full)}
    grown = dict.fromkeys(one.variable for one in row.terms() if isinstance(one, terms.Append))
    return [buffer for buffer in grown if buffer in asked]


def runs_on_when_full(state: State, row: Row, buffer: str) -> bool:
    """Whether the row is also taken once the buffer is full, which then need not cut a run."""
    if implies(condition(row, state.rows["text"]), terms.negation(terms.Full(BOOL, buffer))):
        return False
    assigned = [one.variable for one in row.terms() if isinstance(one, terms.Assign)]
    changed = assigned + [one.variable for one in row.terms() if isinstance(one, terms.Append)]
    steady = [terms.Full(BOOL, name) for name in filling(state, row) if name not in assigned]
    parts = (part for guard in _guards(state, row) for part in guard.walk())
    return not any(_varies(part, changed) for part in parts if part not in steady)


def growth(row: Row, buffer: str) -> int:
    """The most that one character of a run adds to the buffer."""
    appended = (one for one in row.terms() if isinstance(one, terms.Append))
    given = (one.given for one in appended if one.variable == buffer)
    return max((_LONGEST_ESCAPE if text == ESCAPED_TEXT else 1 for text in given), default=0)


def fitting(writer: Writer, row: Row, buffers: Iterable[str], size: str, escaped: str) -> list[str]:
    """Tests that none of the buffers fills up within a run, given its size and its escaped text."""
    added = {1: size, _LONGEST_ESCAPE: f"len({escaped})"}
    return [
        f"{writer.size(buffer)} + {added[most]} <= self.{buffer}_limit"
        if (most := growth(row, buffer))
        else writer.test(terms.negation(terms.Full(BOOL, buffer)))
        for buffer in buffers
    ]


@dataclass(frozen=True)
class Usual:
    """What a `text` row does whenever it has an output, while its buffers have room."""

    guard: Expression
    watched: tuple[str, ...]
    """The buffers that must have room."""
    statements: tuple[Statement, ...]
    written: Row = field(compare=False)

    @property
    def row(self) -> Row:
        return replace(self.written, statements=self.statements, to=None)

    @property
    def always_applies(self) -> bool:
        return self.guard == terms.TRUE and not self.watched

    def row_like_it(self, rows: tuple[Row, ...]) -> Row | None:
        """The row that a match then takes, if that does the same with its text."""
        roomy = list(self.watched)
        for row in rows:
            if implies(self.guard, with_room(condition(row, rows), roomy)):
                written_out = tuple(_written_out(row.statements))
                is_alike = tuple(_given(self.guard, written_out, roomy)) == self.statements
                is_plain = not (row.peek or row.reject or _asks_if_it_has_filled(written_out))
                return row if is_alike and is_plain else None
        return None


def usual_cases(state: State) -> Iterator[Usual]:
    for row in state.rows["text"]:
        if not row.statements or not takes_runs(state, row):
            continue
        buffers, usual = filling(state, row), _whenever_it_emits(state, row)
        guard = terms.all_of(with_room(condition(row, state.rows["text"]), buffers), usual)
        simpler = replace(row, statements=tuple(_given(usual, row.statements, [])))
        asked = {part for one in _guards(state, simpler) for part in one.walk()}
        watched = tuple(buffer for buffer in buffers if terms.Full(BOOL, buffer) in asked)
        if guard != terms.FALSE:
            yield Usual(guard, watched, tuple(_given(usual, row.statements, buffers)), row)


def with_room(guard: Expression, buffers: list[str]) -> Expression:
    """The guard, given that these buffers are not full."""
    full = [terms.Full(BOOL, buffer) for buffer in buffers]
    return terms.assuming(guard, lambda test: False if test in full else None)


def _whenever_it_emits(state: State, row: Row) -> Expression:
    emitting = [g for g, one in terms.guarded(row.statements) if isinstance(one, terms.Emit)]
    emits = with_room(terms.any_of(*emitting), filling(state, row))
    # A choice between two ways of keeping text is usual either way.
    choices = {one.guard for one in row.terms() if isinstance(one, terms.If) and one.otherwise}
    tests = dict.fromkeys(t for t in _tests(emits) if _is_free_to_ask(t) and t not in choices)
    answers = (answer for test in tests for answer in (test, terms.negation(test)))
    return terms.all_of(*(answer for answer in answers if implies(emits, answer)))


def _asks_if_it_has_filled(statements: Iterable[Statement]) -> bool:
    """The answer would differ for the last character of a run that just fits."""
    grown = set()
    for term in (term for statement in statements for term in statement.walk()):
        if isinstance(term, terms.Append):
            grown.add(term.variable)
        elif isinstance(term, terms.Full) and term.buffer in grown:
            return True
    return False


def _written_out(statements: Iterable[Statement]) -> Iterator[Statement]:
    """With each routine's body in place of its call."""
    for one in statements:
        if isinstance(one, Perform):
            given = dict(zip(one.routine.parameters, one.arguments, strict=True))
            yield from _written_out(substituted(part, given) for part in one.routine.body)
        elif isinstance(one, terms.If):
            then, otherwise = (tuple(_written_out(some)) for some in (one.then, one.otherwise))
            yield replace(one, then=then, otherwise=otherwise)
        else:
            yield one


def _given(known: Expression, some: Iterable[Statement], roomy: list[str]) -> Iterator[Statement]:
    """The statements, without the tests whose answers are known."""

    def answer(test: Expression) -> bool | None:
        if implies(known, test):
            return True
        return False if implies(known, terms.negation(test)) else None

    for one in some:
        if not isinstance(one, terms.If):
            yield one
            continue
        guard = terms.assuming(with_room(one.guard, roomy), answer)
        then = tuple(_given(terms.all_of(known, guard), one.then, roomy))
        otherwise = tuple(_given(terms.all_of(known, terms.negation(guard)), one.otherwise, roomy))
        if isinstance(guard, terms.Constant):
            yield from then if guard.constant else otherwise
        elif then or otherwise:
            yield replace(one, guard=guard, then=then, otherwise=otherwise)


def _tests(guard: Expression) -> Iterator[Expression]:
    if isinstance(guard, terms.Logic | terms.Not):
        parts = (part for part in guard.parts() if isinstance(part, Expression))
        yield from (test for part in parts for test in _tests(part))
    elif not isinstance(guard, terms.Constant):
        yield guard


def _is_free_to_ask(test: Expression) -> bool:
    return not any(isinstance(part, terms.Applied | terms.Matches) for part in test.walk())


def _guards(state: State, row: Row) -> list[Expression]:
    """Those that choose the row, and those that choose its statements."""
    own = [guard for guard, _ in terms.guarded(row.statements)]
    return [other.guard for other in state.rows["text"] if other.guard] + own


def _varies(term: Term, changed: list[str]) -> bool:
    match term:
        case terms.Variable(name=name) | terms.Full(buffer=name):
            return name in changed
    return term == TEXT or isinstance(term, terms.Function)
