streamspec: 1
about: >-
  The inside of a strict DSML block. A spec that includes this enters at `between` and supplies
  `outside`, where a closed block leads, `failing`, which reads the offending character, and the
  rows for `eof`.
include: [markers.yaml]

patterns:
  opens: {regex: '<｜?{language}｜', about: The first bar is sometimes dropped.}
  closes: '</｜?{language}｜'
  closer_end: '{gap}｜?{gap}>'
  element: '[A-Za-z0-9_]{1,64}'
  tag_end: '>'
  wrapper_tag: '{opens}tool_calls(?:{blank}|｜?>)'
  invoke_tag: '{opens}invoke(?:{blank}|>)'
  parameter_tag: '{opens}parameter(?:{blank}|>)'
  reserved_tag: '{opens}(?:tool_calls|invoke|parameter)[^A-Za-z0-9_]'
  marked_tag: '{opens}{element}[^A-Za-z0-9_]'
  wrapper_closer: '{closes}tool_calls{closer_end}'
  invoke_closer: '{closes}invoke{closer_end}'
  parameter_closer: '{closes}parameter{closer_end}'
  other_closer:
    regex: '{closes}(?P<closed>{element}){closer_end}'
    fallback_of: [invoke_closer, parameter_closer]
  parameter_closer_so_far:
    regex: '{closes}(?:p|pa|par|para|param|parame|paramet|paramete|parameter{gap}｜?{gap})?'

registers:
  in_call: {type: bool, about: An invoke is open.}
  is_string: bool
buffers:
  raw: {about: 'The block so far, with its opener in the standard spelling.'}
  tag: {limit: 4096}
  name: {}
  value: {limit: 16777216}
slots:
  problem: str

outputs:
  BlockStart: {}
  CallStart: {name: str}
  ParameterStart: {name: str, tag: str}
  Value: {text: fragment}
  ParameterEnd: {name: str, value: str, is_string: bool}
  CallEnd: {}
  BlockEnd: {raw: str}
  Malformed: {message: str, raw: str}

facts:
  has_name: {tag: str, about: 'The tag has a `name` attribute, even an empty one.'}
  same: {one: str, other: str}
  is_short: {text: str, about: It takes at most 64 bytes of UTF-8.}
functions:
  name_of: {tag: str, gives: str, about: 'The `name` attribute, or nothing.'}
  element_of: {tag: str, gives: str}
  says_string: {tag: str, gives: bool, about: 'The tag has exactly `string="true"`.'}
  excerpt: {tag: str, gives: str, about: The first 80 characters.}

attributes:
  greedy: The model is writing markup, so a sampler should take its likeliest token.

actions:
  open_block(): raw = '<｜DSML｜tool_calls>'; tag = ''; value = ''; in_call = False; BlockStart()
  keep(piece): raw += piece; tag += piece
  start_call(): CallStart(name); in_call = True; tag = ''; name = ''
  end_call(): CallEnd(); in_call = False
  start_parameter(): is_string = says_string(tag); ParameterStart(name, tag); tag = ''
  add_to_value(piece): raw += piece; value += piece; Value(piece)
  end_parameter(closer): raw += closer; ParameterEnd(name, value, is_string); value = ''; name = ''
  unexpected(): "problem = f'unexpected DSML tag: {excerpt(tag)}'"
  oversized(piece): raw += piece; problem = 'parameter value is longer than 16777216 characters'

groups:
  value_text:
    - {input: text, if: not full(value), do: add_to_value(text)}
    - {input: text, if: full(value), do: oversized(text), peek: true, to: failing}

