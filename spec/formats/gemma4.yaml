streamspec: 2
format: gemma4
family: ../families/literal_calls.yaml
about: Keys are bare, and a string stands between two tokens, with no escapes.
models: ['*gemma-4*', '*gemma4*']
markers:
  think_close: <channel|>
  call_open: <|tool_call>
  call_close: <tool_call|>
  delimiter: <|"|>
  arguments_close: '}'
  stop: [<|tool_response>, <turn|>]
patterns:
  think_open: '<\|channel>(?:thought\n?)?'
  header: 'call:{pad}(?P<name>{tool_name}){loose}\{'
  stray: '{delimiter}'
  bare_key: '(?P<key>[^ \t\f\r\n<>"'',:()\[\]{}](?:[^\r\n<>",:\[\]{}]{0,126}[^ \t\r\n<>",:\[\]{}])?){pad}:'
examples:
  a call:
    - text: '<|tool_call>call:weather{city:<|"|>Oslo<|"|>}<tool_call|>'
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
