"""Finds a format's scanner by the format's name, and the format by a model's name."""

import sys
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, NamedTuple, Protocol, TypeAlias

from streamspec_machines._formats import FORMATS, MODELS, SEARCH
from streamspec_machines._text_events import Text

AUTO = "auto"
"""Stands for whichever format the output turns out to have."""
STRICT = "dsml-strict"
"""`Parser` and `StreamRenderer` read this too, by other machines than a format's."""


class Scanner(Protocol):
    """What the class of every format offers."""

    begin_in_think: bool
    thinking_tool_calls: bool
    thinking: bool
    calls: bool
    started: int
    held: str

    @property
    def state(self) -> str: ...
    @property
    def answer(self) -> str: ...
    @property
    def thoughts(self) -> str: ...
    @property
    def lost(self) -> str: ...
    @property
    def takes_calls(self) -> bool: ...
    @property
    def awaits_answer(self) -> bool: ...
    @property
    def greedy(self) -> bool: ...
    def push(self, chunk: str) -> list[Any]: ...
    def finish(self) -> list[Any]: ...
    def _marks(self) -> frozenset[str] | None: ...


Format: TypeAlias = str | type[Scanner]
"""A name, or the class that was generated from a format's spec."""


class Auto(NamedTuple):
    """`auto`, with what is known of the model and of the request."""

    own: Format | None = None
    unmarked: str | None = None
    stripped: str | None = None
    wants_json: bool = False


def formats() -> list[str]:
    """The names of the formats that ship."""
    return sorted(FORMATS.keys() - SEARCH["forms"])


def by_preference() -> list[str]:
    """Where several formats read a text alike, it is named after the first."""
    rest = sorted(FORMATS, key=lambda name: not FORMATS[name].confirmed)
    return [*dict.fromkeys([*SEARCH["first"], *rest])]


def openers_of(name: str) -> tuple[str, ...]:
    return (*FORMATS[name].openers, *SEARCH["openers"].get(name, ()))


def format_for(model: str) -> str | None:
    """The format that a model writes, or `None` if the model is not known."""
    return row_for(model).get("format")


def row_for(model: str) -> Mapping[str, Any]:
    """What the table says of a model, or of those that Ollama's parser of this name reads."""
    from streamspec.text.model_names import LONGEST_NAME

    if not isinstance(model, str):
        raise TypeError(f"expected a model's name, not {type(model).__name__}")
    return _row_for(model[-LONGEST_NAME:])


@lru_cache(maxsize=256)
def _row_for(model: str) -> Mapping[str, Any]:
    from streamspec.text.model_names import fits

    by_name = (row for row in MODELS if fits(model, row["names"]))
    by_parser = (row for row in MODELS if model in row.get("parsers", ()))
    return next(by_name, None) or next(by_parser, {})


def scanner_of(format: Format) -> Any:
    """The class, whose module is only now imported."""
    if isinstance(format, str):
        return _named(format)
    if not isinstance(format, type) or not hasattr(format, "thinking_tool_calls"):
        raise TypeError(
            f"a format is a name, or the class generated from a format's spec; not {format!r:.80}"
        )
    if any(_has_its_own_events(one) for one in format.__mro__ if "_patterns" in vars(one)):
        raise ValueError(
            f"{format.__name__} has its own copy of the text events, which the library cannot read;"
            " generate it from a spec of your own that names `streamspec:text_events`"
            " or a `streamspec:` family"
        )
    return format


def _has_its_own_events(scanner: type) -> bool:
    return getattr(sys.modules.get(scanner.__module__), "Text", Text) is not Text


def own_name(name: str) -> str | None:
    """The name in `formats()` of the format that is called so, here or by a server."""
    return _spellings().get(name)


def no_such_format(name: str, others: Iterable[str] = ()) -> ValueError:
    """Names the likeliest formats, among the shipped ones and `others`."""
    from difflib import get_close_matches

    known = {**_spellings(), STRICT: STRICT, AUTO: AUTO} | {other: other for other in others}
    by_letters = {_letters(spelling): format for spelling, format in known.items()}
    letters = _letters(name := name[:80])
    misspelt = [by_letters[one] for one in get_close_matches(letters, by_letters, 1, cutoff=0.85)]
    longer = sorted({known[one] for one in known if len(letters) > 2 and letters in _letters(one)})
    guesses = [*dict.fromkeys(filter(None, [format_for(name), *misspelt, *longer]))]
    if letters in by_letters:
        guesses = [by_letters[letters]]
    listed = " or ".join(map(repr, guesses[:4]))
    advice = f"did you mean {listed}?" if guesses else "`streamspec formats` lists them"
    return ValueError(f"no format {name!r}; {advice}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


@cache
def _spellings() -> dict[str, str]:
    of_servers = {parser: name for name, entry in FORMATS.items() for parser in entry.parsers}
    of_ollama = {parser: row["format"] for row in MODELS for parser in row.get("parsers", ())}
    return of_ollama | of_servers | {name: name for name in FORMATS}


@cache
def _named(name: str) -> Any:
    if (known := own_name(name)) is None:
        raise no_such_format(name)
    entry = FORMATS[known]
    return getattr(import_module(f"streamspec_machines.{entry.module}"), entry.class_name)
