"""Reads the `patterns` section, in which patterns may be made of each other."""

from streamspec.compiler.faults import already_reported, fault, unknown
from streamspec.compiler.load.declarations import Declarations, about
from streamspec.compiler.load.document import Table, Text
from streamspec.compiler.load.names import identifier
from streamspec.compiler.model.spec import Declared
from streamspec.compiler.patterns import syntax, tree
from streamspec.compiler.patterns.pattern import Pattern

MAX_REFERENCE_DEPTH = 10


def read_patterns(section: Table, declared: Declarations) -> dict[str, Pattern]:
    trees: dict[str, tree.Node] = {}

    def tree_of(name: str, users: tuple[str, ...]) -> tree.Node:
        regex: Text = section[name]["regex"]

        def resolve(other: str, offset: int) -> tree.Node:
            at = regex.position(offset)
            if other not in section:
                raise fault(at, unknown("pattern", other, section))
            if other in (*users, name):
                raise fault(at, f"the pattern {other!r} is made of itself")
            if len(users) == MAX_REFERENCE_DEPTH:
                raise fault(at, f"patterns refer to each other more than {len(users)} deep")
            if other in declared.broken:
                raise already_reported()
            return tree_of(other, (*users, name))

        if name not in trees:
            try:
                trees[name] = syntax.parse(regex, resolve)
            except syntax.PatternError as error:
                raise fault(regex.position(error.offset), str(error)) from None
        return trees[name]

    def pattern(name: Text, entry: Table) -> Pattern:
        node, winners = tree_of(name, ()), entry.get("fallback_of", ())
        _check_captures(node, entry["regex"], declared.variables)
        for winner in winners:
            if winner != "all" and winner not in section:
                raise fault(winner.at, unknown("pattern", winner, section))
        written, fallback_of = str(entry["regex"]), frozenset(map(str, winners))
        return Pattern(str(name), name.at, written, node, fallback_of, about(entry))

    return declared.each("patterns", "a pattern", pattern, "event")


def _check_captures(node: tree.Node, regex: Text, variables: dict[str, Declared]) -> None:
    for capture in tree.capture_names(node):
        identifier(Text.of(capture, regex.at), "a capture")
        if capture in ("text", "held", "state") or capture in variables:
            raise fault(regex.at, f"the capture {capture!r} would hide what has that name")
