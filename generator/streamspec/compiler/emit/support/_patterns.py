"""Matches a spec's patterns, and never tries a place in one twice at the same character."""

from bisect import bisect
from collections.abc import Iterator
from typing import Final, TypeVar

_Fact = TypeVar("_Fact")
_Marks = tuple[tuple["_Node", int], ...]

_SHORT: Final = 128
_MOST_REMEMBERED: Final = 4096
_END_OF_INPUT: Final = 0x110000


def _remember(table: dict[str, _Fact], text: str, fact: _Fact) -> _Fact:
    """A model writes the same few words and tags all day. The table stays small."""
    if len(text) < _SHORT:
        if len(table) >= _MOST_REMEMBERED:
            table.clear()
        table[text] = fact
    return fact


class _Node:
    """A group of options, each a series of nodes. One with no options tests a character."""

    __slots__ = ("bounds", "is_mark", "least", "looks", "most", "options")

    def __init__(self, options: list[list["_Node"]], least: int = 1, most: int = 1) -> None:
        self.options, self.least, self.most = options, least, most
        self.bounds: list[int] = []
        """The code points at which the test begins and ceases to pass, in turn."""
        self.looks = False
        """The character is left unread."""
        self.is_mark = False
        """This empty group stands on both sides of a capture."""


_MATCHED: Final = _Node([])


class _Place:
    """A point in a pattern: `node` comes next, `done` times so far, and then `rest`.

    Counted repeats make for very many places, so each is made when text first leads to it.
    """

    __slots__ = ("_forks", "_tests", "done", "name", "node", "rest")

    def __init__(self, name: str, node: _Node, rest: "_Place | None", done: int = 0) -> None:
        self.name, self.node, self.done = name, node, done
        self.rest: _Place = rest or self
        self._forks: list[_Place] = []
        self._tests: list[_Place] = []

    def forks(self) -> list["_Place"]:
        """The ways into a group and past it, the preferred one first."""
        if not self._forks:
            node, done, forks = self.node, self.done + 1, []
            after = _Place(self.name, node, self.rest, done) if done < node.most else self.rest
            for series in node.options:
                place = after
                for item in reversed(series):
                    place = _Place(self.name, item, place)
                forks.append(place)
            self._forks = [*forks, self.rest] if self.done >= node.least else forks
        return self._forks

    def tests(self) -> list["_Place"]:
        """Where the forks lead: to tests of the next character, and perhaps to the match."""
        if not self._tests:
            pending, seen = [self], dict[_Place, None]()
            while pending:
                if (place := pending.pop()) not in seen:
                    seen[place] = None
                    if place.node.options:
                        pending += reversed(place.forks())
            self._tests = [place for place in seen if not place.node.options]
        return self._tests


class _Reading:
    """Every way in which a pattern matches the start of a text."""

    __slots__ = ("ends", "is_cut")

    def __init__(self, start: _Place, captures: dict[_Node, str], text: str) -> None:
        self.ends: dict[int, dict[str, str]] = {}
        """Where each match ends, the preferred one first, with its captures."""
        self.is_cut = False
        """The text ends where the pattern could go on."""
        pending: list[tuple[_Place, int, _Marks]] = [(start, 0, ())]
        seen: set[tuple[_Place, int]] = set()
        while pending:
            place, at, marks = pending.pop()
            if (place, at) in seen:
                continue
            seen.add((place, at))
            node = place.node
            if node is _MATCHED:
                self.ends[at] = _captured(captures, text, marks)
            elif node.options:
                marks = (*marks, (node, at)) if node.is_mark else marks
                for fork in reversed(place.forks()):
                    pending.append((fork, at, marks))
            else:
                self.is_cut |= at == len(text)
                if bisect(node.bounds, ord(text[at]) if at < len(text) else _END_OF_INPUT) % 2:
                    pending.append((place.rest, at if node.looks else at + 1, marks))


def _captured(captures: dict[_Node, str], text: str, marks: _Marks) -> dict[str, str]:
    """A repeated capture keeps its last text. Of several with one name, the first filled counts."""
    texts: dict[str, str] = {}
    for mark, name in captures.items():
        cuts = [0, 0] + [at for node, at in marks if node is mark]
        texts[name] = texts.get(name) or text[cuts[-2] : cuts[-1]]
    return texts


