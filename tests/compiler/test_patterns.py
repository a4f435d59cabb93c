"""Holds the automata and the generated lexers to Python's own `re`, on arbitrary patterns."""

import re
from itertools import product

from hypothesis import assume, given
from hypothesis import strategies as st

from streamspec.compiler.faults import Position
from streamspec.compiler.patterns import syntax, tree
from streamspec.compiler.patterns.lexer import lexer
from streamspec.compiler.patterns.pattern import Pattern, is_unfinished, next_input, overlap

TEXTS = ["".join(letters) for size in range(1, 6) for letters in product("abc", repeat=size)]

pieces = st.recursive(
    st.sampled_from(["a", "b", "ab", "[ab]", "[^a]"]),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("(?:{}){}".format, inner, st.sampled_from(["?", "{2}", "{1,2}", "{0,3}"])),
    ),
    max_leaves=4,
)
written = st.builds("{}{}".format, pieces, st.sampled_from(["", "", "(?=a)", "(?![bc])"]))


def pattern(name, text, fallback_of=()):
    try:
        node = syntax.parse(text, resolve=None)
    except syntax.PatternError:
        assume(False)
    assume(tree.shortest(node))
    return Pattern(name, Position(None), text, node, frozenset(fallback_of))


@given(written)
def test_a_pattern_matches_as_it_would_in_re(text):
    ours, theirs = pattern("p", text).compiled, re.compile(text)
    for subject in TEXTS:
        assert getattr(ours.match(subject), "regs", None) == getattr(
            theirs.match(subject), "regs", None
        )


@given(written)
def test_text_is_held_within_the_bound_and_until_more_cannot_matter(text):
    one, regex = pattern("p", text), re.compile(text)
    for subject in TEXTS[:39]:
        if is_unfinished((one,), subject, 0):
            assert len(subject) <= one.hold_back
        else:
            ends = {(m := regex.match(subject + more)) and m.end() for more in ["", *TEXTS[:39]]}
            assert len(ends) == 1


@given(written, written)
def test_patterns_said_not_to_overlap_never_match_at_one_place(one, other):
    if overlap(pattern("p", one), pattern("q", other)) is None:
        assert not [text for text in TEXTS if re.match(one, text) and re.match(other, text)]


@given(st.lists(written, min_size=1, max_size=3))
def test_a_generated_lexer_reads_as_the_interpreter_does(texts):
    patterns = []
    for number, text in enumerate(texts):
        alone = pattern(f"p{number}", text)
        winners = [other.name for other in patterns if overlap(alone, other) is not None]
        patterns.append(pattern(alone.name, text, winners))
    made = lexer(tuple(patterns))
    combined = re.compile("|".join(f"{tier.unfinished}|{tier.whole}" for tier in made.tiers))
    for subject in TEXTS:
        found, start = combined.match(subject), re.match(made.start, subject)
        read = found.lastgroup and (found.lastgroup, found[0]) if found else ("text", subject[0])
        token = next_input(tuple(patterns), subject, 0, ending=False)
        assert read == (token and (token[0], token[1]["text"]))
        assert start or not found
        assert not (start and start.lastindex) or token is None
