streamspec: 2
format: granite3
family: ../families/json_calls.yaml
about: A JSON list of calls follows one tag, and thinking is marked in plain words.
models: ['*granite-3*', '*granite3*']
parsers: [granite]
options: {closed_by: body}
markers:
  think_open: ['Here is my thought process:', "Here's my thought process:"]
  think_close: ['Here is my response:', "Here's my response:"]
  call_open: [<|tool_call|>, <tool_call>]
  stop: <|end_of_text|>
examples:
  a call:
    - text: '<|tool_call|>[{"name": "weather", "arguments": {"city": "Oslo"}}]'
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
