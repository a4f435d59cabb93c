streamspec: 2
format: mistral
family: mistral-json.yaml
about: A token, the tool's name and its JSON, for each call. A list, as in `mistral-json`, is read too.
models: ['*mistral*', '*devstral*', '*ministral*', '*magistral*']
markers:
  think_open: ['[THINK]', <think>]
  think_close: ['[/THINK]', </think>]
  stray: ['[ARGS]', '[CALL_ID]']
patterns:
  header: '(?P<name>{tool_name}){loose}(?:\[CALL_ID\]{pad}(?P<given_id>{tool_name}){pad})?(?:\[ARGS\]|(?=\{))'
examples:
  a call:
    - text: '[TOOL_CALLS]weather[ARGS]{"city": "Oslo"}'
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
