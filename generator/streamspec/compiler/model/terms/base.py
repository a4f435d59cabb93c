"""What all terms share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from streamspec.compiler.model.types import Type
from streamspec.errors import StreamspecError

Scope = dict[str, Any]


class Broken(StreamspecError):
    """A row did something that the language forbids."""


@dataclass(frozen=True, slots=True)
class Record:
    """An output, an effect or a record, with the values of its fields."""

    name: str
    values: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.values))})"


class Host(Protocol):
    def fact(self, name: str, arguments: tuple[Any, ...], choices: tuple[Any, ...]) -> Any: ...
    def function(self, name: str, arguments: tuple[Any, ...], gives: Type) -> Any: ...


class Machine(Protocol):
    """What a term reads and changes. The interpreter is one."""

    values: dict[str, Any]
    """The variables, and `state`."""

    @property
    def host(self) -> Host: ...
    @property
    def is_final(self) -> bool: ...
    def attribute(self, name: str, scope: Scope) -> bool: ...
    def is_full(self, buffer: str) -> bool: ...
    def is_output(self, event: str) -> bool: ...
    def assign(self, name: str, value: Any) -> None: ...
    def emit(self, event: Record) -> None: ...
    def instance(self, children: str, key: int | None) -> Machine: ...
    def keyed(self, children: str) -> Iterable[tuple[int, Machine]]: ...
    def route(self, children: str, key: int, input: str, arguments: tuple[Any, ...]) -> None: ...
    def forget(self, children: str, key: int) -> None: ...


@dataclass(frozen=True)
class Term:
    __slots__ = ("__dict__", "_inside")

    def parts(self) -> Iterator[Term]:
        for field in vars(self).values():
            for part in field if isinstance(field, tuple) else (field,):
                if isinstance(part, Term):
                    yield part

    def walk(self) -> Iterator[Term]:
        """This term and all inside it, each before its parts."""
        if (inside := getattr(self, "_inside", None)) is None:
            inside = [term for part in self.parts() for term in part.walk()]
            object.__setattr__(self, "_inside", inside)
        return iter([self, *inside])

    def with_parts(self: _Term, change: Callable[[Any], Any]) -> _Term:
        def changed(field: Any) -> Any:
            if isinstance(field, tuple):
                return tuple(map(changed, field))
            return change(field) if isinstance(field, Term) else field

        return replace(self, **{name: changed(field) for name, field in vars(self).items()})


_Term = TypeVar("_Term", bound=Term)


@dataclass(frozen=True)
class Expression(Term):
    type: Type

    def value(self, run: Machine, scope: Scope) -> Any:
        raise NotImplementedError


def values_of(arguments: tuple[Expression, ...], run: Machine, scope: Scope) -> tuple[Any, ...]:
    return tuple([argument.value(run, scope) for argument in arguments]) if arguments else ()


def written_call(name: str, arguments: tuple[object, ...]) -> str:
    return f"{name}({', '.join(map(str, arguments))})"
