"""Whether a guard can be true, whatever the machine has done before."""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations, islice
from types import SimpleNamespace
from typing import Any

from streamspec.compiler.model import terms
from streamspec.compiler.model.terms import Expression, Free, Matches
from streamspec.compiler.model.types import BOOL, INT
from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.pattern import overlap
from streamspec.compiler.run.stubs import Chooser
from streamspec.errors import StreamspecError

MAX_CASES = 20_000


class TooManyCases(StreamspecError):
    pass


@lru_cache(maxsize=1 << 14)
def satisfy(guard: Expression) -> dict[str, Any] | None:
    """Values for the unknowns of a guard that make it true, or `None` if there are none."""
    tests = list(dict.fromkeys(term for term in guard.walk() if isinstance(term, Matches)))
    exclusive = [(str(a), str(b)) for a, b in combinations(tests, 2) if _excludes(a, b)]
    exclusive += [(str(t), f"empty({t.operand})") for t in tests if tree.shortest(t.pattern.tree)]
    freed, chooser = _freed(guard, _numbers_to_try(guard)), Chooser()
    run: Any = SimpleNamespace(host=chooser)
    ways = chooser.every_way()
    for _ in islice(ways, MAX_CASES):
        scope: dict[str, Any] = {}
        if freed.value(run, scope) and not any(scope.get(a) and scope.get(b) for a, b in exclusive):
            return scope
    for _ in ways:
        raise TooManyCases
    return None


def implies(given: Expression, claim: Expression) -> bool:
    """False also where there are too many cases to tell."""
    try:
        return satisfy(terms.all_of(given, terms.negation(claim))) is None
    except TooManyCases:
        return False


def _excludes(one: Matches, other: Matches) -> bool:
    return one.operand == other.operand and overlap(one.pattern, other.pattern) is None


def _numbers_to_try(guard: Expression) -> tuple[int, ...]:
    """One from each stretch into which the guard's literals cut the integers."""
    literals = {t.constant for t in guard.walk() if isinstance(t, terms.Constant) and t.type == INT}
    return tuple(sorted({number + step for number in literals for step in (-1, 0, 1)}))


def _freed(term: Expression, numbers: tuple[int, ...]) -> Expression:
    match term:
        case terms.Compare(left=left, sign=sign, right=right) if left.type.kind == "key":
            sides = (left, right) if sign[0] == "i" else sorted((left, right), key=str)
            same = Free(
                BOOL, (" is " if sign[0] == "i" else " == ").join(map(str, sides)), BOOL.values
            )
            return same if sign in ("==", "is") else terms.negation(same)
        case terms.Compare(left=left, right=right) if INT in (left.type, right.type):
            if isinstance(right, terms.Constant):
                return replace(term, left=Free(INT, str(left), numbers))
            difference = Free(INT, " - ".join(sorted(map(str, (left, right)))), (-1, 0, 1))
            zero = terms.Constant(INT, 0)
            left, right = (difference, zero) if str(left) <= str(right) else (zero, difference)
            return replace(term, left=left, right=right)
        case terms.Constant():
            return term
        case terms.Logic() | terms.Not() | terms.Compare() | terms.OneOf():
            return term.with_parts(lambda part: _freed(part, numbers))
    return Free(term.type, str(term), term.type.values)
