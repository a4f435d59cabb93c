streamspec: 2
format: qwen-xml
family: ../families/tagged_calls.yaml
about: A function tag holds raw parameters. One newline on each side of a value is markup.
models: ['*qwen3-coder*', '*qwen-3-coder*', '*qwen3.[5-9]*', '*qwen4*', '*nemotron-3*', '*step-3.[5-9]*', '*step-[45]*', '*granite-4.2*', '*lfm3*', '*nanbeige*']
parsers: [qwen3_coder, qwen3_xml, qwen4, step3p5, step5, nanbeige, granite_toolcall_parser]
options: {wrapped: true}
markers:
  block_open: <tool_call>
  block_close: </tool_call>
  call_open: <function=
  call_close: </function>
  stop: <|im_end|>
patterns:
  header: '(?P<name>{tool_name}){loose}>'
  parameter: '<parameter={bare_key}>\n?'
  value_close: {regex: '\n</parameter>|</parameter>{gap}(?=<)', about: 'In mid-line, only before another tag.'}
  stray: '<parameter={key_name}>|</parameter>'
examples:
  a call:
    - text: |-
        <tool_call>
        <function=weather>
        <parameter=city>
        Oslo
        </parameter>
        </function>
        </tool_call>
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
  the stop token is dropped:
    - {text: 'Hi.<|im_end|>', expect: Text('Hi.')}
    - {send: eof(), expect: nothing}
  in mid-line, a closer counts only before another tag:
    - text: "<tool_call><function=f><parameter=a>Use </parameter> here.</parameter>\n</function>"
      expect: |-
        CallStart; Arguments(0, '{"a": "Use </parameter> here."}'); CallEnd
  a call's tags are dropped from prose, as faults:
    - {text: 'a<parameter=city></parameter>b', expect: Text('a'); Fault; Fault; Text('b')}
  a cut in a tag is a fault:
    - {text: '<function', expect: nothing}
    - {send: eof(), expect: "Fault(incomplete, _)"}
