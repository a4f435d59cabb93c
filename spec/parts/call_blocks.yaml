streamspec: 2
about: >-
  What the families share: where a call opens and closes, and what becomes of stray text in one. A
  family reads what lies between and writes the arguments as JSON, which one strict reader judges.
include:
  - call_markers.yaml
  - {part: thinking.yaml, with: {marker_so_far: marked}}
  - {part: markdown_code.yaml, with: {quoted_call: opener, quoted_wrapper: frame, marker_so_far: marked}}
  - tool_calls.yaml
  - frames.yaml

options:
  wrapped: {type: bool, about: Calls are meant to stand in a block.}
registers:
  padded: {type: bool, about: Blanks have followed the call's opener.}
facts:
  is_flawed: {json: str, about: 'It is not one JSON object, or gives a key two values.'}
functions:
  arguments_of: {json: str, gives: object, about: Notes a repair if a key is given twice.}

actions:
  open_block(): |
    draft += text; drop(text); drop(spacing)
    if wrapper == opened: repaired(repeated_wrapper_tag)
    elif wrapper == used: repaired(missing_wrapper_closer)
    wrapper = opened
  open_call(): |
    begin_call('a tool')
    if wrapper == none and wrapped: repaired(missing_wrapper)
    if wrapper == opened: wrapper = used
  note_id(written): 'if not empty(written): call_id = written'
  name_call(named): tool = named; start_call('a tool call has no name')
  read_header(named, blanks): |
    drop(text); name_call(named)
    if padded or not empty(blanks): repaired(loose_blanks)
  write(json): |
    value += json
    if live: Arguments(index, json)
  take_arguments(): |
    if not live: drop(value)
    elif full(value): refuse(f'the arguments of {tool} are longer than 16777216 characters'); drop(value)
    elif is_flawed(value):
      refuse(f'the arguments of {tool} are not one valid object with one value for each key'); drop(value)
    else: arguments = arguments_of(value); value = ''

groups:
  markup:
    - {match: block_open, do: show_markup(); open_block(), to: block}
    - {match: call_open, do: show_markup(); draft += text; drop(text); open_call(), to: heading}
    - {match: stray, do: "drop(text); fault(malformed, f'{text} is not valid outside a tool call')"}
    - {use: spare_closer}
  spare_closer:
    - {match: lone_closer, do: [drop(text), "if not delivered: fault(malformed, f'{text} closes nothing')"]}
  stray_text:
    - match: think_close
      if: not rehearsing
      do: refuse(f'the call to {tool} is not closed')
      peek: true
      to: after_block
    - input: text
      peek: true
      cases:
        - {if: rehearsing, about: The model was only thinking about a call., to: thinking}
        - {if: otherwise, do: "refuse(f'the call to {tool} holds text that is neither its name nor an argument')", to: aside}

states:
  opening: [{match: first_call, do: show_markup(); drop(text); open_call(), to: heading}]
  answer_start:
    about: Only here can a call begin that nothing marks.
    rows:
      - {match: leading_blank, do: Text(text)}
      - {match: bare_call, do: show_markup(); open_call(), peek: true, to: unmarked}
      - {input: text, peek: true, to: line}
      - {input: eof, do: end_output(), to: done}
  in_answer: [{use: lone_think_close}]

  block:
    - {match: block_open, do: open_block()}
    - match: block_close
      do: |
        draft += text; drop(text); drop(spacing)
        if wrapper == none and not delivered: fault(malformed, f'{text} closes nothing')
        wrapper = none
    - {match: call_open, do: draft += text; drop(text); open_call(), to: heading}
    - {match: next_call, if: 'wrapper != none or matches(text, bare_call)', do: open_call(), peek: true, to: unmarked}
    - {match: next_call, if: otherwise, peek: true, to: after_block}
    - {input: text, if: wrapper == opened, do: open_call(), peek: true, to: unmarked}
    - {match: spacer, do: drop(text); drop(spacing)}
    - input: eof
      about: In an open block, a word is held only if it may be a tool's name.
      if: wrapper != none and not rehearsing and starts(held, name_start)
      do: drop(spacing); drop(held); fault(incomplete, 'the output ended inside the name of a tool')
      to: done
    - {use: spare_closer}

  in_call: {exit: drop(value)}
  in_markup:
    about: In a call, outside its values.
    parent: in_call
    attributes: {greedy: not call_invalid}
    rows:
      - {match: [blank, filler, stop_token], do: drop(text)}
      - {use: stray_text}
  before_name: {parent: in_markup}
  heading:
    about: After a call's opener.
    parent: before_name
    exit: padded = False
    rows:
      - {match: blank, do: drop(text); padded = True}
      - {match: call_open, do: drop(text); repaired(repeated_tag)}
  unmarked: {about: Where a call begins that has no opener., parent: before_name}

  aside:
    about: Stray text in a call is markup if more of the call follows soon. Otherwise it was prose.
    parent: in_call
    rows:
      - {input: text, if: not full(spacing), do: spacing += text}
      - {match: think_close, if: not thinking and not full(spacing), do: spacing += text}
      - {match: stray, do: drop(spacing); drop(text)}
      - {match: call_close, do: drop(spacing); drop(text), to: block}
      - {match: block_close, do: drop(spacing); drop(text); wrapper = none, to: block}
      - {match: stop_token, do: drop(text)}
      - {input: text, match: [opener, think_close], if: otherwise, peek: true, to: after_block}
      - {input: eof, do: release(); end_output(), to: done}
