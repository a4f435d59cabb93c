"""Decides which `text` rows give the same result on a whole run as on each character in turn."""

from streamspec.compiler import terms
from streamspec.compiler.model import Row, State
from streamspec.compiler.terms import TEXT, Expression, Term
from streamspec.compiler.types import STR

_RUNS = (TEXT, terms.Escaped(STR, TEXT))


def takes_runs(state: State, row: Row) -> bool:
    if row.peek or row.reject or row.to not in (None, state.name):
        return False
    changed, emits, constant = [], 0, list[Term](_guards(state))
    for statement in row.statements:
        match statement:
            case terms.Append(name, given) if given == TEXT:
                changed.append(name)
            case terms.Assign(name, terms.Constant()):
                changed.append(name)
            case terms.Emit(_, arguments, int(at)) if arguments[at] in _RUNS:
                emits += 1
                constant += arguments[:at] + arguments[at + 1 :]
            case _:
                return False
    limited = [
        part.buffer for term in constant for part in term.walk() if isinstance(part, terms.Full)
    ]
    return (
        emits <= 1
        and len(changed) == len(set(changed))
        and not any(_varies(part, changed) for term in constant for part in term.walk())
        and all(name in filling(state, row) for name in limited if name in changed)
        and not any(isinstance(term, terms.Emit) and _asks_full(term) for term in row.statements)
    )


def filling(state: State, row: Row) -> list[str]:
    """The buffers whose limits must cut a run short."""
    asked = {
        part.buffer for g in _guards(state) for part in g.walk() if isinstance(part, terms.Full)
    }
    return [
        s.variable for s in row.statements if isinstance(s, terms.Append) and s.variable in asked
    ]


def with_room(guard: Expression, buffers: list[str]) -> Expression:
    """The guard, given that these buffers are not full."""
    match guard:
        case terms.Full(buffer=buffer) if buffer in buffers:
            return terms.FALSE
        case terms.Not(operand=operand):
            return terms.negation(with_room(operand, buffers))
        case terms.Logic(word=word, operands=operands):
            join = terms.all_of if word == "and" else terms.any_of
            return join(*(with_room(operand, buffers) for operand in operands))
    return guard


def _guards(state: State) -> list[Expression]:
    return [row.guard for row in state.rows["text"] if row.guard]


def _varies(term: Term, changed: list[str]) -> bool:
    is_changed = isinstance(term, terms.Variable) and term.name in changed
    return is_changed or term == TEXT or isinstance(term, terms.Function)


def _asks_full(term: Term) -> bool:
    return any(isinstance(part, terms.Full) for part in term.walk())
