streamspec: 1
scanner: pseudo_tool
about: >-
  Watches text outside blocks for a line that is one tag in some other tool syntax, such as
  `<tool_call>`. It passes all text on at once, and gives up on a line that can no longer match.
initial: indent

patterns:
  newline: '\n'
  space: '[ \t\f\r]'
  tag_start: '<'
  tag_end: '>'
  fence_mark: '[`~]'
  prose_start: '[^ \t\f\r\n<`~]'
  backtick: '`'
  generic_tag: '<(?:tool_call|function_call)>'
  invoke_tag: '<invoke '

types:
  Fence: [none, backticks, tildes]
registers:
  fence: {type: Fence, about: The kind of code fence that is open.}
  mark: {type: Fence, about: The kind that this line begins like.}
buffers: [tag]

inputs:
  restart: {about: '`</think>` starts a line, and the line before it is not judged.'}
outputs:
  Passed: {text: fragment}
  Found: {line: str}
facts:
  names_a_tool: {tag: str, about: 'It is `<NAME>` for a registered name.'}

actions:
  forget(): tag = ''; mark = none

defaults:
  - {input: restart, do: forget(), to: indent}
  - {input: eof, do: forget(), to: indent}

groups:
  give_up:
    - {input: text, do: forget(), peek: true, to: rest}

states:
  indent:
    about: The line is blank so far. Only blanks match no pattern, so they pass in runs.
    rows:
      - {input: text, do: Passed(text)}
      - {match: tag_start, if: fence == none, do: tag = text; Passed(text), to: in_tag}
      - {match: tag_start, if: fence != none, do: Passed(text), to: rest}
      - {match: fence_mark, if: 'matches(text, backtick)', do: mark = backticks; Passed(text), to: one_mark}
      - {match: fence_mark, if: otherwise, do: mark = tildes; Passed(text), to: one_mark}
      - {match: prose_start, peek: true, to: rest}

  rest:
    about: Nothing on this line matters any more.
    rows:
      - {input: text, do: Passed(text)}
      - {match: newline, do: Passed(text), to: indent}

  in_tag:
    cluster: tag
    rows:
      - {input: text, do: tag += text; Passed(text)}
      - {match: newline, do: forget(); Passed(text), to: indent}
      - {match: tag_end, do: tag += text, peek: true, to: whole_tag}

  whole_tag:
    about: Looks at the tag's `>`.
    cluster: tag
    rows:
      - input: text
        if: matches(tag, generic_tag) or starts(tag, invoke_tag) or names_a_tool(tag)
        do: Passed(text)
        to: suspect
      - {input: text, if: otherwise, do: forget(); Passed(text), to: rest}

  suspect:
    about: The line is a pseudo-tool unless more follows on it.
    cluster: tag
    rows:
      - {match: space, do: Passed(text)}
      - {match: newline, do: Passed(text); Found(tag); forget(), to: indent}
      - {input: eof, do: Found(tag); forget(), to: indent}
      - {use: give_up}

  one_mark:
    cluster: fence
    rows:
      - {match: fence_mark, if: 'matches(text, backtick) == (mark == backticks)', do: Passed(text), to: two_marks}
      - {match: fence_mark, if: otherwise, do: forget(); Passed(text), to: rest}
      - {use: give_up}

  two_marks:
    cluster: fence
    rows:
      - {match: fence_mark, if: 'matches(text, backtick) == (mark == backticks)', do: Passed(text), to: fence_line}
      - {match: fence_mark, if: otherwise, do: forget(); Passed(text), to: rest}
      - {use: give_up}

  fence_line:
    about: A fence opens or closes when its line ends. Only its own kind closes it.
    cluster: fence
    rows:
      - {input: text, do: Passed(text)}
      - {match: newline, if: fence == none, do: fence = mark; forget(); Passed(text), to: indent}
      - {match: newline, if: fence != none and fence == mark, do: fence = none; forget(); Passed(text), to: indent}
      - {match: newline, if: otherwise, do: forget(); Passed(text), to: indent}

properties:
  silent_inside_a_fence: {after: any, if: fence != none, then: not emitted(Found)}
  every_newline_starts_a_line: {after: [newline, restart, eof], then: state == indent and mark == none and empty(tag)}
  one_report_a_tag: {order: (tag_start+ Found)* tag_start*}
  a_fence_can_always_close: {can_reach: fence == none}

examples:
  a generic tag alone on its line:
    - {text: " \t<tool_call> \r", expect: 'Passed(" \t<tool_call> \r")'}
    - {text: "\n", expect: 'Passed("\n"); Found("<tool_call>")'}
    - {text: "a\n\n<function_call>\nb", expect: 'Passed("a\n\n<function_call>\n"); Found("<function_call>"); Passed("b")'}
  the last line needs no newline:
    - {text: '<invoke name="f">', expect: "Passed('<invoke name=\"f\">')"}
    - {send: eof(), expect: "Found('<invoke name=\"f\">')"}
  only registered names count:
    - {text: "<bash>\n", expect: 'Passed("<bash>\n")'}
    - {text: "<bash>\n", facts: {names_a_tool: true}, expect: 'Passed("<bash>\n"); Found("<bash>")'}
  other text on the line prevents a match:
    - {text: "use <tool_call>\n", expect: 'Passed("use <tool_call>\n")'}
    - {text: "<tool_call>x<tool_call>\n", expect: 'Passed("<tool_call>x<tool_call>\n")'}
    - {text: "`<tool_call>\n", expect: 'Passed("`<tool_call>\n")'}
    - {text: "<b><tool_call>\n", expect: 'Passed("<b><tool_call>\n")'}
    - {text: "<invoke \n>\n", expect: 'Passed("<invoke \n>\n")'}
  a fence mutes the check until its own kind closes it:
    - {text: "  ```xml\n<tool_call>\n", expect: 'Passed("  ```xml\n<tool_call>\n")', then: fence == backticks}
    - {text: "~~~\n<```\n", expect: 'Passed("~~~\n<```\n")', then: fence == backticks}
    - {text: "```\n", expect: 'Passed("```\n")', then: fence == none}
    - {text: "~~~\n", expect: 'Passed("~~~\n")', then: fence == tildes}
  fewer or mixed marks are no fence:
    - {text: "`a\n``b\n", expect: 'Passed("`a\n``b\n")', then: fence == none}
    - {text: "`~```\n", expect: 'Passed("`~```\n")', then: fence == none}
    - {text: "~~`~~~\n", expect: 'Passed("~~`~~~\n")', then: fence == none}
  the end of thinking starts a line and keeps the fence:
    - {text: '<tool_call>', expect: Passed}
    - {send: restart(), expect: nothing}
    - {text: "```\nx", expect: Passed}
    - {send: restart(), expect: nothing, then: fence == backticks}
