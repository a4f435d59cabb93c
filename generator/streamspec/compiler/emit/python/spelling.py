"""All that depends on how a scanner's patterns are spelled. A respelling has nothing else."""

from dataclasses import dataclass

from streamspec.compiler.emit.python.classes import constructor_parameters
from streamspec.compiler.emit.python.expressions import Writer
from streamspec.compiler.model.spec import Spec
from streamspec.compiler.patterns import regex
from streamspec.compiler.patterns.anchors import anchors
from streamspec.compiler.patterns.pattern import Pattern


@dataclass(frozen=True)
class Lexer:
    name: str
    names: list[str]
    anchors: list[str]
    reach: int


@dataclass(frozen=True)
class Spelling:
    spec: Spec
    family: Spec | None
    table: str
    """What the table of patterns is called."""
    patterns: dict[str, str]
    lexers: list[Lexer]
    by_state: dict[str, str]
    parameters: list[str]
    """Of the constructor, if an option has another default than in the family."""
    arguments: list[str]


def spelling(spec: Spec) -> Spelling:
    """Of a respelling, only what differs from its family."""
    family = spec.format.family if spec.format else None
    lexers: dict[tuple[Pattern, ...], Lexer] = {}
    by_state = {}
    for name, state in spec.states.items():
        if family and _texts(state.patterns) == _texts(family.states[name].patterns):
            continue
        if state.patterns and state.patterns not in lexers:
            lexers[state.patterns] = _lexer(f"_{spec.name}_{name}_lexer".upper(), state.patterns)
        by_state[name] = lexers[state.patterns].name if state.patterns else "_NO_PATTERNS"
    inherited = _written(family) if family else {}
    patterns = {name: text for name, text in _written(spec).items() if text != inherited.get(name)}
    has_defaults = family and spec.options != family.options
    parameters = constructor_parameters(Writer(spec, {})) if has_defaults else []
    keywords = (keyword for name, one in spec.options.items() for keyword in (name, *one.was))
    arguments = [*["host"] * bool(spec.host_methods), *(f"{one}={one}" for one in keywords)]
    table = f"_{spec.name}_patterns".upper()
    return Spelling(
        spec, family, table, patterns, [*lexers.values()], by_state, parameters, arguments
    )


def _written(spec: Spec) -> dict[str, str]:
    names = {pattern.tree: name for name, pattern in reversed([*spec.patterns.items()])}
    return {name: regex.written(pattern.tree, names) for name, pattern in spec.patterns.items()}


def _lexer(name: str, patterns: tuple[Pattern, ...]) -> Lexer:
    literals, reach = anchors(pattern.tree for pattern in patterns)
    # A short anchor is likely to be near, and then cuts short the search for the others.
    ordered = sorted(literals, key=lambda literal: (len(literal), literal))
    return Lexer(name, [pattern.name for pattern in patterns], ordered, reach)


def _texts(patterns: tuple[Pattern, ...]) -> list[object]:
    return [(pattern.name, pattern.text, pattern.fallback_of) for pattern in patterns]
