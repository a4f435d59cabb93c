"""Decides which `text` rows give the same result on a whole run as on each character in turn."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, State
from streamspec.compiler.model.terms import TEXT, Expression, Statement, Term
from streamspec.compiler.model.types import BOOL, STR
from streamspec.compiler.run.logic import implies

ESCAPED_TEXT = terms.Escaped(STR, TEXT)
_RUNS = (TEXT, ESCAPED_TEXT)
_LONGEST_ESCAPE = len(r"\u0000")


def takes_runs(state: State, row: Row) -> bool:
    if row.peek or row.reject or row.to not in (None, state.name):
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


def growth(row: Row, buffer: str) -> int:
    """The most that one character of a run adds to the buffer."""
    appended = (one for one in row.terms() if isinstance(one, terms.Append))
    given = (one.given for one in appended if one.variable == buffer)
    return max((_LONGEST_ESCAPE if text == ESCAPED_TEXT else 1 for text in given), default=0)


def usual_case(state: State, row: Row) -> tuple[Expression, Row]:
    """What holds whenever the row has an output, and the row as it then is while there is room."""
    buffers = filling(state, row)
    emitting = [g for g, one in terms.guarded(row.statements) if isinstance(one, terms.Emit)]
    emits = with_room(terms.any_of(*emitting), buffers)
    tests = dict.fromkeys(filter(_is_free_to_ask, _tests(emits)))
    answers = (answer for test in tests for answer in (test, terms.negation(test)))
    usual = terms.all_of(*(answer for answer in answers if implies(emits, answer)))
    return usual, replace(row, statements=tuple(_given(usual, row.statements, buffers)), to=None)


def watched(state: State, row: Row, usual: Expression) -> list[str]:
    """The filling buffers that still matter in the usual case."""
    simpler = replace(row, statements=tuple(_given(usual, row.statements, [])))
    asked = {part for guard in _guards(state, simpler) for part in guard.walk()}
    return [buffer for buffer in filling(state, row) if terms.Full(BOOL, buffer) in asked]


def with_room(guard: Expression, buffers: list[str]) -> Expression:
    """The guard, given that these buffers are not full."""
    full = [terms.Full(BOOL, buffer) for buffer in buffers]
    return terms.assuming(guard, lambda test: False if test in full else None)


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
