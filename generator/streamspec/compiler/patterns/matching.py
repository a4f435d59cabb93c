"""What a pattern matches, with the preferences of Python's `re` and none of its backtracking.

What follows a node depends only on where the node ends, so just the preferred way to each end is
kept. Generated code matches by other means, and is tested against this.
"""

from functools import lru_cache

from streamspec.compiler.patterns import tree
from streamspec.compiler.patterns.tree import Ahead, Capture, Choice, Node, Repeat, Series

Spans = dict[int, tuple[int, int]]
"""Of the captures, which are numbered by their opening brackets."""
Ends = dict[int, Spans]
"""Where matches end, the preferred one first."""


@lru_cache(maxsize=1 << 14)
def ends(root: Node, text: str) -> Ends:
    """Of the matches at the start of the text."""
    known: dict[tuple[Node, int, int], Ends] = {}

    def of(node: Node, at: int, group: int) -> Ends:
        if isinstance(node, (tree.Symbols, Ahead)):
            fits = tree.contains(node.ranges, ord(text[at]) if at < len(text) else tree.END)
            return {at + isinstance(node, tree.Symbols): {}} if fits else {}
        if (node, at, group) not in known:
            known[node, at, group] = composed(node, at, group)
        return known[node, at, group]

    def composed(node: Node, at: int, group: int) -> Ends:
        found: Ends = {}
        match node:
            case Capture(item=item):
                for end, spans in of(item, at, group + 1).items():
                    found[end] = {**spans, group: (at, end)}
            case Choice(items):
                for item in items:
                    for end, spans in of(item, at, group).items():
                        found.setdefault(end, spans)
                    group += _captures(item)
            case Series(items):
                found[at] = {}
                for item in items:
                    starts, found = found, {}
                    for start, before in starts.items():
                        for end, spans in of(item, start, group).items():
                            found.setdefault(end, before | spans)
                    if not found:
                        break
                    group += _captures(item)
            case Repeat():
                return repeated(node, at, group)
        return found

    def repeated(node: Repeat, start: int, group: int) -> Ends:
        found: Ends = {}
        pending, seen = [(start, 0, Spans(), False)], set[tuple[int, int]]()
        while pending:
            at, done, spans, stops = pending.pop()
            if stops:
                found.setdefault(at, spans)
            elif (at, done) not in seen:
                seen.add((at, done))
                pending += [(at, done, spans, True)] * (done >= node.least)
                further = of(node.item, at, group) if done != node.most else {}
                pending += [
                    (end, done + 1, spans | further[end], False) for end in reversed(further)
                ]
        return found

    return of(root, 0, 0)


@lru_cache(maxsize=1 << 14)
def _captures(node: Node) -> int:
    return len(tree.capture_names(node))
