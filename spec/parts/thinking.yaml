streamspec: 2
about: >-
  Thinking, which may only open the output. A call written in it is a rehearsal: it is not
  delivered and is no fault.
include: [parser_base.yaml]
needs:
  think_open: The pattern that opens thinking.
  think_close: The pattern that closes it.
  answer_start: The state in which the answer begins.
  markup: The group of rows for the format's own tags, outside a call.
  marker_so_far: A pattern for held text that is more likely markup than not.
offers:
  [opening, leading_blank, draft, calls_blocked, start_thinking, stop_thinking, stop_rehearsing,
   lone_think_close]

patterns:
  leading_blank: {regex: '{blank}', fallback_of: all}
options:
  begin_in_think: {type: bool, about: The prompt ended with the tag that opens thinking.}
  thinking_tool_calls: {type: bool, about: Calls inside thinking count.}
  think_tags: {type: bool, initial: true, about: 'Thinking may still open. If not, its tags are text.'}
registers:
  calls_blocked: {type: bool, was: poisoned, about: Quoted calls can no longer be told from real ones.}
buffers:
  draft:
    about: A copy of the block being rehearsed, in case thinking is never closed.
    limit: 16777216
    only_if: rehearsing and not full(draft)
functions:
  note_lone_think_closer: {default: nothing, about: The prompt probably opened thinking.}

actions:
  start_thinking(): |
    thinking = True; think_tags = False; rehearsing = not thinking_tool_calls
    if outline: ThinkStart()
  stop_thinking(): |
    thinking = False; draft = ''
    if rehearsing: stop_rehearsing()
    if outline: ThinkEnd()
  stop_rehearsing(): rehearsing = False; wrapper = none; calls_blocked = False

groups:
  lone_think_close:
    - match: think_close
      do: [Text(text), 'if think_tags: note_lone_think_closer(); think_tags = False']

states:
  opening:
    about: Only blanks so far, so thinking may still begin.
    rows:
      - {match: leading_blank, if: begin_in_think, do: Thinking(text)}
      - {match: leading_blank, if: otherwise, do: Text(text)}
      - {match: think_open, if: think_tags, do: drop(text); start_thinking(), to: thinking}
      - {input: text, if: begin_in_think, do: start_thinking(), peek: true, to: thinking}
      - {input: text, match: think_open, if: otherwise, peek: true, to: answer_start}
      - {input: eof, do: ['if begin_in_think: start_thinking()', end_output()], to: done}

  thinking:
    entry: "if rehearsing: draft = ''; wrapper = none"
    attributes: {greedy: 'starts(held, marker_so_far)'}
    rows:
      - {input: text, do: Thinking(text)}
      - {match: think_close, do: drop(text); stop_thinking(), to: answer_start}
      - {use: markup}
      - {use: output_ends}

properties:
  an_interrupted_rehearsal_is_forgotten:
    about: Once thinking goes on after a block, that block can never be delivered.
    always: state != thinking or not rehearsing or empty(draft)
