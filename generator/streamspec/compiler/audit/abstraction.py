"""What a proof keeps of two symbolic runs between steps, so that there are finitely many pairs.

Of each variable it keeps whether both runs hold the same value. Of a *remembered* one it also keeps
the value, if it is finite, or whether it is empty, if it is text.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator
from typing import Any

from streamspec.compiler.audit.symbols import MOST_SYMBOLS, Symbols, stored
from streamspec.compiler.model.spec import Declared, Spec
from streamspec.compiler.run.interpreter import Run

_UNASKED = stored(MOST_SYMBOLS - 1)


class Abstraction:
    def __init__(self, host: Symbols, remembered: Collection[str]) -> None:
        self._host, self._remembered = host, remembered

    def apply(self, old: Run, new: Run, dead: Collection[str]) -> None:
        """Put a new symbol for each value. It is its counterpart's too, if the two are equal."""
        _renumber(old, new)
        symbols: dict[Hashable, str] = {}
        for run, other in ((old, new), (new, old)):
            run.values.update(dict.fromkeys(dead, _UNASKED))
            for owner, one in _machines(run):
                for number, (name, variable) in enumerate(one.spec.variables.items()):
                    value, is_kept, is_filled = self._known(variable, one.values[name])
                    if not is_kept:
                        # A variable that has been renamed is paired by its position.
                        place = owner, name if name in other.values else number, repr(value)
                        value = symbols.setdefault(place, stored(len(symbols), is_filled))
                    one.values[name] = value

    def _known(self, variable: Declared, value: Any) -> tuple[Any, bool, bool]:
        """The value as this step has settled it, whether it stays, and whether it is some text."""
        type, is_remembered = variable.type, variable.name in self._remembered
        if type.values:
            value = self._host.settled(value)
            return value, is_remembered and value in type.values, False
        if type.is_text:
            is_empty = self._host.emptiness(value)
            if is_empty:
                return "", is_remembered, False
            return value, False, is_remembered and is_empty is False
        return value, type.kind == "key", False

    def run_like(self, spec: Spec, known: Run | None) -> Run:
        """A run with the values of one of the checker's, and unknown where that has none."""
        run, values = Run(spec, self._host), known.values if known else {}
        for name, variable in spec.variables.items():
            type, run.values[name] = variable.type, _UNASKED
            if name in values and type.is_text:
                run.values[name] = stored(0, filled=True) if values[name] else ""
            elif name in values and (type.values or type.kind == "key"):
                run.values[name] = values[name]
        run.values["state"] = values.get("state", spec.initial)
        for name, keyed in known.instances.items() if known else ():
            child = spec.children[name].spec
            run.instances[name] = {key: self.run_like(child, one) for key, one in keyed.items()}
        return run


def configuration(run: Run) -> Hashable:
    return tuple((owner, *one.values.values()) for owner, one in _machines(run))


def _machines(run: Run) -> Iterator[tuple[Hashable, Run]]:
    yield None, run
    for children, keyed in run.instances.items():
        yield from (((children, key), one) for key, one in keyed.items())


def _renumber(*runs: Run) -> None:
    """Keys are only compared, so they are numbered in order of use. Instances become unshared."""
    keys = dict.fromkeys(key for run in runs for key in run.keys_in_use())
    number: dict[int | None, Any] = {None: None, **{key: n for n, key in enumerate(keys)}}
    for run in runs:
        for name, keyed in run.instances.items():
            run.instances[name] = {number[key]: one.copy() for key, one in keyed.items()}
        for name in run.spec.key_registers:
            run.values[name] = number[run.values[name]]
