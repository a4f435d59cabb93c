"""Writes a parent's dealings with its instances, leaving out what it can tell is needless.

An instance is looked up once, for the guards and the statements alike. The states that it can be in
are followed through a row, so the tables are touched only where it may be new or may have ended.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace

from streamspec.compiler.emit.python.expressions import Instance, Writer, steady_instances
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Spec
from streamspec.compiler.model.terms import Expression, Statement
from streamspec.compiler.model.types import BOOL
from streamspec.compiler.run.logic import implies


class Router:
    """Follows one path through a row, whose guard `applies`."""

    def __init__(self, writer: Writer, applies: Expression = terms.TRUE) -> None:
        self.writer = writer
        self._states = dict(_states_given(writer.spec, applies))
        self._stored: frozenset[Instance] = frozenset()
        self._asserted: frozenset[Instance] = frozenset()
        """Their keys are known to mypy not to be `None`."""
        self._forgotten: Instance | None = None

    def branch(self, guard: Expression = terms.TRUE) -> "Router":
        """For the statements under a guard."""
        twin = copy(self)
        for instance, states in _states_given(self.writer.spec, guard):
            twin._states = twin._states | {instance: states & twin._states.get(instance, states)}
        return twin

    def passed(self, statement: Statement) -> None:
        """Drop what a statement may have made untrue."""
        if isinstance(statement, terms.Send | terms.Forget) and statement.key:
            return  # These have seen to it as they were written.
        if self.writer.spec.children:
            parts = list(statement.walk())
            changed = {one.children for one in parts if isinstance(one, terms.Send | terms.Forget)}
            changed |= {one.variable for one in parts if isinstance(one, terms.Assign)}
            self._keep_only(lambda one: changed.isdisjoint([one.children, str(one.key)]))
            if isinstance(statement, terms.Assign):
                self._note_copy(statement)

    def look_up(self, guard: Expression) -> Iterator[str]:
        for instance in steady_instances(guard):
            if instance not in self.writer.known:
                yield self._named(instance, self.writer.value(instance))

    def send(self, send: terms.Send, as_own_list: bool) -> list[str]:
        """The lines before the call, the call, and the line after it, which may be empty."""
        assert send.key
        spec, name, instance = self.writer.spec, send.children, Instance.of(send.children, send.key)
        child = spec.children[name].spec
        before, key = list(self._found(instance, send.key)), self._key(instance)
        one = self.writer.value(instance)
        writer = self.writer
        if instance.is_steady:
            writer = replace(writer, known={**writer.known, send.key: key})
        call = writer.call(f"{one}.{send.input}", send.arguments)
        if as_own_list and child.outputs.keys() != spec.all_outputs.keys():
            call = f"[*{call}]"
        moves = _moves(child, self._states.get(instance, frozenset(child.states)), send.input)
        may_be_new = instance not in self._stored and any(a == child.initial for a, _ in moves)
        finals = {state.name for state in child.states.values() if state.final}
        after = f"self.{name}[{key}] = {one}" * may_be_new
        if name in spec.broadcast_to:
            if any(b in finals and (may_be_new or a not in finals) for a, b in moves):
                after = f"self.{self.writer.helper(f'_keep_{name}')}({key}, {one})"
            elif may_be_new:
                after = f"self.{name}[{key}] = self._open_{name}[{key}] = {one}"
        is_key_read = before or after or any(send.key in one.walk() for one in send.arguments)
        if is_key_read and instance.is_steady and instance.key.type.optional:
            before[:0] = [f"assert {key} is not None"] * (instance not in self._asserted)
            self._asserted |= {instance}
        # Another expression may give the same key.
        self._keep_only(
            lambda other: other.children != name or (other == instance and other.is_steady)
        )
        if instance.is_steady:
            self._states = self._states | {instance: frozenset(b for _, b in moves)}
            self._stored |= {instance}
        return [*before, call, after]

    def broadcast(self, send: terms.Send) -> Iterator[str]:
        writer, name = self.writer, send.children
        out, one, key = map(writer.local, ("out", "each", "each_key"))
        yield f"for {key}, {one} in list(self._open_{name}.items()):"
        yield f"    {out} += {writer.call(f'{one}.{send.input}', send.arguments)}"
        yield f"    self.{writer.helper(f'_keep_{name}')}({key}, {one})"
        # A dict is walked past its deleted entries, so many broadcasts would take quadratic time.
        yield f"self._open_{name} = dict(self._open_{name})  # Sheds the gaps."

    def forget(self, forget: terms.Forget) -> Iterator[str]:
        name, instance = forget.children, Instance.of(forget.children, forget.key)
        yield self.writer.call(f"self.{self.writer.helper(f'_forget_{name}')}", (forget.key,))
        self._keep_only(lambda other: other.children != name)
        if instance.is_steady:
            initial = self.writer.spec.children[name].spec.initial
            self._states, self._forgotten = (
                self._states | {instance: frozenset([initial])},
                instance,
            )

    def _found(self, instance: Instance, key: Expression) -> Iterator[str]:
        writer = self.writer
        if not instance.is_steady:
            yield f"{self._key(instance)} = {writer.value(key)}"
        if instance not in writer.known:
            found = writer.new_instance(writer.spec.children[instance.children].spec)
            if instance != self._forgotten:
                found = f"self.{instance.children}.get({self._key(instance)}) or {found}"
            yield self._named(instance, found)

    def _named(self, instance: Instance, found: str) -> str:
        name = self.writer.name_for(instance)
        self.writer = replace(self.writer, known={**self.writer.known, instance: name})
        return f"{name} = {found}"

    def _note_copy(self, assign: terms.Assign) -> None:
        """A register that is given a field's key leads to the same instances."""
        spec, known = self.writer.spec, dict(self.writer.known)
        register = terms.Variable(spec.variables[assign.variable].type, assign.variable)
        for name in spec.children:
            source, same = Instance.of(name, assign.given), Instance.of(name, register)
            if isinstance(source.key, terms.Field) and source in known:
                known[same] = known[source]
                if source in self._states:
                    self._states = self._states | {same: self._states[source]}
        self.writer = replace(self.writer, known=known)

    def _key(self, instance: Instance) -> str:
        return self.writer.value(instance.key) if instance.is_steady else self.writer.local("key")

    def _keep_only(self, holds: Callable[[Instance], bool]) -> None:
        known = self.writer.known.items()
        kept = {term: code for term, code in known if not isinstance(term, Instance) or holds(term)}
        self.writer = replace(self.writer, known=kept)
        self._states = {one: states for one, states in self._states.items() if holds(one)}
        self._stored, self._forgotten = frozenset(filter(holds, self._stored)), None
        self._asserted = frozenset(filter(holds, self._asserted))


def _states_given(spec: Spec, guard: Expression) -> Iterator[tuple[Instance, frozenset[str]]]:
    members = {term for term in guard.walk() if isinstance(term, terms.Member)}
    for member in (member for member in members if member.variable.name == "state"):
        instance = Instance.of(member.children, member.key)
        tests = {
            state: terms.Compare(BOOL, member, "!=", terms.Constant(member.type, state))
            for state in spec.children[member.children].spec.states
        }
        if instance.is_steady:
            yield instance, frozenset(s for s, test in tests.items() if not implies(guard, test))


def _moves(child: Spec, states: frozenset[str], input: str) -> list[tuple[str, str]]:
    """From and to, for each way in which an instance can accept an input."""
    rows = ((state, row) for state in states for row in child.states[state].rows[input])
    return [(state, row.to or state) for state, row in rows if not row.reject]
