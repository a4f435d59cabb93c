streamspec: 2
scanner: tagged_calls
private: true
about: >-
  The family of formats that write each argument as a raw value between tags. A value ends only at
  its own closer. A call may have a JSON body instead.
include: [../parts/raw_values.yaml, ../parts/json_bodies.yaml, ../parts/json_examples.yaml]
initial: opening

markers:
  value_close: </value>
  verbatim_close: {text: ']]></value>', optional: true}
patterns:
  header: {regex: '(?P<name>[a-z]{1,8}){loose}:', fallback_of: [call_open, filler, stop_token, think_close]}
  key_name: '[^\n<>"]{1,128}'
  bare_key: '{loose}(?P<key>[^ \t\r\n<>"](?:[^\n<>"]{0,126}[^ \t\r\n<>"])?){loose}'
  parameter: {regex: '<value (?P<key>[a-z]{1,8})(?: (?P<kind>[a-z]{1,8}))?{loose}>', fallback_of: [verbatim_parameter]}
  loose_parameter:
    about: A parameter with a tag too few or too many, which has only one reading.
    regex: '<value (?P<key>[a-z]{1,8})'
    optional: true
    fallback_of: [parameter, verbatim_parameter]
  verbatim_parameter:
    about: It opens a string that has a closer of its own.
    regex: '<value (?P<key>[a-z]{1,8})><!\['
    optional: true
