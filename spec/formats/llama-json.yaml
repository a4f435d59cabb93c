streamspec: 2
format: llama-json
family: ../families/literal_calls.yaml
about: The answer is a JSON object that nothing need mark. A built-in tool is called as in Python.
models: ['*llama-3.[1-3]*', '*llama3.[1-3]*']
parsers: [llama3, llama3_json, llama4_json]
options: {closed_by: body}
markers:
  call_open: <|python_tag|>
  stop: [<|eot_id|>, <|eom_id|>, <|eot|>, <|eom|>]
patterns:
  spacer: ';|,{gap}(?=\{)'
  header: '(?P<name>{identifier})\.call\('
  keyword: '(?P<key>{identifier}){pad}='
  bare_call: '{committed_object}'
  next_call: '{bare_call}'
examples:
  a call:
    - text: '{"name": "weather", "parameters": {"city": "Oslo"}}'
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
