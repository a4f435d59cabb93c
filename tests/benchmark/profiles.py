"""Where the parser's time goes, for the targets that it misses."""

import sys
from functools import partial
from inspect import getargs
from pathlib import Path

from streamspec import Parser, Thinking, parse
from tests.benchmark import format_peers, speed, text_peers, unseen
from tests.benchmark.timing import best_times
from tests.text.writers import WRITERS

WORDS = [" some", " plain", " words"] * 1_000
LINES = [")\n", "   ", " pass"] * 1_000
LEXING = ("_scanner", "_lexer", "_automaton", "_patterns", "_syntax", "_anchors", "_fragments")


class Least:
    """The least that any parser in Python does for a token: one test, one append, one event."""

    def __init__(self):
        self.starts, self.pieces = frozenset("<"), []

    def push(self, chunk):
        if self.starts.isdisjoint(chunk):
            self.pieces.append(chunk)
        return [Thinking(chunk)]


def _in_value():
    parser = Parser(tools=unseen.TOOLS)
    parser.push(WRITERS["dsml"].calls([("write", {"content": "a VALUE"})]).partition("VALUE")[0])
    return parser


def _push_all(make, chunks):
    push = make().push
    for chunk in chunks:
        push(chunk)


def _rows_taken(job):
    """Each call that the lexer makes of a row, with all that it has told the scanner."""
    taken = []

    def note(frame, event, _):
        if event == "call" and _is_lexing(frame.f_back) and not _is_lexing(frame):
            scanner, *given = (frame.f_locals[name] for name in getargs(frame.f_code).args)
            row = getattr(type(scanner), frame.f_code.co_name)
            taken.append((row, scanner.state, scanner._spans, given[0], len(given) - 1))

    sys.setprofile(note)
    try:
        job()
    finally:
        sys.setprofile(None)
    return taken


def _is_lexing(frame):
    return Path(frame.f_code.co_filename).stem in LEXING


def _without_lexer(format, chunks, tools):
    """Takes the same rows in the same order."""
    options = {"tools": tools, "begin_in_think": bool(format_peers.SETUPS[format].lead)}
    taken = _rows_taken(speed.ours(format, chunks, tools))

    def replay(reading):
        scanner, out = reading.scanner, []
        for row, scanner.state, scanner._spans, text, is_given_out in taken:
            row(scanner, text, out) if is_given_out else row(scanner, text)
        return [end.call for end in reading.host.release()]

    checked, timed = (Parser(format, **options)._reading for _ in range(2))
    assert replay(checked) == parse("".join(chunks), format, **options).calls
    return partial(replay, timed)


def profile():
    jobs = {
        "the least that Python can do": partial(_push_all, Least, WORDS),
        "dsml, thinking": partial(_push_all, partial(Parser, begin_in_think=True), WORDS),
        "dsml, a value": partial(_push_all, _in_value, WORDS),
        "dsml, short lines in a value": partial(_push_all, _in_value, LINES),
        "deepseek-recipe, thinking": partial(text_peers.recipe, WORDS, True),
    }
    for name, seconds in best_times(jobs).items():
        yield name, f"{seconds / len(WORDS) * 1e9:,.0f} ns a token"
    for format in "qwen-xml", "gemma4", "deepseek-v3", "harmony":
        yield f"{format}, rows and host alone", speed.on_markup(format, _without_lexer)[1]
