streamspec: 2
format: internlm
family: ../families/json_calls.yaml
about: Each call is a JSON object in a plug-in action.
models: ['*internlm*', '*intern-s1*']
parsers: [interns1]
markers:
  call_open: <|action_start|>
  filler: <|plugin|>
  stray: <|plugin|>
  call_close: <|action_end|>
  stop: <|im_end|>
examples:
  a call:
    - text: |-
        <|action_start|><|plugin|>
        {"name": "weather", "arguments": {"city": "Oslo"}}<|action_end|>
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
