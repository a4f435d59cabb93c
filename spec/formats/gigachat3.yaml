streamspec: 2
format: gigachat3
family: ../families/json_calls.yaml
about: One call, as a JSON object after a token or in a message of its own.
models: ['*gigachat3*', '*gigachat-3*']
options: {closed_by: body}
markers:
  call_open: [<|function_call|>, "<|message_sep|>\n\nfunction call<|role_sep|>"]
  stop: [<|message_sep|>, </s>]
examples:
  a call:
    - text: '<|function_call|>{"name": "weather", "arguments": {"city": "Oslo"}}'
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
