"""Finds a format's scanner by the format's name, and the format by a model's name."""

from functools import cache, lru_cache
from importlib import import_module
from typing import Any, Protocol, TypeAlias

from streamspec_machines._formats import FORMATS


class Scanner(Protocol):
    """What the class of every format offers."""

    begin_in_think: bool
    thinking_tool_calls: bool
    thinking: bool

    @property
    def answer(self) -> str: ...
    @property
    def thoughts(self) -> str: ...
    @property
    def greedy(self) -> bool: ...
    def push(self, chunk: str) -> list[Any]: ...
    def finish(self) -> list[Any]: ...


Format: TypeAlias = str | type[Scanner]
"""A name, or the class that was generated from a format's spec."""


def formats() -> list[str]:
    """The names of the formats that ship."""
    return sorted(FORMATS)


@lru_cache(maxsize=256)
def format_for(model: str) -> str | None:
    """The format that a model writes, or `None` if the model is not known."""
    from fnmatch import fnmatchcase

    spelled = model.lower().replace("_", "-").replace(" ", "-")
    # The pattern that says most wins: `qwen3-coder` over `qwen3`.
    matches = (
        (len(pattern) - pattern.count("*"), name)
        for name, entry in FORMATS.items()
        for pattern in entry.models
        if fnmatchcase(spelled, pattern)
    )
    return max(matches, default=(0, None))[1]


def scanner_of(format: Format) -> Any:
    """The class, whose module is only now imported."""
    if isinstance(format, str):
        return _named(format)
    if not isinstance(format, type) or not hasattr(format, "thinking_tool_calls"):
        raise TypeError(
            f"a format is a name, or the class generated from a format's spec; not {format!r:.80}"
        )
    return format


@cache
def _named(name: str) -> Any:
    entries = {parser: entry for entry in FORMATS.values() for parser in entry.parsers} | FORMATS
    if name not in entries:
        from difflib import get_close_matches

        close = [format_for(name), *get_close_matches(name[:80].lower(), entries, n=1)]
        guess = next(filter(None, close), None)
        advice = f"did you mean {guess!r}?" if guess else "`streamspec formats` lists them"
        raise ValueError(f"no format {name[:80]!r}; {advice}")
    module = import_module(f"streamspec_machines.{entries[name].module}")
    return getattr(module, entries[name].class_name)
