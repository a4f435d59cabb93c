"""The words on a diagram, as short lines. What does not fit is marked `…`, and is in the table."""

import ast
import textwrap
from collections.abc import Iterator

from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, State

_LINE = 22
_LONGEST_GUARD = 44
_MOST_INPUTS = 4
_MOST_NAMES = 12


def rows(taken: list[tuple[State, Row]], is_brief: bool = False) -> list[str]:
    """For rows that share an arrow: each input and, if there are few, when it goes this way."""
    sharing = dict.fromkeys(row for _, row in taken)
    guarded = {
        row.input
        for state, row in taken
        if any(other not in sharing for other in state.rows[row.input])
    }
    inputs = list(dict.fromkeys(row.input for row in sharing))
    room = _LONGEST_GUARD if len(inputs) == 1 else _LINE * (len(inputs) == 2 and not is_brief)
    labels = [
        f"{input} {_condition([row for row in sharing if row.input == input], room)}"
        if input in guarded
        else input
        for input in inputs
    ]
    if len(labels) == 1:
        return _wrapped(labels[0])
    return listed(labels, _MOST_INPUTS - is_brief)


def _condition(rows: list[Row], room: int) -> str:
    """As much as fits of what their guards have in common. A named guard keeps its name."""
    first, *others = all_tests = [list(_tests(row)) for row in rows]
    if ["otherwise"] in all_tests:
        return "otherwise"
    common = [one for one in first if one != "otherwise" and all(one in tests for tests in others)]
    while common and len(" and ".join(common)) > room:
        common.pop()
    is_all = bool(common) and all(tests == common for tests in all_tests)
    return "if " + " and ".join(common if is_all else [*common, "…"])


def _tests(row: Row) -> Iterator[str]:
    """What its guard joins by `and`, as written."""
    for guard in filter(None, (clause.guard for clause in row.clauses)):
        match ast.parse(guard, mode="eval").body:
            case ast.BoolOp(ast.And(), tests):
                yield from map(_operand, tests)
            case test:
                yield _operand(test)


def _operand(test: ast.expr) -> str:
    return f"({ast.unparse(test)})" if isinstance(test, ast.BoolOp) else ast.unparse(test)


def crowd(names: list[str], others: list[str]) -> list[str]:
    """States that share an arrow, named by the `others` if that is shorter."""
    if not others:
        return ["any unfinished state"]
    if len(others) + 2 < len(names):
        return ["any unfinished state but", *listed(others)]
    return listed(names)


def attributes(state: State) -> list[str]:
    notes = (_attribute(name, guard) for name, guard in state.attributes.items())
    return [line for note in notes for line in _wrapped(note)]


def _attribute(name: str, guard: terms.Expression) -> str:
    tests = (part for part in guard.walk() if isinstance(part, terms.Matches))
    held = [test.pattern.name for test in tests if test.operand == terms.HELD]
    if guard == terms.TRUE:
        return name
    if isinstance(guard, terms.Matches) and held:
        return f"{name}, holding {held[0]}"
    if len(str(guard)) <= _LINE:
        return f"{name} if {guard}"
    return f"{name}, holding {held[0]} if …" if len(held) == 1 else f"{name} if …"


def listed(items: list[str], most: int = _MOST_NAMES) -> list[str]:
    """Only an item that is longer than a line is split between lines."""
    if len(items) > most:
        items = [*items[: most - 1], f"and {len(items) - most + 1} more"]
    whole = (item if len(item) > _LINE + 4 else item.replace(" ", "\0") for item in items)
    lines = _wrapped(", ".join(whole))
    return [line.replace("\0", " ") for line in lines]


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _LINE, break_long_words=False, break_on_hyphens=False)
