"""What all terms share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from streamspec.compiler.types import Type

if TYPE_CHECKING:
    from streamspec.compiler.run import Run

Scope = dict[str, Any]


class Broken(Exception):
    """A row did something that the language forbids."""


@dataclass(frozen=True, slots=True)
class Record:
    """An output, an effect or a record, with the values of its fields."""

    name: str
    values: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.values))})"


@dataclass(frozen=True)
class Term:
    def parts(self) -> Iterator[Term]:
        for field in vars(self).values():
            for part in field if isinstance(field, tuple) else (field,):
                if isinstance(part, Term):
                    yield part

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts():
            yield from part.walk()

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

    def value(self, run: Run, scope: Scope) -> Any:
        raise NotImplementedError


def values_of(arguments: tuple[Expression, ...], run: Run, scope: Scope) -> tuple[Any, ...]:
    return tuple([argument.value(run, scope) for argument in arguments]) if arguments else ()


def written_call(name: str, arguments: tuple[object, ...]) -> str:
    return f"{name}({', '.join(map(str, arguments))})"
