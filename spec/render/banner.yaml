streamspec: 1
scanner: banner
about: >-
  How the calls of a block look. Its inputs are the starts and ends that a DSML scanner reports, its
  text is the open value, and `finish()` is the end of the block, good or bad.
initial: idle

patterns:
  newline: '\n'
  bash_tool: bash
  read_tool: read
  edit_tool: edit
  write_tool: write
  search_tool: google_search
  visit_tool: visit_page
  mcp_tool: mcp_
  command: command
  path: path
  old: old
  new: new
  body: content|text

types:
  Tool: [other, bash, read, edit, write]
options:
  show_tool_calls: {type: bool, initial: true}
registers:
  tool: Tool
  removing: {type: bool, about: The open value is the `old` side of a diff.}

inputs:
  set_show_tool_calls: {on: bool}
  block_start: {}
  call_start: {name: str}
  parameter_start: {name: str}
  parameter_end: {}
  call_end: {}

outputs:
  Ink: {text: fragment, only_if: show_tool_calls}
  Break: {only_if: show_tool_calls, about: 'A newline, if the line is open.'}
  Space: {only_if: show_tool_calls, about: 'A space, if the line is open.'}
  Preview: {text: fragment, about: The body of a new file.}
  SelectorClosed: {about: The `old` of an `edit` is complete.}

facts:
  target_exists: {about: 'The file that the open call has named so far, if any, exists.'}
functions:
  target: {gives: str, about: 'That file, or `<file>`.'}
  read_range: {gives: str, about: What follows the path of the open `read`.}

rejections:
  OutOfOrder: A DSML scanner never sends this here.

actions:
  head(kind, words): tool = kind; Break(); Ink('🛠️ ' + words)
  label(name): Ink(name + '=')

defaults:
  - {input: set_show_tool_calls, do: show_tool_calls = on}
  - {input: [block_start, call_start, parameter_start, parameter_end, call_end], reject: OutOfOrder}
  - {input: eof, do: tool = other; removing = False; Break(), to: idle}

groups:
  next_parameter:
    - {input: text, reject: OutOfOrder}
    - {input: parameter_start, if: 'tool == read and matches(name, path)', to: plain}
    - {input: parameter_start, if: 'tool == read and not matches(name, path) and not empty(name)', to: hidden}
    - {input: parameter_start, if: empty(name), about: A JSON object in place of parameters., to: plain}
    - {input: parameter_start, if: 'tool == edit and matches(name, old)', do: removing = True; Break(); Ink('- '), to: diff}
    - {input: parameter_start, if: 'tool == edit and matches(name, new)', do: Break(); Ink('+ '), to: diff}
    - {input: parameter_start, if: 'tool == write and matches(name, body) and target_exists()', do: Break(), to: hidden}
    - input: parameter_start
      if: tool == write and matches(name, body) and not target_exists() and show_tool_calls
      do: Break()
      to: preview
    - input: parameter_start
      if: tool == write and matches(name, body) and not target_exists() and not show_tool_calls
      do: Preview('write ' + target() + '\n')
      to: preview
    - input: parameter_start
      if: tool in (other, bash, edit) and matches(name, body)
      do: Break(); Ink(name + ':\n')
      to: plain
    - {input: call_end, if: tool == read, do: Ink(read_range() + '...\n'); tool = other, to: idle}
    - {input: call_end, if: tool != read, do: Break(); tool = other, to: idle}
  side_ends:
    - {input: parameter_end, if: removing, do: removing = False; Break(); SelectorClosed(), to: after_value}
    - {input: parameter_end, if: not removing, do: Break(), to: after_value}

states:
  idle:
    about: No call is open.
    rows:
      - {input: text, reject: OutOfOrder}
      - {input: block_start, do: Break()}
      - {input: call_start, if: 'matches(name, bash_tool)', do: "head(bash, '$ ')", to: after_head}
      - {input: call_start, if: 'matches(name, read_tool)', do: "head(read, 'Reading ')", to: after_head}
      - {input: call_start, if: 'matches(name, edit_tool)', do: "head(edit, 'edit ')", to: after_head}
      - {input: call_start, if: 'matches(name, write_tool)', do: "head(write, 'write ')", to: after_head}
      - {input: call_start, if: 'matches(name, search_tool)', do: "head(other, 'google ')", to: after_head}
      - {input: call_start, if: 'matches(name, visit_tool)', do: "head(other, 'visit ')", to: after_head}
      - {input: call_start, if: 'starts(name, mcp_tool)', do: "head(other, 'mcp ')", to: after_head}
      - {input: call_start, if: otherwise, do: "head(other, name + ' ')", to: after_head}

  after_head:
    - {use: next_parameter}
    - {input: parameter_start, if: 'tool == bash and matches(name, command)', to: plain}
    - {input: parameter_start, if: otherwise, do: Space(); label(name), to: plain}

  after_value:
    - {use: next_parameter}
    - {input: parameter_start, if: 'tool == bash and matches(name, command)', do: Space(), to: plain}
    - {input: parameter_start, if: otherwise, do: Space(); label(name), to: plain}

  plain:
    cluster: value
    rows:
      - {input: text, do: Ink(text)}
      - {input: parameter_end, to: after_value}

  hidden:
    cluster: value
    rows:
      - {input: text}
      - {input: parameter_end, to: after_value}

  preview:
    cluster: value
    rows:
      - {input: text, do: Preview(text)}
      - {input: parameter_end, to: after_value}

  diff:
    about: On a line that has its sign.
    cluster: value
    rows:
      - {input: text, do: Ink(text)}
      - {match: newline, do: Ink(text), to: diff_line_start}
      - {use: side_ends}

  diff_line_start:
    about: The sign waits for the line's first character, so that none is left dangling.
    cluster: value
    rows:
      - {input: text, if: removing, do: Ink('- '), peek: true, to: diff}
      - {input: text, if: not removing, do: Ink('+ '), peek: true, to: diff}
      - {use: side_ends}

