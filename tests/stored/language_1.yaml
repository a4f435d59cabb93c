streamspec: 1
scanner: hermes
about: Splits a Hermes or Qwen model's output into text and tool calls.
initial: prose
patterns:
  opener: '<tool_call>'
  closer: '</tool_call>'
  quote: '"'
  escape: '\\["\\]'
buffers: [body]
outputs:
  Text: {text: fragment}
  Call: {name: str, arguments: object}
  Lost: {body: str}
facts:
  is_call: {body: str}
functions:
  name_of: {body: str, gives: str}
  arguments_of: {body: str, gives: object}
defaults:
  - {input: eof, do: Lost(body + held), to: done}
states:
  prose:
    - {input: text, do: Text(text)}
    - {match: opener, do: body = '', to: call}
    - {input: eof, do: Text(held), to: done}
  call:
    - {input: text, do: body += text}
    - {match: quote, do: body += text, to: string}
    - {match: closer, if: is_call(body), do: 'Call(name_of(body), arguments_of(body))', to: prose}
    - {match: closer, if: otherwise, do: Lost(body), to: prose}
  string:
    - {input: text, match: escape, do: body += text}
    - {match: quote, do: body += text, to: call}
  done: {final: true, rows: [{input: [text, eof]}]}
properties:
  each_opener_is_answered: {order: (Text | opener (Call | Lost))*, whole: true}
  the_end_delivers_no_call: {after: eof, then: state == done and not emitted(Call)}
examples:
  a closer inside a string is content:
    - {text: 'Hi <tool_', expect: Text('Hi ')}
    - {text: 'call>["\"</tool_call>"]', expect: nothing, state: call}
    - {text: '</tool_call>', facts: {is_call: true}, expect: Call, state: prose}
    - {text: '<', expect: nothing}
    - {send: eof(), expect: Text('<')}
