streamspec: 2
format: hermes
family: ../families/json_calls.yaml
about: Each call is a JSON object between `tool_call` tags.
models: ['*qwen2*', '*qwen-2*', '*qwen3*', '*qwen-3*', '*qwq*', '*hermes*', '*hermes*-llama-3*', '*hermes*-mistral-7b*', '*granite-4*', '*ernie-4.5*', '*trinity*', '*ripple*', '*reka-edge*']
parsers: [qwen, qwen3_json, granite4, ernie45, ripple, trinity]
markers:
  call_close: </tool_call>
  first_frame: "<response>\n"
  last_frame: </response>
  stop: [<|im_end|>, <|end_of_text|>, <sep>]
patterns:
  call_open: '<tool_call(?: [a-z_]{1,16}=[^<>\n]{1,96})?>'
examples:
  a call:
    - text: |-
        <tool_call>
        {"name": "weather", "arguments": {"city": "Oslo"}}
        </tool_call>
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
