"""At the end of the input, a match at the start of the held tail counts."""

import pytest

from streamspec.compiler.load import load
from streamspec.compiler.model.spec import Step
from streamspec.compiler.run.interpreter import Run
from streamspec.compiler.run.stubs import Stub
from tests.compiler.toy import compiled, write

SPEC = r"""
    streamspec: 1
    scanner: toy
    initial: reading
    patterns:
      closer: '</c>(?:\n\n)?'
      long: '<a>\n\n'
      short: {regex: '<a>', fallback_of: [long]}
      tag: '<b [a-z]{1,8}>'
      broken: {regex: '<b(?=[ x])', fallback_of: [tag]}
    outputs:
      Read: {pattern: str, text: str}
    rejections: {Over: It is over.}
    states:
      reading:
        - {match: closer, do: "Read('closer', text)"}
        - {match: long, do: "Read('long', text)"}
        - {match: short, do: "Read('short', text)"}
        - {match: tag, do: "Read('tag', text)"}
        - {match: broken, do: "Read('broken', text)"}
        - {input: text, do: "Read('text', text)"}
        - {input: eof, do: "Read('eof', held)", to: done}
      done: {final: true, rows: [{input: any, reject: Over}]}
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("</c>\n", [("closer", "</c>"), ("text", "\n"), ("eof", "")]),
        ("</c>\n\n", [("closer", "</c>\n\n"), ("eof", "")]),
        ("</c", [("eof", "</c")]),
        ("<a>\n", [("short", "<a>"), ("text", "\n"), ("eof", "")]),
        ("<bx", [("broken", "<b"), ("text", "x"), ("eof", "")]),
        ("<b x", [("eof", "<b x")]),
    ],
)
def test_the_class_and_the_interpreter_read_the_tail(tmp_path, text, expected):
    path = write(tmp_path, SPEC)
    toy = compiled(path, tmp_path)
    for chunks in [text], text:
        scanner = toy.Toy()
        outputs = [one for chunk in chunks for one in scanner.push(chunk)] + scanner.finish()
        assert [(one.pattern, one.text) for one in outputs] == expected
    spec = load(path)
    run = Run(spec, Stub())
    events = run.send(Step("text", (text,))).events + run.send(Step("eof", ())).events
    assert [event.values for event in events] == expected