registers:
  quotes_opener: {type: bool, about: The open value holds a call's opener.}
slots:
  separator: {type: str, about: The JSON that goes before the next parameter.}
functions:
  unescaped: {attribute: str, gives: str, about: With `&amp;` and `&quot;` read.}

guards:
  ends_with_body: 'False'
actions:
  open_parameter(named, stated): |
    drop(text); path = named; stated_type = stated
    if not empty(stated): path = unescaped(named)
    write(f'{separator}"{escaped(path)}": '); separator = ', '; begin_raw()
  close_call(): |
    if empty(value): write('{')
    write('}'); take_arguments(); end_call()

states:
  heading:
    - {match: header, do: "read_header(name, slack); separator = '{'", to: parameters}
  aside:
    - {match: parameter, about: Its value is still skipped as a value., do: drop(spacing), peek: true, to: parameters}

  parameters:
    about: Between the parameters of a call.
    parent: in_markup
    rows:
      - {match: parameter, do: ['if not empty(slack): repaired(loose_blanks)', 'open_parameter(key, kind)'], to: raw_start}
      - {match: loose_parameter, do: "repaired(missing_opener); open_parameter(key, ''); quotes_opener = True", to: raw_start}
      - {match: verbatim_parameter, do: "open_parameter(key, 'string')", to: verbatim}
      - {match: brace, if: empty(value), do: open_json(bare), to: json}
      - {match: brace, if: otherwise, do: "refuse(f'the call to {tool} has both parameters and JSON')", peek: true, to: aside}
      - {match: call_close, do: drop(text); close_call(), to: block}
      - {match: [opener, block_close], do: repaired(missing_invoke_closer); close_call(), peek: true, to: block}

  in_raw_value:
    parent: in_call
    exit: quotes_opener = False
    rows: [{match: value_close, do: drop(text); end_raw(), to: parameters}]
  raw_start:
    about: A value that may be a string streams, if its start shows that it is one.
    parent: in_raw_value
    rows:
      - {match: plain_start, do: ['if form == either: decide_on_string()'], peek: true, to: raw_value}
      - {input: text, peek: true, to: raw_value}
      - {match: think_close, if: not rehearsing, peek: true, to: raw_value}
  raw_value:
    parent: in_raw_value
    rows:
      - {use: raw_text}
      - {match: call_open, do: quotes_opener = True; keep_raw(text)}
      - {match: parameter, if: not quotes_opener, do: keep_raw(text)}
      - match: parameter
        about: The quoted call's closers could not be told from this one's.
        if: otherwise
        do: refuse(f'the value of {path} holds another call, or lacks its closing tag'); calls_blocked = True; drop(text)
  verbatim:
    parent: in_call
    rows:
      - {use: raw_text}
      - {match: verbatim_close, do: drop(text); end_raw(), to: parameters}

properties:
  no_text_is_lost:
    about: Every character reaches the answer, the thinking or the arguments, unless a row drops it as markup.
    conserves: text
    into: [Text, Thinking, arguments_of, arguments_in, unquoted, typed]
    through: [spacing, value, raw]

examples:
  a string streams, and only its own closer ends it:
    - {text: '<call>f:<value a>x</call>', expect: "CallStart(0, 'f'); Arguments(0, '{\"a\": \"x</call>')"}
    - {text: '</value></call>', expect: "Arguments(0, '\"}'); CallEnd(0, Call('f', 'arguments_of({\"a\": \"x</call>\"})'))", state: block}
  a string may hold quotes and other tags:
    - text: '<call>f:<value a></think>"<value b></value>'
      expect: |-
        CallStart; Arguments(0, r'{"a": "</think>\"<value b>"')
      effects: nothing
    - {text: '<value b><call></value>', expect: "Arguments(0, ', \"b\": \"<call>\"')"}
    - {text: '<value c><value d></value>', expect: "Arguments(0, ', \"c\": \"<value d>\"')", then: greedy}
  another type waits for its closer:
    - {text: '<call>f:<value a>[1]', facts: {"raw_form('f', 'a', '')": typed}, expect: "CallStart; Arguments(0, '{\"a\": ')"}
    - {text: '</value>', facts: {"typed('f', 'a', '', '[1]')": '[1]'}, expect: "Arguments(0, '[1]')", effects: nothing}
  a half-written rehearsal leaves nothing in the next value:
    facts: {raw_form: typed, "typed('f', 'a', '', '2')": '2'}
    steps:
      - {text: '<think><call>f:<value a>1</think>', state: answer_start}
      - {text: '<call>f:<value a>2</value>', expect: "CallStart; Arguments(0, '{\"a\": 2')"}
  a tag may state the type, and then its key may have entities:
    - text: '<call>f:<value key int>1</value>'
      facts:
        unescaped('key'): k"y
        raw_form('f', 'k"y', 'int'): typed
        typed('f', 'k"y', 'int', '1'): '1'
      expect: |-
        CallStart; Arguments(0, r'{"k\"y": 1')
  a value of the wrong type loses the call:
    - text: '<call>f:<value a>x</value>'
      facts: {raw_form: typed, typed: ''}
      expect: CallStart; Arguments; Fault(malformed, 'the value of a does not have the type that f declares')
  a value that may be a string streams if no JSON begins as it does:
    facts: {raw_form: either}
    steps:
      - {text: '<call>f:<value a>Oslo', expect: "CallStart; Arguments(0, '{\"a\": \"Oslo')", effects: repair(guessed_type)}
      - {text: '</value><value b>two', expect: "Arguments(0, '\", \"b\": \"two')"}
      - {text: '</value><value c>four', expect: "Arguments(0, '\", \"c\": \"four')"}
      - {text: '</value><value d>nine', expect: "Arguments(0, '\", \"d\": \"nine')"}
  otherwise it waits for its closer:
    facts:
      raw_form: either
      typed('f', 'a', '', 'true'): 'true'
      typed('f', 'b', '', 'false'): 'false'
      typed('f', 'c', '', 'null'): 'null'
      typed('f', 'd', '', '12'): '12'
    steps:
      - {text: '<call>f:<value a>true', expect: "CallStart; Arguments(0, '{\"a\": ')"}
      - {text: '</value>', expect: "Arguments(0, 'true')", effects: repair(guessed_type)}
      - text: '<value b>false</value><value c>null</value><value d>12</value>'
        expect: |-
          Arguments(0, ', "b": false, "c": null, "d": 12')
  a value that is too long loses the call:
    facts: {raw_form: typed}
    steps:
      - {text: '<call>f:<value a>1', expect: CallStart; Arguments}
      - {text: '2', facts: {full: true}, expect: &too_long "Fault(malformed, 'a value is longer than 16777216 characters')", then: state == raw_value and raw == ''}
      - {text: '</value></call><call>f:<value a>1', expect: CallStart; Arguments}
      - {text: '</value>', facts: {full: true}, expect: *too_long}
  blanks round a name or a key are a repair:
    - {text: '<call>get :', expect: "CallStart(0, 'get')", effects: repair(loose_blanks)}
    - {text: '<value a >', effects: repair(loose_blanks)}
  a value that lacks its opener is read, unless it runs into the next:
    - {text: '<call>f:<value key=x', expect: "CallStart; Arguments(0, '{\"key\": \"=x')", effects: repair(missing_opener)}
    - {text: '<value b>x', expect: "Fault(malformed, 'the value of key holds another call, or lacks its closing tag')", state: raw_value}
  a verbatim string may hold the usual closer:
    - text: '<call>f:<value key><![1</value>]]></value>'
      facts: {"unescaped('key')": key, raw_form: typed, "raw_form('f', 'key', 'string')": string}
      expect: |-
        CallStart; Arguments(0, '{"key": "1</value>"')
      state: parameters
      effects: nothing
    - {text: '</call>', expect: Arguments; CallEnd}
  a call may have JSON in place of parameters, but not beside them:
    - {text: '<call>f:{"a": 1}</call>', expect: "CallStart; Arguments(0, '{\"a\": 1}'); CallEnd"}
    - text: '<call>g:<value a>x</value>{"b": "</call>'
      expect: CallStart; Arguments; Fault(malformed, 'the call to g has both parameters and JSON')
      state: json_string
    - {text: '"}', expect: nothing, state: closing}
  a value after stray text is skipped as a value:
    - {text: '<call>f:?<value a></call>', expect: "CallStart; Fault(malformed, _)", state: raw_value}
    - {text: '</value></call>b', expect: "Text('b')"}
  the next call closes one that lacks its closer:
    - {text: '<calls><call>f:<call>g:', expect: "CallStart; Arguments(0, '{}'); CallEnd; CallStart(1, 'g')", effects: repair(missing_invoke_closer); deliver}
    - {text: '</calls>', expect: Arguments; CallEnd, state: block}
  also after thinking that is never closed:
    - {text: '<think><call>f:<call>g:</call>', expect: nothing}
    - {send: eof(), expect: "CallStart(0, 'f'); Arguments; CallEnd; CallStart(1, 'g'); Arguments; CallEnd"}
  a stop token after a value:
    - {text: '<call>f:<value a>x</value><stop>', state: parameters}
    - {send: eof(), expect: "Fault(incomplete, 'the output ended inside the call to f')"}
  a value that quotes a call cannot smuggle one in:
    - {text: '<call>f:<value a><call>g:<value b>x</value></call>', expect: "CallStart; Arguments; Fault(malformed, _)"}
    - {text: '<call>h:</call>', expect: nothing}
