"""All that depends on how a scanner's patterns are spelled. A respelling has nothing else."""

from dataclasses import dataclass

from streamspec.compiler.emit.python.classes import constructor_parameters
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.model import terms
from streamspec.compiler.model.spec import Spec
from streamspec.compiler.patterns.lexer import Lexer, lexer
from streamspec.compiler.patterns.pattern import Pattern


@dataclass(frozen=True)
class NamedLexer:
    name: str
    patterns: tuple[Pattern, ...]
    expressions: Lexer


@dataclass(frozen=True)
class Spelling:
    spec: Spec
    family: Spec | None
    lexers: list[NamedLexer]
    by_state: dict[str, str]
    tested: dict[str, str]
    """The expressions of the patterns that guards test."""
    parameters: list[str]
    """Of the constructor, if an option has another default than in the family."""
    arguments: list[str]


def spelling(spec: Spec) -> Spelling:
    """Of a respelling, only what differs from its family."""
    family = spec.format.family if spec.format else None
    lexers: dict[tuple[Pattern, ...], NamedLexer] = {}
    by_state = {}
    for name, state in spec.states.items():
        if family and _texts(state.patterns) == _texts(family.states[name].patterns):
            continue
        if state.patterns and state.patterns not in lexers:
            constant = f"_{spec.name}_{name}_lexer".upper()
            lexers[state.patterns] = NamedLexer(constant, state.patterns, lexer(state.patterns))
        by_state[name] = lexers[state.patterns].name if state.patterns else "_NO_PATTERNS"
    names = (t.pattern.name for t in (family or spec).terms() if isinstance(t, terms.Matches))
    tested = {name: spec.patterns[name].text for name in sorted(names)}
    if family:
        tested = {n: text for n, text in tested.items() if text != family.patterns[n].text}
    has_defaults = family and spec.options != family.options
    parameters = constructor_parameters(Writer(spec, {})) if has_defaults else []
    keywords = (keyword for name, one in spec.options.items() for keyword in (name, *one.was))
    arguments = [*["host"] * bool(spec.host_methods), *(f"{one}={one}" for one in keywords)]
    return Spelling(spec, family, list(lexers.values()), by_state, tested, parameters, arguments)


def _texts(patterns: tuple[Pattern, ...]) -> list[object]:
    return [(pattern.name, pattern.text, pattern.fallback_of) for pattern in patterns]
