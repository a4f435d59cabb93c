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
    - {text: '</value></call>', expect: "Arguments(0, '\"}'); CallEnd(0, _)"}
  another type waits for its closer:
    - {text: '<call>f:<value a>[1]', facts: {raw_form: typed}, expect: "CallStart; Arguments(0, '{\"a\": ')"}
    - {text: '</value>', facts: {typed: '[1]'}, expect: "Arguments(0, '[1]')"}
  the next call closes one that lacks its closer:
    - {text: '<call>f:<call>g:', expect: "CallStart; Arguments(0, '{}'); CallEnd; CallStart(1, 'g')"}
  a stop token after a value:
    - {text: '<call>f:<value a>x</value><stop>', state: parameters}
    - {send: eof(), expect: "Fault(incomplete, 'the output ended inside the call to f')"}
  a value that quotes a call cannot smuggle one in:
    - {text: '<call>f:<value a><call>g:<value b>x</value></call>', expect: "CallStart; Arguments; Fault(malformed, _)"}
    - {text: '<call>h:</call>', expect: nothing}
