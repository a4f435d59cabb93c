streamspec: 2
scanner: calls
about: Finds calls between two markers.
initial: prose
markers: {opener: '<call>', closer: '</call>', note: '<note>'}
options: {strict: bool}
outputs: {Call: {only_if: not strict}, Note: {}}
states:
  prose:
    - {input: text}
    - {match: opener, to: call}
    - {match: note, do: Note()}
    - {input: eof, to: done}
  call: [{input: text}, {match: closer, do: Call(), to: prose}, {input: eof, to: done}]
  done: {final: true, rows: [{input: any}]}
properties:
  a_call_can_begin: {about: Some text opens a call., reachable: state == call}
examples:
  a call: [{text: 'Then, <call>f</call>', expect: Call}]
