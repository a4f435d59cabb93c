streamspec: 2
format: pythonic
family: ../families/literal_calls.yaml
about: The answer is a Python list of calls, which nothing need mark.
models: ['*llama-4*', '*llama4*', '*toolace*', '*toolace*-llama-3*']
parsers: [llama4_pythonic]
options: {closed_by: body}
markers:
  block_open: <|python_start|>
  block_close: <|python_end|>
  stop: [<|eot_id|>, <|eom_id|>, <|eot|>, <|eom|>]
patterns:
  header: '(?P<name>{identifier}){loose}\('
  keyword: '(?P<key>{identifier}){pad}='
  bare_call: '\[{gap}{identifier}\({gap}(?:{identifier}{pad}=|\))'
  next_call: '{bare_call}'
examples:
  a call:
    - text: '[weather(city="Oslo")]'
      facts: {same: true}
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