states:
  between:
    about: Between two tags.
    cluster: block
    attributes: {greedy: true}
    rows:
      - {match: blank, do: raw += text}
      - {input: text, peek: true, to: in_tag}

  in_tag:
    about: Everything through the next `>` is one tag, whatever it begins with.
    cluster: block
    attributes: {greedy: true}
    rows:
      - {input: text, if: not full(tag), do: keep(text)}
      - input: text
        if: full(tag)
        do: "raw += text; problem = f'DSML tag is longer than 4096 characters: {excerpt(tag)}'"
        peek: true
        to: failing
      - {match: tag_end, do: keep(text), peek: true, to: whole_tag}

  whole_tag:
    about: What the tag is. This state and the next three all look at its final `>`.
    cluster: block
    rows:
      - {input: text, if: 'matches(tag, wrapper_closer) and in_call', do: end_call(); BlockEnd(raw), to: outside}
      - {input: text, if: 'matches(tag, wrapper_closer) and not in_call', do: BlockEnd(raw), to: outside}
      - input: text
        if: matches(tag, invoke_closer) and in_call
        do: end_call(); tag = ''
        to: between
      - input: text
        about: A spare invoke closer and a repeated wrapper do no harm.
        if: (matches(tag, invoke_closer) and not in_call) or starts(tag, wrapper_tag)
        do: tag = ''
        to: between
      - {input: text, if: 'starts(tag, invoke_tag)', do: name = name_of(tag), peek: true, to: invoke}
      - {input: text, if: 'starts(tag, parameter_tag)', do: name = name_of(tag), peek: true, to: parameter}
      - input: text
        if: >-
          starts(tag, marked_tag) and not (starts(tag, reserved_tag) or starts(tag, wrapper_tag)
          or starts(tag, invoke_tag) or starts(tag, parameter_tag))
        do: name = element_of(tag)
        peek: true
        to: shorthand
      - {input: text, if: otherwise, do: unexpected(), peek: true, to: failing}

  invoke:
    cluster: block
    rows:
      - {input: text, if: empty(name), do: problem = 'tool invoke without name', peek: true, to: failing}
      - input: text
        if: not empty(name) and matches(name, placeholder)
        do: >-
          problem = f"tool name is the prompt's placeholder {name}, not a real tool; substitute
          the actual tool name"
        peek: true
        to: failing
      - input: text
        about: The previous invoke lacks its closer.
        if: not empty(name) and not matches(name, placeholder) and in_call
        do: CallEnd(); start_call()
        to: between
      - {input: text, if: otherwise, do: start_call(), to: between}

  parameter:
    cluster: block
    rows:
      - {input: text, if: empty(name), do: problem = 'tool parameter without name', peek: true, to: failing}
      - input: text
        if: not empty(name) and matches(name, placeholder)
        do: >-
          problem = f"parameter name is the prompt's placeholder {name}, not a real parameter;
          substitute the actual parameter name"
        peek: true
        to: failing
      - input: text
        if: not empty(name) and not matches(name, placeholder) and not in_call
        do: problem = 'tool invoke without name'
        peek: true
        to: failing
      - {input: text, if: otherwise, do: start_parameter(), to: in_value}

  shorthand:
    about: The element is the name, of a parameter inside an invoke and of a tool outside one.
    cluster: block
    rows:
      - {input: text, if: has_name(tag), do: unexpected(), peek: true, to: failing}
      - {input: text, if: not has_name(tag) and in_call, do: start_parameter(), to: in_shorthand_value}
      - {input: text, if: not has_name(tag) and not in_call, do: start_call(), to: between}

  in_value:
    about: Only a parameter closer ends a value. Every other tag is content.
    cluster: block
    attributes: {greedy: 'starts(held, closes) and is_short(held)'}
    rows:
      - {match: parameter_closer, do: end_parameter(text), to: between}
      - {use: value_text}

  in_shorthand_value:
    about: Its own closer or an invoke closer ends it too. The invoke stays open.
    cluster: block
    attributes: {greedy: 'matches(held, parameter_closer_so_far) and is_short(held)'}
    rows:
      - {match: [parameter_closer, invoke_closer], do: end_parameter(text), to: between}
      - {match: other_closer, if: 'same(closed, name)', do: end_parameter(text), to: between}
      - {match: other_closer, if: 'not same(closed, name) and not full(value)', do: add_to_value(text)}
      - {match: other_closer, if: otherwise, do: "oversized('<')", peek: true, to: failing}
      - {use: value_text}

properties:
  markup_is_greedy: {always: 'greedy or state not in (between, in_tag)'}
  a_closer_clears_its_parameter:
    after: any
    then: not emitted(ParameterEnd) or (state == between and empty(value) and empty(name))

