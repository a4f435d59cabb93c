"""The matching and the reading that all scanners share, on patterns that use all of it."""

import gc
import pickle
from copy import copy
from typing import ClassVar

import pytest

import streamspec
from streamspec_machines import _anchors, _automaton, _patterns, _scanner

REGEXES = {
    "word": "[a-z]{1,3}",
    "long": "<b>\n\n",
    "element": "(?P<name>{word})",
    "tag": "<{element}(?: (?P<rest>[^>]{0,200}))?>",
    "broken": "<{word}(?=[ =])",
    "sum": "(?:\\+|\\+\\+\\+)(?:(?P<digit>1)|(?P<digit>2)){2}(?![0-9])",
    "dots": "\\.|\\.\\.\\.",
    "quote": '"',
    "escape": '\\\\["n]',
    "end": "</[a-z]{3}|;[\0-\U0010ffff]",
    "spare": "#",
    "any": "(?:a?|a?)(?:a|a?)b[\0-\U0010ffff]",
}


def noting(name, *captures):
    def row(self, text, out):
        out.append((name, text, *(text[self._spans[one]] for one in captures)))

    return row


class Toy(_scanner._Scanner):
    """Outputs each input. It takes runs of up to `room` characters, and nothing in a string."""

    _regexes: ClassVar = REGEXES
    _optional = ("spare",)
    _own_regexes: ClassVar = {}
    room = 10_000

    def __init__(self):
        super().__init__()
        self.state, self.pieces = "plain", self._new_buffer()

    @classmethod
    def _rows(cls):
        plain = {"long": noting("long"), "tag": noting("tag", "name", "rest")}
        plain |= {"broken": noting("broken"), "sum": noting("sum", "digit")}
        plain |= {name: noting(name) for name in ("dots", "spare", "text", "eof")}
        quoted = {"quote": cls.quote, "text+": cls.run}
        escaped = {name: noting(name) for name in ("escape", "end")}
        return {"plain": plain | quoted, "string": quoted | escaped}

    @classmethod
    def _passing(cls):
        in_string = {"quote": "plain", "escape": "string"}
        return {"plain": (cls.run, {"quote": "string"}), "string": (cls.run, in_string)}

    def quote(self, text, out):
        self.state = "plain" if self.state == "string" else "string"
        out.append(("quote", text))

    def run(self, text):
        if len(text) > self.room:
            return None
        self.pieces.append(text)
        return [("run", text)]

    @staticmethod
    def _layout():
        return {"state": str, "held": str}


def read(*chunks, scanner=Toy):
    toy = scanner()
    return [output for chunk in chunks for output in toy.push(chunk)] + toy.finish()


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("<ab x>.", ("tag", "<ab x>", "ab", "x")),
        ("<ab=", ("broken", "<ab")),
        ("<ab x", ("eof", "<ab x")),
        ("<b>\n", ("tag", "<b>", "b", "")),
        ("<b>\n\n", ("long", "<b>\n\n")),
        ("+21", ("sum", "+21", "1")),
        ("..", ("dots", ".")),
    ],
)
def test_a_match_is_the_same_whole_and_by_character(text, first):
    assert read(text)[0] == read(*text)[0] == first


def test_plain_text_runs_to_the_next_match_however_far_that_is():
    for plain in "+213 #", "x" * 1000 + "<1" * 3, "<1 " * 200:
        assert read(f"{plain}<a>") == [("run", plain), ("tag", "<a>", "a", ""), ("eof", "")]
        assert read(plain) == [("run", plain), ("eof", "")]


def test_a_chunk_with_quotes_is_one_run_and_leads_to_their_state():
    toy = Toy()
    assert (toy.push('a"b'), toy.state) == ([("run", 'a"b')], "string")
    assert toy.push('"<a>') == [("run", '"'), ("tag", "<a>", "a", "")]


def test_a_state_tells_which_characters_may_begin_a_match():
    (toy := Toy()).push('"')
    assert toy._marks() == set('"\\<;')


def test_a_long_string_is_one_run_whatever_its_escapes():
    (toy := Toy()).push('"')
    string = 'a\\n\\"\\x<b></a>' * 50
    assert toy.push(f"{string}</abc") == [("run", string), ("end", "</abc")]
    assert toy.push(f"{string}\\") == [("run", string)]
    assert (toy.held, toy.state) == ("\\", "string")


