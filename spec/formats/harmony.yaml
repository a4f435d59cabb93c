streamspec: 2
format: harmony
family: ../families/json_calls.yaml
about: Messages on channels. One that has a recipient is a call, and the output begins inside a header.
models: ['*gpt-oss*', '*llm-jp-4*']
parsers: [openai, gpt-oss]
options: {closed_by: stop}
markers: {think_close: <|end|>, call_close: [<|call|>, <|end|>], stop: <|return|>}
patterns:
  start: '<\|start\|>{pad}assistant{pad}'
  channel: '(?:<\|channel\|>{pad}commentary(?: to=assistant)?{pad})?<\|channel\|>{pad}'
  message: '(?:(?:{pad}<\|constrain\|>{pad}|{blank}{1,4})[A-Za-z/]{1,16})?{pad}<\|message\|>'
  think_open: '{start}?{channel}analysis{message}'
  think_again: '{think_open}'
  frame: '<\|end\|>|{start}<\|message\|>|{start}?{channel}(?:final|commentary){message}'
  first_call: ' ?to='
  call_open: '{start}to=|{start}?{channel}[a-z]{1,16}(?:{pad}<\|constrain\|>json)?{blank}{1,4}to='
  after_name: '(?:{pad}{channel}[a-z]{1,16})?{message}'
  stray: '<\|(?:start|channel|constrain|message)\|>{more}'
  header: 'functions\.(?P<name>{tool_name}){after_name}|(?P<name>{tool_name}){after_name}{gap}(?=\{)'
  raw_header: '(?P<name>{tool_name}){after_name}'
examples:
  a call:
    - text: '<|channel|>commentary to=functions.weather <|constrain|>json<|message|>{"city": "Oslo"}<|call|>'
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
