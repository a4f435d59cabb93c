streamspec: 2
about: The answer. A call in its Markdown code is only quoted, so it stays text and never runs.
include: [parser_base.yaml]
needs:
  markup: The group of rows for the format's own tags, outside code.
  marker_so_far: A pattern for held text that is more likely markup than not.
  quoted_call: The pattern with which a call begins.
  quoted_wrapper: The pattern with which a block of calls begins.
  stop_token: The pattern with which the model ends its turn.
offers: [in_answer, line, prose, in_code, quoting, quotes_call]

patterns:
  newline: '\n'
  space: '[ \t\r]'
  ticks: '`{1,32}'
  fence_run: '`{3,32}|~{3,32}'
  tilde_fence: '(?P<tildes>~{3,32}){space}{0,8}[A-Za-z0-9_+#.-]{0,32}{space}{0,8}(?=\n)'
  indent: '[ \t>]'
  indent_or_bullet: '[ \t>*+0-9.)-]'
registers:
  fenced: {type: bool, about: 'The code is a fence, or will be if it is open at the end of its line.'}
  quotes_call: {type: bool, about: The code holds a call.}
  runs_on: {type: bool, about: 'A call or a block has opened in the span, so a line does not end it.'}
buffers:
  margin: {limit: 64, about: A copy of what stands before any words on this line.}
slots:
  opener: {type: str, about: The backticks or tildes that opened the code.}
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
  open_code(run): Text(text); opener = run; opener_margin = margin; fenced = matches(run, fence_run)

states:
  in_answer:
    attributes: {greedy: 'starts(held, marker_so_far)'}
    rows:
      - {input: text, do: Text(text), to: prose}
      - {match: newline, do: Text(text); margin = '', to: line}
      - {match: ticks, do: open_code(text), to: span}
      - {use: markup}
      - {use: output_ends}
  line:
    about: The start of a line.
    parent: in_answer
    entry: margin = ''
    rows:
      - {match: indent_or_bullet, if: not full(margin), do: Text(text); margin += text}
      - {match: indent_or_bullet, if: otherwise, do: Text(text), to: prose}
      - {match: tilde_fence, do: open_code(tildes), to: fence}
  prose: {parent: in_answer}

  in_code:
    exit: fenced = False; quotes_call = False; runs_on = False
    rows:
      - input: eof
        about: The code may have been left open by mistake, and the loss must not be silent.
        do: |
          Text(held)
          if quotes_call: fault(incomplete, 'a tool call stands in a code fence or span that is never closed')
          else: end_block()
        to: done
  quoting:
    parent: in_code
    rows:
      - {input: text, do: Text(text)}
      - {match: quoted_call, do: Text(text); quotes_call = True; runs_on = True}
      - {match: stop_token, do: drop(text)}
  span:
    about: Inline code, or the first line of a fence.
    parent: quoting
    rows:
      - {match: quoted_wrapper, do: Text(text); runs_on = True}
      - {match: ticks, if: 'same(text, opener)', do: Text(text), to: prose}
      - {match: ticks, if: otherwise, do: Text(text)}
      - {match: newline, if: fenced, do: Text(text), to: fence_line}
      - {match: newline, if: not fenced and runs_on, do: Text(text)}
      - {match: newline, if: otherwise, do: Text(text), to: line}
  fence:
    parent: quoting
    rows: [{match: newline, do: Text(text), to: fence_line}]
  fence_line:
    about: The start of a line in a fence, where it may close.
    parent: in_code
    entry: margin = ''
    rows:
      - {match: indent, if: not full(margin), do: Text(text); margin += text}
      - {match: fence_run, if: 'closes_fence(text, margin, opener, opener_margin)', do: Text(text), to: fence_end}
      - {match: [indent, fence_run], input: text, if: otherwise, peek: true, to: fence}
  fence_end:
    about: After a closing run, which counts if the line ends or a call begins here.
    parent: in_code
    rows:
      - {match: space, do: Text(text)}
      - {match: newline, do: Text(text), to: line}
      - {match: [quoted_call, quoted_wrapper], peek: true, to: prose}
      - {input: text, peek: true, to: fence}
      - {use: output_ends}

properties:
  the_answer_is_never_thinking:
    about: Nothing in the answer is taken for thinking or for a rehearsal.
    always: state not in (in_answer, in_code) or not (thinking or rehearsing)
