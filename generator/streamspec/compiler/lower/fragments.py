"""Tests a fragment in place where that is worth a branch: it comes straight from outside.

Whether any other can be empty depends on text that the checker does not follow, so those share one
test, in `_emit`.
"""

from dataclasses import replace

from streamspec.compiler.lower.terms import PIECE, Let, is_never_empty
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row
from streamspec.compiler.model.terms import Expression, Statement
from streamspec.compiler.model.types import BOOL, STR
from streamspec.compiler.run.logic import implies


def with_fragments_tested(row: Row, applies: Expression, is_hot: bool) -> Row:
    """In any row, a fragment that a guard has found filled is not tested again."""

    def tested(statement: Statement, passed: list[Expression]) -> Statement:
        match statement:
            case terms.If(guard, then, otherwise):
                then = tuple(tested(one, [*passed, guard]) for one in then)
                otherwise = tuple(tested(s, [*passed, terms.negation(guard)]) for s in otherwise)
                return replace(statement, then=then, otherwise=otherwise)
            case terms.Emit(_, arguments, int(at)) if not is_never_empty(piece := arguments[at]):
                asking = [guard for guard in passed if piece in guard.walk()]
                # Variables may change between two guards, so each is taken on its own.
                is_filled = any(implies(guard, _filled(piece)) for guard in asking)
                if isinstance(piece, terms.Field) and is_filled:
                    return replace(statement, fragment=None)
                if is_hot and isinstance(piece, terms.Field | terms.Function) and not asking:
                    return _under_test(statement, at)
        return statement

    return replace(row, statements=tuple(tested(one, [applies]) for one in row.statements))


def with_host_spared(statement: Statement) -> terms.If | None:
    """`_emit` takes a whole output, but the host is not asked for the rest of a skipped one."""
    match statement:
        case terms.Emit(_, arguments, int(at)) if not is_never_empty(arguments[at]):
            others = (*arguments[:at], *arguments[at + 1 :])
            if any(
                isinstance(t, terms.Function | terms.Fact) for one in others for t in one.walk()
            ):
                return _under_test(statement, at)
    return None


def _under_test(emit: terms.Emit, at: int) -> terms.If:
    piece, arguments = emit.arguments[at], list(emit.arguments)
    if not isinstance(piece, terms.Field):
        piece, arguments[at] = Let(STR, piece), PIECE
    certain = terms.Emit(emit.name, tuple(arguments))
    return terms.If(_filled(piece), (certain,))


def _filled(text: Expression) -> Expression:
    return terms.negation(terms.Empty(BOOL, text))