properties:
  hidden_means_no_ink:
    after: any
    if: not show_tool_calls
    then: not (emitted(Ink) or emitted(Break) or emitted(Space))
  only_a_write_is_previewed: {after: any, if: tool != write, then: not emitted(Preview)}
  only_an_edit_has_a_selector: {always: 'not removing or (tool == edit and state in (diff, diff_line_start))'}
  a_block_leaves_nothing_behind: {after: eof, then: state == idle and tool == other and not removing}

examples:
  a command is bare and never glued on:
    - {send: block_start(), expect: Break}
    - {send: call_start('bash'), expect: Break; Ink('🛠️ $ ')}
    - {send: parameter_start('command'), expect: nothing}
    - {text: ls, expect: Ink('ls')}
    - {send: parameter_end(), expect: nothing}
    - {send: parameter_start('timeout'), expect: Space; Ink('timeout=')}
    - {text: '30', expect: Ink('30')}
    - {send: parameter_end()}
    - {send: parameter_start('command'), expect: Space, state: plain}
    - {send: parameter_end()}
    - {send: call_end(), expect: Break, state: idle, then: tool == other}
  heads:
    - {send: call_start('google_search'), expect: Break; Ink('🛠️ google '), state: after_head, then: tool == other}
    - {send: call_end()}
    - {send: call_start('visit_page'), expect: Break; Ink('🛠️ visit '), state: after_head, then: tool == other}
    - {send: call_end()}
    - {send: call_start('mcp_notes'), expect: Break; Ink('🛠️ mcp '), state: after_head, then: tool == other}
    - {send: call_end()}
    - {send: call_start('post'), expect: Break; Ink('🛠️ post '), state: after_head, then: tool == other}
    - {send: parameter_start('command'), expect: Space; Ink('command='), state: plain}
    - {send: parameter_end()}
    - {send: parameter_start('text'), expect: 'Break; Ink("text:\n")', state: plain}
    - {send: eof(), expect: Break}
  a read shows its path and then its range:
    - {send: call_start('read'), expect: Break; Ink('🛠️ Reading ')}
    - {send: parameter_start('max_lines'), expect: nothing}
    - {text: '9', expect: nothing}
    - {send: parameter_end(), expect: nothing, state: after_value}
    - {send: parameter_start('path'), expect: nothing}
    - {text: a.txt, expect: Ink('a.txt'), state: plain}
    - {send: parameter_end()}
    - {send: call_end(), expect: 'Ink("read_range()...\n")', state: idle, then: tool == other}
  a body of JSON is bare:
    - {send: call_start('read')}
    - {send: parameter_start(''), expect: nothing, state: plain}
  an edit is a diff:
    - {send: call_start('edit'), expect: Break; Ink('🛠️ edit ')}
    - {send: parameter_start('old'), expect: Break; Ink('- ')}
    - {text: "a\n\nb", expect: 'Ink("a\n- \n- b")'}
    - {send: parameter_end(), expect: Break; SelectorClosed, state: after_value}
    - {send: parameter_start('new'), expect: Break; Ink('+ ')}
    - {text: "c\nd\n", expect: 'Ink("c\n+ d\n")'}
    - {send: parameter_end(), expect: Break, state: after_value}
  only a new file is previewed:
    - {send: call_start('write'), expect: Break; Ink('🛠️ write ')}
    - {send: parameter_start('content'), expect: Break}
    - {text: roses, expect: Preview('roses')}
    - {send: parameter_end(), state: after_value}
    - {send: parameter_start('text'), facts: {target_exists: true}, expect: Break}
    - {text: violets, expect: nothing}
    - {send: parameter_end()}
    - {send: parameter_start('text'), expect: Break, state: preview}
  with banners hidden the preview names its file:
    - {send: set_show_tool_calls(False)}
    - {send: call_start('write'), expect: nothing}
    - {send: parameter_start('content'), expect: 'Preview("write target()\n")', state: preview}
  parts out of order are refused:
    - {text: x, refused: OutOfOrder}
    - {send: call_end(), refused: OutOfOrder}
    - {send: call_start('f')}
    - {text: x, refused: OutOfOrder}