class _Pattern:
    """One that the compiler has checked and tidied. It is parsed when it is first needed."""

    __slots__ = ("_name", "_others", "_readings", "_start", "_tree", "captures", "text")

    def __init__(self, text: str, name: str = "", others: dict[str, "_Pattern"] | None = None):
        self.text, self._name = text, name
        self._others: dict[str, _Pattern] = {} if others is None else others
        self._tree: _Node | None = None
        self._start: _Place | None = None
        self._readings: dict[str, _Reading] = {}
        self.captures: dict[_Node, str] = {}

    def matches(self, text: str) -> bool:
        return len(text) in (self._readings.get(text) or self.read(text)).ends

    def starts(self, text: str) -> bool:
        return bool((self._readings.get(text) or self.read(text)).ends)

    def read(self, text: str) -> _Reading:
        known = self._readings.get(text[:_SHORT])
        return known or _remember(self._readings, text, _Reading(self.start(), self.captures, text))

    def looks_ahead(self) -> bool:
        nodes = [self._parsed()]
        for node in nodes:
            nodes += [item for series in node.options for item in series]
        return any(node.looks for node in nodes)

    def start(self) -> _Place:
        if self._start is None:
            self._start = _Place(self._name, self._parsed(), _Place(self._name, _MATCHED, None))
        return self._start

    def _parsed(self) -> _Node:
        if self._tree is None:
            self._tree = self._options(iter(self.text))
        return self._tree

    def _options(self, letters: Iterator[str]) -> _Node:
        series: list[_Node] = []
        options = [series]
        while (letter := next(letters, ")")) != ")":
            if letter == "|":
                options.append(series := [])
            elif letter == "?":
                series.append(_Node([[series.pop()]], 0, 1))
            elif letter == "(":
                series.append(self._group(letters))
            elif letter == "[":
                series.append(_test(_members(letters)))
            elif letter != "{":
                code = _code(letter, letters)
                series.append(_test([code, code + 1]))
            elif (inside := _until("}", letters)) in self._others:
                series.append(self._others[inside]._parsed())
            else:
                counts = inside.split(",")
                series.append(_Node([[series.pop()]], int(counts[0]), int(counts[-1])))
        return _Node(options)

    def _group(self, letters: Iterator[str]) -> _Node:
        kind = next(letters) + next(letters)
        if kind == "?:":
            return self._options(letters)
        if kind == "?P":
            mark = _Node([[]])
            mark.is_mark = True
            self.captures[mark] = _until(">", letters).removeprefix("<")
            return _Node([[mark, self._options(letters), mark]])
        bounds = self._options(letters).options[0][0].bounds
        ahead = _test(bounds if kind == "?=" else [0, *bounds])
        ahead.looks = True
        return ahead


def _named(texts: dict[str, str], family: dict[str, _Pattern] | None = None) -> dict[str, _Pattern]:
    """Patterns that refer to each other as `{name}`. They respell those of the `family`."""
    patterns: dict[str, _Pattern] = {}
    for name, text in ({name: one.text for name, one in (family or {}).items()} | texts).items():
        patterns[name] = _Pattern(text, name, patterns)
    return patterns


def _test(bounds: list[int]) -> _Node:
    node = _Node([])
    node.bounds = bounds
    return node


def _members(letters: Iterator[str]) -> list[int]:
    bounds: list[int] = []
    is_negated = False
    while (letter := next(letters)) != "]":
        if letter == "^":
            is_negated = True
        elif letter == "-":
            bounds[-1] = _code(next(letters), letters) + 1
        else:
            code = _code(letter, letters)
            bounds += [code, code + 1]
    return [0, *bounds, _END_OF_INPUT] if is_negated else bounds


def _code(letter: str, letters: Iterator[str]) -> int:
    return ord(next(letters) if letter == "\\" else letter)


def _until(closer: str, letters: Iterator[str]) -> str:
    return "".join(iter(letters.__next__, closer))
