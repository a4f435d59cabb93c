"""The tags that `auto` looks for, and where each of them counts."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from streamspec.text.formats import Auto, Format, by_preference, openers_of
from streamspec_machines._formats import FORMATS, MODELS, SEARCH

_CLEARLY_A_CALL = re.compile(r"[|｜]|tool_?call", re.IGNORECASE)
_OF_SOME_MODELS = {row.get(key) for row in MODELS for key in ("unmarked", "stripped")}
_ELEMENT = re.compile(r"<([A-Za-z_][\w.-]{0,63}|)(>|\Z)")


class Tag(NamedTuple):
    text: str
    format: str
    kind: Literal["opener", "frame", "at_line", "at_answer", "sign", "think_closer"]
    """A call begins with one of the first four. A sign, at the start, shows a model's format."""


class Tags:
    """Finds them in a text that may go on."""

    def __init__(self, tags: list[Tag], by_element: bool) -> None:
        """`by_element`: an element that is named after a tool opens a call too."""
        self._by_element = by_element
        self._by_start: dict[str, list[Tag]] = {}
        for tag in tags:
            self._by_start.setdefault(tag.text[:2], []).append(tag)
        by_line = any(tag.kind == "at_line" for tag in tags)
        self._unfinished = {tag.text[:end] for tag in tags for end in range(1, len(tag.text))}
        self._longest = max(len(tag.text) for tag in tags)
        # One that begins with a blank or with `to=` can only begin the output.
        sought = {tag.text for tag in tags if not tag.text.startswith((" ", "to="))}
        others = [*[_ELEMENT.pattern] * by_element, *[r"\n\Z"] * by_line]
        # A few characters of a tag are rare enough, unlike those of a word.
        starts = _starts({text if text[0].isalpha() else text[:5] for text in sought})
        self.sought = re.compile("|".join([*starts, *others]))

    def skip_unmarked(self, text: str, end: int) -> int:
        """Up to `end`, the text is in a call, where a mere bracket begins no other."""
        found = (one.start() for one in self.sought.finditer(text) if one[0] not in "[{")
        return min(next(found, end), end) if end else 0

    def at(self, text: str, start: int, is_last: bool, tools: Collection[str]) -> list[Tag] | None:
        """`None` if only more text can tell."""
        piece = text[start : start + self._longest]
        if not is_last and piece in self._unfinished:
            return None
        starts = dict.fromkeys((piece[:2], piece[0]))
        tags = [
            tag
            for key in starts
            for tag in self._by_start.get(key, ())
            if piece.startswith(tag.text)
        ]
        if self._by_element and (element := _ELEMENT.match(text, start)):
            name, is_whole = element.groups()
            if is_whole and name in tools:
                tags.append(Tag(element[0], "cline", "opener"))
            elif not (is_whole or is_last) and any(tool.startswith(name) for tool in tools):
                return None
        return tags


def _starts(tags: set[str]) -> Iterator[str]:
    """Patterns for them, or for as much of one as ends the text. Shared starts stand once."""
    for first, rests in _by_first(tags):
        # None begins inside a word, or each `of` would wait to become `functools[`.
        outside_a_word = "(?<![A-Za-z].)"
        if longer := rests - {""}:
            yield first + outside_a_word * first.isalpha() + _rest(longer)
        if "" in rests:
            yield first + outside_a_word


def _rest(texts: set[str]) -> str:
    ways = (first + _rest(rests) for first, rests in _by_first(texts))
    return "" if "" in texts else rf"(?:{'|'.join(ways)}|\Z)"


def _by_first(texts: set[str]) -> Iterator[tuple[str, set[str]]]:
    for first, some in groupby(sorted(texts), itemgetter(0)):
        yield re.escape(first), {text[1:] for text in some}


@cache
def tags_for(auto: Auto, has_tools: bool, calls: bool) -> Tags:
    """`auto.own` is a name here, which is empty for a format that does not ship."""
    tags = [Tag("</think>", "", "think_closer"), *_of_thinking(auto.own)]
    for tag in _of_calls(auto) if calls else ():
        # A lead that is no bracket or word, as `to=` is, goes on with a token.
        is_marked = tag.kind in ("opener", "frame") or "to=" in tag.text
        is_clear = is_marked and (tag.kind == "at_answer" or _CLEARLY_A_CALL.search(tag.text))
        if is_clear or (has_tools and (is_marked or not auto.wants_json)):
            tags.append(tag)
    return Tags(tags, by_element=calls and has_tools)


def _of_thinking(own: Format | None) -> Iterator[Tag]:
    for name in (one for one in by_preference() if own in (None, one)):
        opener, closer = SEARCH["think_tags"].get(name, FORMATS[name].think_tags)
        if own or ("think" in closer.lower() and closer != "</think>"):
            yield Tag(closer, name, "think_closer")
        if not own and opener != "<think>" and opener[-1] in ">]:" and " " not in opener:
            entry = FORMATS[name]
            # A message's header may stand before it, and a reply that skips thinking may close it.
            headers = (" ",) if opener[0].isalpha() else entry.openers if entry.frames else ()
            signs = [header + opener for header in ("", *headers)]
            signs += [*entry.frames, *({closer} & {*entry.leads})]
            yield from (Tag(sign, name, "sign") for sign in signs)


def _of_calls(auto: Auto) -> Iterator[Tag]:
    for name in by_preference():
        entry = FORMATS[name]
        if name not in _OF_SOME_MODELS:
            yield from (Tag(text, name, "opener") for text in openers_of(name))
        if auto.own is None:
            yield from (Tag(text, name, "frame") for text in entry.frames)
        if name == auto.stripped:
            yield from (Tag(text, name, "at_line") for text in (*entry.leads, *entry.openers))
        elif name in (*SEARCH["unmarked"], auto.unmarked):
            yield from (Tag(text, name, "at_answer") for text in entry.leads)