examples:
  a whole block:
    - {text: '<｜DSML｜tool_calls> <DSML｜invoke name="f">', expect: BlockStart; CallStart}
    - text: '<SSML｜parameter name="k">a</b></DSML｜invoke>'
      expect: >-
        ParameterStart('name_of(<SSML｜parameter name="k">)', _); Value('a</b></DSML｜invoke>')
    - {text: '</DSML｜parameter ｜>', expect: "ParameterEnd(_, 'a</b></DSML｜invoke>', _)", then: empty(value) and empty(name)}
    - {text: '</DSML｜invoke>', expect: CallEnd, state: between}
    - text: '</DSML｜tool_calls>'
      expect: >-
        BlockEnd('<｜DSML｜tool_calls> <DSML｜invoke name="f"><SSML｜parameter
        name="k">a</b></DSML｜invoke></DSML｜parameter ｜></DSML｜invoke></DSML｜tool_calls>')
      state: outside
  spare and missing closers do no harm:
    - {text: '<｜DSML｜tool_calls><DSML｜tool_calls｜></DSML｜invoke>', expect: BlockStart}
    - {text: '<DSML｜invoke name="f"><DSML｜invoke name="g">', expect: CallStart; CallEnd; CallStart}
    - {text: '</DSML｜tool_calls>', expect: CallEnd; BlockEnd, state: outside}
  a shorthand value has three closers:
    - {text: '<｜DSML｜tool_calls><DSML｜f>', expect: "BlockStart; CallStart('element_of(<DSML｜f>)')"}
    - {text: '<DSML｜k>a</DSML｜j>', expect: ParameterStart; Value('a</DSML｜j>')}
    - {text: '</DSML｜k>', facts: {same: true}, expect: "ParameterEnd('element_of(<DSML｜k>)', 'a</DSML｜j>', _)"}
    - {text: '<DSML｜k></DSML｜invoke>', expect: "ParameterStart; ParameterEnd(_, '', _)"}
    - {text: '<DSML｜k></DSML｜parameter>', expect: "ParameterStart; ParameterEnd('element_of(<DSML｜k>)', '', _)", then: in_call}
    - text: '  </DSML｜tool_calls>'
      expect: >-
        CallEnd; BlockEnd('<｜DSML｜tool_calls><DSML｜f><DSML｜k>a</DSML｜j></DSML｜k><DSML｜k></DSML｜invoke><DSML｜k></DSML｜parameter>  </DSML｜tool_calls>')
  a foreign tag is malformed:
    - text: '<｜DSML｜tool_calls>so <b>'
      expect: "BlockStart; Malformed('unexpected DSML tag: excerpt(so <b>)', '<｜DSML｜tool_calls>so <b>')"
  so is a shorthand tag with a name:
    - text: '<｜DSML｜tool_calls><DSML｜a>'
      facts: {has_name: true}
      expect: "BlockStart; Malformed('unexpected DSML tag: excerpt(<DSML｜a>)', _)"
  an invoke needs a name:
    - {text: '<｜DSML｜tool_calls><DSML｜invoke>', facts: {name_of: ''}, expect: "BlockStart; Malformed('tool invoke without name', _)"}
  a parameter needs a name:
    - {text: '<｜DSML｜tool_calls><DSML｜parameter>', facts: {name_of: ''}, expect: "BlockStart; Malformed('tool parameter without name', _)"}
  a placeholder is no tool:
    - text: '<｜DSML｜tool_calls><DSML｜invoke name="$TOOL_NAME">'
      facts: {name_of: $TOOL_NAME}
      expect: >-
        BlockStart; Malformed("tool name is the prompt's placeholder $TOOL_NAME, not a real tool;
        substitute the actual tool name", _)
  a placeholder is no parameter:
    - text: '<｜DSML｜tool_calls><DSML｜parameter name="$PARAMETER_NAME">'
      facts: {name_of: $PARAMETER_NAME}
      expect: >-
        BlockStart; Malformed("parameter name is the prompt's placeholder $PARAMETER_NAME, not a
        real parameter; substitute the actual parameter name", _)
  a value is greedy once its closer has a whole marker:
    - {text: '<｜DSML｜tool_calls><DSML｜f>'}
    - {text: '<DSML｜parameter string="true"></DSML', facts: {says_string: true, is_short: true}, expect: ParameterStart, then: not greedy}
    - {text: '｜', facts: {is_short: true}, then: greedy}
    - {text: 'parameter><DSML｜k></DSML｜', facts: {is_short: true}, expect: 'ParameterEnd(_, _, True); ParameterStart', then: greedy}
    - {text: k, facts: {is_short: true}, then: not greedy}
    - {text: '>', facts: {same: true}, expect: 'ParameterEnd(_, _, False)'}
  a parameter needs an invoke:
    - {text: '<｜DSML｜tool_calls><DSML｜parameter name="k">', expect: "BlockStart; Malformed('tool invoke without name', _)"}
  a tag has a limit:
    - {text: '<｜DSML｜tool_calls>'}
    - text: a
      facts: {full: true}
      expect: "Malformed('DSML tag is longer than 4096 characters: excerpt()', '<｜DSML｜tool_calls>a')"
  a value has a limit:
    - {text: '<｜DSML｜tool_calls><DSML｜f><DSML｜k>'}
    - text: a
      facts: {full: true}
      expect: "Malformed('parameter value is longer than 16777216 characters', '<｜DSML｜tool_calls><DSML｜f><DSML｜k>a')"
  closers that are content count towards it:
    - {text: '<｜DSML｜tool_calls><DSML｜f><DSML｜k>'}
    - {text: '</DSML｜j>', facts: {full: true}, then: "problem == 'parameter value is longer than 16777216 characters'"}
