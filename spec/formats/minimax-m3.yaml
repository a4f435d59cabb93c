streamspec: 2
format: minimax-m3
family: ../families/nested_calls.yaml
about: Arguments are nested elements, and one token stands before every tag.
models: ['*minimax-m3*']
parsers: [minimax_m3]
options: {wrapped: true}
markers:
  token: ']<]minimax[>['
  think_open: <mm:think>
  first_frame: </mm:think>
  stop: '[e~['
patterns:
  think_close: '{token}?</mm:think>'
  block_open: '{token}<tool_call>'
  block_close: '{token}</tool_call>'
  call_open: '{token}<invoke name='
  call_close: '{token}</invoke>'
  header: '{quoted_name}'
  element_open: '{token}<(?P<key>[^<>/\n][^<>\n]{0,127})>'
  element_close: '{token}</(?P<key>[^<>\n]{1,128})>'
  stray: '{element_open}|{element_close}|{token}{more}'
examples:
  a call:
    - text: |-
        ]<]minimax[>[<tool_call>
        ]<]minimax[>[<invoke name="weather">]<]minimax[>[<city>Oslo]<]minimax[>[</city>]<]minimax[>[</invoke>
        ]<]minimax[>[</tool_call>
      facts: {outside: ''}
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
