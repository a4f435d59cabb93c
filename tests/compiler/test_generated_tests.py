"""The cases that the generator finds by itself, and what they catch."""

from streamspec.compiler.check import check
from streamspec.compiler.load import load
from tests.compiler.toy import write

TAGS = r"""
    streamspec: 2
    scanner: tags
    initial: prose
    markers: {absent: [], stop: '!'}
    patterns:
      tag: '<(?:{absent}|(?P<name>[a-z][a-z\n]{0,7}))?>'
      two_lines: '[^\n]{0,99}\n'
      last_stop: '{stop}(?![\x00-\U0010ffff])'
    outputs: {Tag: {name: str}, Broken: {}}
    rejections: {Over: It is over.}
    states:
      open:
        - {input: text}
        - {match: last_stop, do: Broken()}
        - {input: eof, to: done}
      prose:
        parent: open
        rows:
          - match: tag
            do: |
              if starts(name, two_lines): Broken()
              else: Tag(name)
            to: rest
      rest: {parent: open}
      done: {final: true, rows: [{input: any, reject: Over}]}
"""


def test_cases_are_found_for_a_tested_capture_and_for_a_match_that_only_the_end_settles(tmp_path):
    cases = check(load(write(tmp_path, TAGS))).cases
    runs = [*cases.rows.values(), *(run for _, run in cases.further)]
    assert cases.doubts == ()
    assert ("<x\n>",) in [step.arguments for run in runs for step in run.steps]


def test_no_sample_goes_through_an_absent_marker(tmp_path):
    patterns = load(write(tmp_path, TAGS)).patterns
    assert patterns["absent"].samples == ()
    assert {"<>", "<xx>"} <= {*patterns["tag"].samples} <= {"<>", "<x>", "<xx>"}
