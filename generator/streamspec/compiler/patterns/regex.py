"""Writes trees as text for Python's `re`: whole matches, unfinished ones, and quick first tests."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.automaton import Progress
from streamspec.compiler.patterns.tree import Ahead, Capture, Choice, Node, Ranges, Repeat, Series

_START_DEPTH = 3
_ESCAPES = {"\t": r"\t", "\n": r"\n", "\r": r"\r", "\f": r"\f"}


def whole(node: Node, groups: Iterator[str] | None = None) -> str:
    """Matches what the tree does. Captures take their names from `groups`, or do not capture."""
    return _written(node, groups) if groups else _without_captures(node)


@lru_cache(maxsize=1 << 14)
def _without_captures(node: Node) -> str:
    return _written(node, None)


def _written(node: Node, groups: Iterator[str] | None) -> str:
    match node:
        case tree.Symbols(ranges):
            return _symbols(ranges)
        case Ahead(ranges) if tree.contains(ranges, tree.END):
            return f"(?!{_symbols(tree.complement(ranges))})"
        case Ahead(ranges):
            return f"(?={_symbols(ranges)})"
        case Series(items):
            return "".join(whole(item, groups) for item in items)
        case Choice(items):
            return _either([whole(item, groups) for item in items])
        case Repeat(item, least, most):
            return _repeated(item, whole(item, groups), least, most or 0)
        case Capture(item=item):
            return f"(?P<{next(groups)}>{whole(item, groups)})" if groups else whole(item)


@lru_cache(maxsize=1 << 12)
def unfinished(node: Node) -> str:
    """Followed by `\\Z`, matches the texts that more characters could extend to a match."""
    match node:
        case Series(items) if items:
            if all(isinstance(item, tree.Symbols) for item in items):
                return _cut_literal(items)
            *head, last = items
            return _whole_or_cut(Series(tuple(head))) + unfinished(last)
        case Choice(items):
            return _either(list(dict.fromkeys(map(unfinished, items))))
        case Repeat(item, _, most) if most and most > 1:
            return _repeated(item, whole(item), 0, most - 1) + unfinished(item)
        case Repeat(item=item) | Capture(item=item):
            return unfinished(item)
    return ""


def could_be_unfinished(node: Node) -> str:
    """A quick test to put before `unfinished`: the rest is short, and has no closing character."""
    inner = tree.merged(tree.inner_symbols(node))
    return rf"(?={_symbols(inner)}{{0,{tree.longest(node) - 1}}}+\Z)" if inner else "(?!)"


def _whole_or_cut(node: Node) -> str:
    """Matches the tree, or as much of it as the text has room for."""
    if not isinstance(node, Series):
        return _either([whole(node), rf"{unfinished(node)}\Z"])
    result, items = "", node.items
    while items:
        literal = tuple(takewhile(lambda item: isinstance(item, tree.Symbols), items))
        if literal:
            result += _either([whole(Series(literal)), rf"{_cut_literal(literal)}\Z"])
        else:
            result += _whole_or_cut(items[0])
        items = items[len(literal) or 1 :]
    return result


def _cut_literal(items: tuple[Node, ...]) -> str:
    # Flat, since `re` parses nested groups recursively and a literal may be long.
    return "".join(rf"(?:{whole(item)}|\Z)" for item in items[:-1])


def start(trees: Iterable[Node]) -> str:
    """Matches wherever the first few characters allow a match.

    It begins with plain literals, which `re` searches for in C. A group matches only when the text
    ends before any match does.
    """
    return _continuations(Progress.of(trees), _START_DEPTH, first=True) or "(?!)"


def _continuations(progress: Progress, depth: int, first: bool = False) -> str:
    if progress.accepts or not depth:
        return ""
    spans = defaultdict(list)
    for span, after in progress.branches:
        spans[_continuations(after, depth - 1)].append(span)
    options = [_symbols(tree.merged(ranges)) + rest for rest, ranges in spans.items()]
    return "|".join(options) if first else _either([*options, r"\Z()"])


def _either(options: list[str]) -> str:
    return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"


def _repeated(item: Node, text: str, least: int, most: int) -> str:
    # `re` takes about half as long over an empty alternative as over a repeated group.
    if (
        not isinstance(item, tree.Symbols)
        and most - least == 1
        and (most == 1 or "(?P<" not in text)
        and most <= 2
    ):
        return f"{text * least}(?:{text}|)"
    unit = text if isinstance(item, tree.Symbols) else f"(?:{text})"
    return unit + ("?" if (least, most) == (0, 1) else f"{{{least},{most}}}")


@lru_cache(maxsize=1 << 10)
def _symbols(ranges: Ranges) -> str:
    if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        return _character(ranges[0][0], special=".^$*+?{}[]\\|()")
    others = tree.complement(ranges)
    if not others:
        return r"[\s\S]"  # As a range, this would take `re` milliseconds to compile.
    negated = tree.contains(ranges, tree.LAST_CHARACTER)
    spans = (
        "-".join(_character(end, special="^-[]\\&~|") for end in dict.fromkeys(span))
        for span in (others if negated else ranges)
    )
    return f"[{'^' * negated}{''.join(spans)}]"


def _character(code: int, special: str) -> str:
    """Safe in a regular expression and, between double quotes, in a raw string."""
    character = chr(code)
    if character in special or character == '"':
        return f"\\{character}"
    if character.isprintable():
        return character
    return _ESCAPES.get(character, f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}")
