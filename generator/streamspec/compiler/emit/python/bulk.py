"""Decides which `text` rows give the same result on a whole run as on each character in turn."""

from itertools import combinations

from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, State
from streamspec.compiler.model.terms import TEXT, Expression, Term
from streamspec.compiler.model.types import BOOL, STR
from streamspec.compiler.run.logic import implies

_RUNS = (TEXT, terms.Escaped(STR, TEXT))


def takes_runs(state: State, row: Row) -> bool:
    if row.peek or row.reject or row.to not in (None, state.name):
        return False
    changed, emits, fixed = [], [], list[Term]()
    for guard, statement in terms.guarded(row.statements):
        match statement:
            case terms.Append(name, given) if given == TEXT:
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
    return [s.variable for s in row.terms() if isinstance(s, terms.Append) and s.variable in asked]


def with_room(guard: Expression, buffers: list[str]) -> Expression:
    """The guard, given that these buffers are not full."""
    full = [terms.Full(BOOL, buffer) for buffer in buffers]
    return terms.assuming(guard, lambda test: False if test in full else None)


def _guards(state: State, row: Row) -> list[Expression]:
    """Those that choose the row, and those that choose its statements."""
    own = [guard for guard, _ in terms.guarded(row.statements)]
    return [other.guard for other in state.rows["text"] if other.guard] + own


def _varies(term: Term, changed: list[str]) -> bool:
    match term:
        case terms.Variable(name=name) | terms.Full(buffer=name):
            return name in changed
    return term == TEXT or isinstance(term, terms.Function)
