streamspec: 1
about: >-
  Markdown code in the answer, where DSML is only quoted. The spec that includes this enters at
  `line`, and supplies `prose`, `Text` and `ending`.
include: [dsml_tags.yaml]

patterns:
  newline: '\n'
  space: '[ \t\r]'
  ticks: '`{1,32}'
  fence_ticks: '`{3,32}'
  fence_tildes: '~{3,32}'
  indent: '[ \t>]'
  indent_or_bullet: '[ \t>*+0-9.)-]'
  quoted_invoke: {regex: '{marked}invoke', about: A shorthand invoke shows only by its closer.}

registers:
  fenced: {type: bool, about: 'In a fence, or on a line that may turn out to open one.'}
  quotes_call: {type: bool, about: The open code holds an invoke.}
buffers:
  margin: {limit: 64, about: What stands before any code on this line.}
slots:
  opener: {type: str, about: The ticks or tildes that opened the code.}
  opener_margin: str

facts:
  same: {one: str, other: str}
  closes_fence:
    about: The run is of the opener's kind, no shorter, and indented at most three columns further.
    run: str
    margin: str
    opener: str
    opener_margin: str

actions:
  new_line(piece): Text(piece); margin = ''
  open_fence(run): Text(run); opener = run; opener_margin = margin; fenced = True
  leave_code(): fenced = False; quotes_call = False

groups:
  quoting:
    - {input: text, do: Text(text)}
    - {match: quoted_invoke, do: Text(text); quotes_call = True}
    - {match: sentence_end}
    - {use: code_ends}
  code_ends:
    - input: eof
      about: The fence may have been left open by mistake, and the loss must not be silent.
      if: fenced and quotes_call
      do: Text(held); cut_off('a tool call stands in a code fence that is never closed')
      to: done
    - {input: eof, if: otherwise, do: Text(held), rescan: "''", to: ending}

states:
  line:
    about: The start of a line of the answer, where a fence may open.
    cluster: answer
    rows:
      - {match: indent_or_bullet, if: not full(margin), do: Text(text); margin += text}
      - {match: indent_or_bullet, if: full(margin), peek: true, to: prose}
      - {match: fence_ticks, do: open_fence(text), to: span}
      - {match: fence_tildes, do: open_fence(text), to: fence}
      - {input: text, peek: true, to: prose}
      - {input: eof, do: Text(held), rescan: "''", to: ending}

  span:
    about: Inline code, or the first line of a fence if no more ticks follow on it.
    cluster: code
    rows:
      - {use: quoting}
      - {match: ticks, if: 'same(text, opener)', do: Text(text); leave_code(), to: prose}
      - {match: ticks, if: otherwise, do: Text(text); fenced = False}
      - {match: newline, if: fenced, do: new_line(text), to: fence_line}
      - {match: newline, if: not fenced, do: new_line(text); leave_code(), to: line}

  fence:
    cluster: code
    rows:
      - {use: quoting}
      - {match: newline, do: new_line(text), to: fence_line}

  fence_line:
    about: The start of a line in a fence, where it may close.
    cluster: code
    rows:
      - {match: indent, if: not full(margin), do: Text(text); margin += text}
      - {match: indent, if: full(margin), peek: true, to: fence}
      - match: [fence_ticks, fence_tildes]
        if: closes_fence(text, margin, opener, opener_margin)
        do: Text(text)
        to: fence_end
      - {match: [fence_ticks, fence_tildes], if: otherwise, do: Text(text), to: fence}
      - {input: text, peek: true, to: fence}
      - {use: code_ends}

  fence_end:
    about: After a closing run, which counts only if the line ends here.
    cluster: code
    rows:
      - {match: space, do: Text(text)}
      - {match: sentence_end}
      - {match: newline, do: new_line(text); leave_code(), to: line}
      - {input: text, peek: true, to: fence}
      - {input: eof, do: Text(held), rescan: "''", to: ending}
