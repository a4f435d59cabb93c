streamspec: 2
format: muse
family: minimax-m2.yaml
about: Messages to recipients. One to a tool holds a block as in `minimax-m2`, in `atem` tags.
models: ['*muse-glimmer*', '*muse-spark*']
parsers: [muse_glimmer, musespark]
markers:
  think_close: <|eom|>
  block_open: <atem:function_calls>
  block_close: </atem:function_calls>
  call_open: <atem:invoke name=
  call_close: </atem:invoke>
  parameter_open: <atem:parameter name=
  value_close: </atem:parameter>
  stop: <|eot|>
patterns:
  think_open: ' ?to=self<\|message\|>'
  first_hidden_frame: ' ?to=developer<\|message\|>'
  first_frame: '(?: ?to=(?:user|commentary))?<\|message\|>| ?to={tool_name}<\|message\|>{more}'
  marked: '<atem:|<\|[a-z]{1,7}\|>| ?to={tool_name}<\|'
  think_again: '<\|start\|>assistant{think_open}'
  hidden_frame: '<\|start\|>assistant{first_hidden_frame}'
  stray: '{parameter}|{value_close}|<\|(?:start|message)\|>{more}'
  frame: '<\|eom\|>|<\|start\|>assistant{first_frame}'
  last_frames: '<\|eom\|>{stop}?{gap}{no_more}'
examples:
  a call:
    - text: |2-
         to=weather<|message|><atem:function_calls>
        <atem:invoke name="weather">
        <atem:parameter name="city">Oslo</atem:parameter>
        </atem:invoke>
        </atem:function_calls>
      expect: |-
        CallStart(0, 'weather', _); Arguments(0, '{"city": "Oslo"}'); CallEnd
