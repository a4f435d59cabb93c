streamspec: 2
format: olmo3
family: pythonic.yaml
about: One Python call on each line, between one pair of tags.
models: ['*olmo-3*', '*olmo3*']
markers:
  block_open: <function_calls>
  block_close: </function_calls>
  bare_call: []
  stop: [<|endoftext|>, <|im_end|>]
patterns:
  next_call: '{identifier}{pad}\('
examples:
  a call:
    - text: '<function_calls>weather(city="Oslo")</function_calls>'
      facts: {same: true}
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
