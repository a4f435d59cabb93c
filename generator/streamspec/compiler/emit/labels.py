"""The words on a diagram, as short lines. What does not fit is marked `…`, and is in the table."""

import textwrap

from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Row, State

_LINE = 24
_LONGEST_GUARD = 44
_MOST_INPUTS = 4


def rows(taken: list[tuple[State, Row]]) -> list[str]:
    """For rows that share an arrow: each input, with its guard if there is just one."""
    sharing = {row for _, row in taken}
    guarded = {row.input for state, row in taken if not sharing.issuperset(state.rows[row.input])}
    row = taken[0][1]
    if len(sharing) == 1 and guarded and row.guard and len(row.written_if) <= _LONGEST_GUARD:
        return _wrapped(row.label)
    inputs = dict.fromkeys(row.input for _, row in taken)
    labels = [f"{input} if …" if input in guarded else input for input in inputs]
    if len(labels) > _MOST_INPUTS:
        labels[_MOST_INPUTS - 1 :] = [f"and {len(labels) - _MOST_INPUTS + 1} more"]
    return listed(labels)


def crowd(names: list[str], others: list[str]) -> list[str]:
    """States that share an arrow, named by the `others` if that is shorter."""
    if not others:
        return ["any unfinished state"]
    if len(others) + 2 < len(names):
        return ["any unfinished state but", *listed(others)]
    return listed(names)


def attributes(state: State) -> list[str]:
    return [_attribute(name, guard) for name, guard in state.attributes.items()]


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


def listed(items: list[str]) -> list[str]:
    """No item is split between lines."""
    lines = _wrapped(", ".join(item.replace(" ", "\0") for item in items))
    return [line.replace("\0", " ") for line in lines]


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _LINE, break_long_words=False, break_on_hyphens=False)
