"""Wrong copies of a spec. Each differs by one slip that an author could make in the YAML."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from streamspec.compiler.audit.mutants.mutant import Mutant, Operator
from streamspec.compiler.audit.mutants.patterns import pattern_mutants
from streamspec.compiler.audit.mutants.rows import row_mutants
from streamspec.compiler.audit.mutants.statements import statement_mutants
from streamspec.compiler.model.spec import Spec

__all__ = ["Mutant", "Operator", "mutants"]


def mutants(spec: Spec, every_target: bool = False) -> list[Mutant]:
    """In the order of the spec's lines. A respelling has only patterns to get wrong."""
    found = list(pattern_mutants(spec))
    if not (spec.format and spec.format.family):
        found += (*row_mutants(spec, every_target), *statement_mutants(spec))
    return list(_told_apart(sorted(found, key=lambda mutant: mutant.at)))


def _told_apart(found: list[Mutant]) -> Iterator[Mutant]:
    names = Counter[str]()
    for mutant in found:
        names[mutant.name] += 1
        number = names[mutant.name]
        yield mutant if number == 1 else replace(mutant, repeat=number)
