"""Proves that two specs are alike on every input, or gives up.

Both run in step, on symbols in place of data. A symbol is one character that stands for any value,
so two results are equal for all data if they are the same string. Each question about data is
answered in every way, but alike for both. Between steps, all that is kept of a datum is whether
both specs hold the same one and, where it may matter, whether it is empty. That leaves finitely
many pairs, and more runs than there really are, so a proof is sound while a failure means nothing.

It assumes that a function's result depends only on its arguments and on the effects before it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from streamspec.compiler import terms
from streamspec.compiler.audit.changes import Changes
from streamspec.compiler.audit.observe import Observer
from streamspec.compiler.check.peeks import Peeked, Peeks
from streamspec.compiler.check.slicing import Slice
from streamspec.compiler.hosts import FIRST_NEW_KEY, Chooser
from streamspec.compiler.model import Row, Spec, State
from streamspec.compiler.run import Rejected, Run
from streamspec.compiler.terms import Broken, Scope, Term
from streamspec.compiler.types import BOOL, INT, KEY, READ_TEXT, STR, Type

# Symbols are surrogates, which no spec's text holds.
_FILLED, _UNKNOWN, _END = 0xD800, 0xDC00, 0xE000


class _Unproved(Exception):
    pass


def prove_alike(old: Spec, new: Spec, observer: Observer, changes: Changes, steps: int) -> bool:
    """For children, the proof covers as many keys as `explore` says."""
    try:
        _Proof(old, new, observer, changes).complete(steps)
    except (_Unproved, Broken):
        return False
    return True


class _Symbols(Chooser):
    """The host of both specs. Within a step, one question gets one answer, whichever asks."""

    def begin(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._symbols: dict[Hashable, str] = {}

    def serve(self, run: Run) -> None:
        self._run, self.next_key = run, FIRST_NEW_KEY

    def symbol(self, meaning: Hashable, filled: bool = False) -> str:
        # The lower halves of both ranges are for the data that variables hold between steps.
        fresh = chr((_FILLED if filled else _UNKNOWN) + 0x200 + len(self._symbols))
        if len(self._symbols) == 0x200:
            raise _Unproved
        return self._symbols.setdefault(meaning, fresh)

    def ask(self, question: Hashable, choices: tuple[Any, ...]) -> Any:
        if question not in self._answers:
            self._answers[question] = self.pick("", choices)
        return self._answers[question]

    def emptiness(self, text: str) -> bool | None:
        """Whether a text is empty, if that is known."""
        if any(not _UNKNOWN <= ord(character) < _END for character in text):
            return False
        answers = {self._answers.get(symbol) for symbol in text}
        return False if False in answers else None if None in answers else True

    def is_empty(self, text: str) -> bool:
        known = self.emptiness(text)
        return all(self.ask(symbol, BOOL.values) for symbol in text) if known is None else known

    def fact(self, name: str, arguments: tuple[Any, ...], choices: tuple[Any, ...]) -> Any:
        return self.ask(self._call(name, arguments), choices)

    def function(self, name: str, arguments: tuple[Any, ...], gives: Type) -> Any:
        if gives.values or gives == KEY:
            return super().function(name, arguments, gives)
        return self.symbol(self._call(name, arguments))

    def _call(self, name: str, arguments: tuple[Any, ...]) -> Hashable:
        return name, repr(arguments), len(self._run.log.effects(self._run.spec))


@dataclass(frozen=True)
class _Test(terms.Unary):
    """A test of text. Two specs ask the same question if they give it the same `meaning`."""

    meaning: Hashable
    of_nothing: bool
    """The answer for empty text."""

    def value(self, run: Run, scope: Scope) -> Any:
        host, text = run.host, self.operand.value(run, scope)
        assert isinstance(host, _Symbols)
        if host.is_empty(text):
            return self.of_nothing
        return self.meaning is not None and host.ask((self.meaning, text), BOOL.values)


def _symbolic(spec: Spec) -> Spec:
    """The spec, with each term that would look into its data turned into a question."""

    def term(one: Any) -> Term:
        match one := one.with_parts(term):
            case terms.Empty(operand=text):
                return _Test(BOOL, text, None, True)
            case terms.Matches(operand=text, how=how, pattern=pattern):
                return _Test(BOOL, text, (how, pattern.text), bool(one.test("")))
            case terms.Full(buffer=name):
                return _Test(BOOL, terms.Variable(STR, name), spec.variables[name].limit, False)
            case terms.Escaped(operand=text):
                return terms.Function(STR, "escaped", (text,))
            case terms.Count(name, by) if not spec.variables[name].type.values:
                return terms.Assign(
                    name, terms.Function(INT, str(by), (terms.Variable(INT, name),))
                )
        return one  # type: ignore[no-any-return]

    def row(one: Row) -> Row:
        parts: dict[str, Any] = {
            "guard": one.guard and term(one.guard),
            "statements": tuple(map(term, one.statements)),
            "rescan": one.rescan and term(one.rescan),
        }
        return replace(one, **parts)

    rows = {one: row(one) for one in spec.rows()}

    def state(one: State) -> State:
        table = {input: tuple(map(rows.__getitem__, some)) for input, some in one.rows.items()}
        attributes: dict[str, Any] = {name: term(guard) for name, guard in one.attributes.items()}
        return replace(one, rows=table, attributes=attributes)

    return replace(
        spec,
        states={name: state(one) for name, one in spec.states.items()},
        children={n: replace(one, spec=_symbolic(one.spec)) for n, one in spec.children.items()},
    )


class _Proof:
    def __init__(self, old: Spec, new: Spec, observer: Observer, changes: Changes) -> None:
        self._observer, self._host = observer, _Symbols()
        self._specs = _symbolic(old), _symbolic(new)
        self._peeks = Peeks(self._specs[0])
        self._remembered = Slice(replace(old, properties=())).tracked | changes.variables
        self._pending: list[tuple[Run, Run, Peeked | None]] = []
        self._seen: set[Hashable] = set()
        self._lexers = {
            id(state): _lexer(state) for spec in self._specs for state in spec.states.values()
        }
        self._data = {
            id(one): [
                n for n, v in one.variables.items() if not v.type.values and not _is_key(v.type)
            ]
            for spec in self._specs
            for one in spec.family
        }

    def complete(self, steps: int) -> None:
        host, options = self._host, self._observer.options
        for values in product(*(option.type.values for option in options.values())):
            host.begin()
            chosen = dict(zip(options, values, strict=True))
            self._reach(*(Run(spec, host, chosen) for spec in self._specs), expected=None)
        for old, new, expected in self._pending:
            self._compare_at_rest(old, new)
            inputs = self._peeks.inputs(old.spec.states[old.state], expected)
            for input in (one for one in inputs if one not in self._observer.unshared_inputs):
                for _ in host.every_way():
                    if (steps := steps - 1) < 0:
                        raise _Unproved
                    self._step(old, new, input, expected)

    def _compare_at_rest(self, old: Run, new: Run) -> None:
        host = self._host
        if self._lexer_of(old) != self._lexer_of(new):
            raise _Unproved
        for attribute in self._observer.attributes:
            for _ in host.every_way():
                host.begin()
                host.serve(old)
                scope = {"held": host.symbol("held")}
                if attribute.value(old, scope) != attribute.value(new, scope):
                    raise _Unproved

    def _lexer_of(self, run: Run) -> Hashable:
        return self._lexers[id(run.spec.states[run.state])]

    def _held(self, run: Run) -> str:
        may_hold = any(pattern.hold_back for pattern in run.spec.states[run.state].patterns)
        return self._host.symbol("held") if may_hold else ""

    def _step(self, before: Run, other: Run, input: str, expected: Peeked | None) -> None:
        self._host.begin()
        arguments = list(self._arguments(before, other, input))
        old, new = before.copy(), other.copy()
        peeks, *seen = self._take(old, input, arguments)
        if [peeks, *seen] != self._take(new, input, arguments):
            raise _Unproved
        expected = self._peeks.after(old.spec.states[before.state], old.log.rows[0][1], expected)
        if old.is_within_bounds and new.is_within_bounds:
            self._reach(old, new, expected=expected)

    def _arguments(self, old: Run, new: Run, input: str) -> Iterator[Any]:
        keys = list(dict.fromkeys([*old.keys_in_use(), *new.keys_in_use()]))
        for name, type in old.spec.fields_of(input).items():
            if _is_key(type):
                yield (key := self._host.pick(name, (*keys, len(keys), *[None] * type.optional)))
                keys += [key] * (key == len(keys))
            elif type.values:
                yield self._host.pick(name, type.values)
            elif input == "eof" and old.spec.is_scanner:
                yield self._held(old)
            else:
                yield self._host.symbol(name, filled=type is READ_TEXT)

    def _take(self, run: Run, input: str, arguments: list[Any]) -> list[Any]:
        """All of the step that has to be the same for both."""
        self._host.serve(run)
        scope = dict(zip(run.spec.fields_of(input), arguments, strict=True))
        try:
            row = run.take(input, scope)
        except Rejected as rejection:
            return [False, rejection.name]
        log, spec = run.log, run.spec
        rescanned = row.rescan and row.rescan.value(run, scope)
        return [row.peek, rescanned, log.outputs(spec), log.effects(spec)]

    def _reach(self, *runs: Run, expected: Peeked | None) -> None:
        old, new = runs
        if self._observer.variables(old) != self._observer.variables(new):
            raise _Unproved
        _renumber(old, new)
        self._forget_data(old, new)
        identity = expected, *(_configuration(run) for run in runs)
        if identity not in self._seen:
            self._seen.add(identity)
            self._pending.append((old.copy(), new.copy(), expected))

    def _forget_data(self, old: Run, new: Run) -> None:
        """Give each datum a new symbol, which it shares with its counterpart if they are equal."""
        symbols: dict[Hashable, str] = {}
        for run in (old, new):
            for owner, one in _machines(run):
                for number, name in enumerate(self._data[id(one.spec)]):
                    value = one.values[name]
                    is_text = name in self._remembered and one.spec.variables[name].type.is_text
                    is_empty = self._host.emptiness(value) if is_text else None
                    fresh = chr((_UNKNOWN if is_empty is None else _FILLED) + len(symbols))
                    place = name if name in old.values and name in new.values else number
                    symbol = symbols.setdefault((owner, place, repr(value)), fresh)
                    one.values[name] = "" if is_empty else symbol
        if len(symbols) >= 0x200:
            raise _Unproved


def _is_key(type: Type) -> bool:
    return type.kind == "key"


def _lexer(state: State) -> Hashable:
    """Two states cut text into the same inputs if this is equal."""
    return frozenset(
        (
            one.name,
            one.text,
            frozenset(other.name for other in state.patterns if one.yields_to(other)),
        )
        for one in state.patterns
    )


def _machines(run: Run) -> Iterator[tuple[Hashable, Run]]:
    yield None, run
    for children, keyed in run.instances.items():
        yield from (((children, key), one) for key, one in keyed.items())


def _configuration(run: Run) -> Hashable:
    return tuple((owner, *one.values.values()) for owner, one in _machines(run))


def _renumber(*runs: Run) -> None:
    """Keys are only compared, so they are numbered in order of use. Instances become unshared."""
    keys = dict.fromkeys(key for run in runs for key in run.keys_in_use())
    number: dict[int | None, Any] = {None: None, **{key: n for n, key in enumerate(keys)}}
    for run in runs:
        for name, keyed in run.instances.items():
            run.instances[name] = {number[key]: one.copy() for key, one in keyed.items()}
        for name in run.spec.key_registers:
            run.values[name] = number[run.values[name]]
