streamspec: 2
format: deepseek-v3
family: deepseek-v31.yaml
about: The tokens of `deepseek-v31`, with the name after the separator and the JSON in a code fence.
models: ['*deepseek*v3*', '*deepseek-r1*', '*deepseek-r1-distill*', '*deepseek-chat-v3*']
parsers: [deepseek_v3, deepseekv3]
patterns:
  filler: '```json|```(?=[^j])'
  header: '(?:function{pad})?{stray}{gap}(?P<name>{tool_name})(?=[ \t\r\n`{])'
examples:
  a call:
    - text: |-
        <｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>weather
        ```json
        {"city": "Oslo"}
        ```<｜tool▁call▁end｜><｜tool▁calls▁end｜>
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
  a name ends at a blank, a fence or a brace:
    - {text: '<｜tool▁call▁begin｜>function<｜tool▁sep｜>f(a=1)<｜tool▁call▁end｜>', expect: "Fault(malformed, _)"}
  a fence of another language is no markup:
    - {text: '<｜tool▁call▁begin｜>```js f()', expect: "Fault(malformed, _)"}
    - {send: eof(), expect: Text('```js f()')}