def test_a_run_that_is_refused_is_offered_in_parts_and_then_by_character():
    toy = Toy()
    toy.room = 300
    assert toy.push("a" * 500) == [("run", "a" * 250)] * 2
    toy.room = 1
    assert toy.push("ab") == [("run", "a"), ("run", "b")]
    toy.room = 0
    assert toy.push('a"') == [("text", "a"), ("quote", '"')]


def test_an_input_that_was_proved_never_to_come_takes_no_other_row():
    with pytest.raises(AssertionError, match="eof was proved never to come in the state string"):
        read('"')


def test_a_format_may_rank_patterns_otherwise():
    class Ranked(Toy):
        _priorities: ClassVar = {"plain": ["broken", "tag"]}

    assert read("<a x>", scanner=Ranked)[0] == ("broken", "<a")


def test_a_formats_own_rows_end_its_familys_runs_and_shortcuts():
    class Extended(Toy):
        @classmethod
        def _own_rows(cls):
            return {"string": {"text": noting("own"), "eof": noting("eof")}}

    assert read('a"b', scanner=Extended) == [
        ("run", "a"),
        ("quote", '"'),
        ("own", "b"),
        ("eof", ""),
    ]


def test_buffers_are_compacted():
    toy = Toy()
    for _ in range(1000):
        toy.push("a")
    assert len(toy.pieces) < 200
    assert "".join(toy.pieces) == "a" * 1000


def test_a_copy_goes_on_from_the_middle_of_a_match():
    (toy := Toy()).push("<a")
    for twin in copy(toy), pickle.loads(pickle.dumps(toy)), toy:
        assert twin.push("b>") == [("tag", "<ab>", "ab", "")]


def test_bytes_are_refused():
    with pytest.raises(TypeError):
        Toy().push(b"text")


def test_guards_match_whole_texts_and_starts():
    any = _patterns._named(REGEXES)["any"]
    assert [any.matches(text) for text in ("ab", "abc", "abcd")] == [False, True, False]
    assert [any.starts(text) for text in ("ab", "abc", "abcd")] == [False, True, True]


@pytest.mark.parametrize(
    ("regex", "literals", "reach"),
    [
        ("[<{] ?(?:tool|call)", {"tool", "call"}, 6),
        ("[^a]{40}tool", {""}, 32),
        ("[a-p]|[A-P]", {""}, 32),
        ("ab|abc|[]x", {"ab"}, 3),
    ],
)
def test_anchors_are_rare_literals_near_the_start(regex, literals, reach):
    found = _anchors._anchors([_patterns._Pattern(regex).tree()])
    assert ({*found[0]}, found[1]) == (literals, reach)


def test_an_automaton_stays_small_whatever_walks_it():
    pattern = _patterns._Pattern("(?:(?P<x>a)|b){200}")
    for number in range(2000):
        assert not pattern.starts(f"{number:b}".replace("0", "a").replace("1", "b") + "a" * 9)
    assert len(pattern.walk("").automaton._steps) < _automaton._MOST_BYTES // _automaton._STEP_BYTES


def texts_kept_by_scanner(format):
    """Only its own: another format may spell the very character that is looked for."""
    module = f"streamspec_machines.{format.replace('-', '_')}"
    grammars = _scanner._GRAMMARS.items()
    pending, seen = [one for owner, one in grammars if owner.__module__ == module], set()
    for one in pending:
        for part in [*one, *one.values()] if isinstance(one, dict) else gc.get_referents(one):
            if isinstance(part, str):
                yield part
            elif id(part) not in seen and not callable(part):
                seen.add(id(part))
                pending.append(part)


@pytest.mark.parametrize(
    ("format", "reply"),
    [
        ("hermes", '<tool_call>{"name": "§", "arguments": {"§": "§"}}</tool_call>'),
        ("qwen-xml", "<tool_call><function=§><parameter=§>§</parameter></function></tool_call>"),
        ("dsml", '<｜DSML｜invoke name="§"><｜DSML｜parameter name="§">§</｜DSML｜parameter>'),
    ],
)
def test_no_text_outlives_its_parser(format, reply):
    text = f"<think>§</think>My password is § `§`\n{reply}<§".replace("§", "hunter2ჯ")
    for size in 1, 4, 8, len(text):
        parser = streamspec.Parser(format)
        for at in range(0, len(text), size):
            parser.push(text[at : at + size])
    kept = set(texts_kept_by_scanner(format))
    assert "think_close" in kept
    assert not [one for one in kept if "ჯ" in one or "hunt" in one or "ter2" in one]
