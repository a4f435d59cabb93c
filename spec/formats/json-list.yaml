streamspec: 2
format: json-list
family: ../families/json_calls.yaml
about: A JSON list of calls between one pair of tags.
models: ['*hunyuan-a13b*', '*apriel*', '*nemotron-nano*-v2*']
parsers: [hunyuan_a13b]
options: {closed_by: body}
markers:
  think_close: [</think>, '[BEGIN FINAL RESPONSE]']
  block_open: [<tool_calls>, <TOOLCALL>]
  block_close: [</tool_calls>, </TOOLCALL>]
  next_call: ['[', '{']
  first_frame: "<answer>\n"
  last_frame: </answer>
  stop: [<|end|>, <SPECIAL_12>]
examples:
  a call:
    - text: '<tool_calls>[{"name": "weather", "arguments": {"city": "Oslo"}}]</tool_calls>'
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
