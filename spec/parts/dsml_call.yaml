streamspec: 1
about: >-
  One invoke, from its opening tag to its closer. The spec that includes this enters at `call_start`
  and supplies `block`, `after_block`, `thinking`, `think_end` and `done`. A malformed or rehearsed call is read by
  the same rows with its outputs off, so that what it quotes can never be taken for a call.
include: [dsml_tags.yaml]

types:
  Call: {about: A whole tool call., name: str, arguments: object}
  Form: [string, json, either, repeat]

patterns:
  brace: '\{'
  quote: '"'
  string_end: '["\n]'
  escape: '\\["\\]'

registers:
  doomed: {type: bool, about: The open call is malformed.}
  poisoned: {type: bool, about: Quoted calls cannot be told from real ones any more.}
  delivered: {type: bool, about: Some call has been delivered.}
  has_arguments: bool
  form: {type: Form, about: How the open value is read.}
  shorthand: {type: bool, about: The open value is named by its element.}
  tainted: {type: bool, about: The open value holds an invoke or wrapper tag.}
buffers:
  value: {limit: 16777216, about: The open value or JSON body.}
slots:
  started: {type: int, about: How many calls have started.}
  index: int
  tool: str
  arguments: object
  parameter: str
  tag: {type: str, about: The opening tag of the open value.}
  settled: {type: str, about: The JSON for a value that had to wait for its closer.}
  separator: {type: str, about: The JSON that goes before the next parameter.}
  closing: {type: str, about: The JSON that would complete the arguments.}

outputs:
  CallStart:
    about: A call has begun. It is not safe to run until its `CallEnd`.
    only_if: not rehearsing
    index: int
    name: str
  Arguments:
    about: More of a call's arguments, as the text of a JSON object.
    only_if: not doomed and not rehearsing and not outline
    index: int
    text: fragment
  CallEnd: {only_if: not doomed and not rehearsing, index: int, call: Call}
  ParameterStart: {only_if: outline and not doomed and not rehearsing, name: str, is_string: bool}
  Value: {only_if: outline and not doomed and not rehearsing, text: fragment}
  ParameterEnd: {only_if: outline and not doomed and not rehearsing, value: str}

facts:
  has_name: {tag: str, about: The tag has a `name` attribute.}
  has_flag: {tag: str, about: 'The tag has a `string` attribute, true or false.'}
  is_json: {text: str}
  is_object: {text: str, about: It is one JSON object that gives no key two values.}
  agrees:
    about: The value equals the one that this parameter already has.
    call: Call
    parameter: str
    tag: str
    value: str
functions:
  name_of: {tag: str, gives: str, about: 'Its `name` attribute, or nothing.'}
  form_of:
    about: By the `string` attribute and the tool's schema, unless the call already has this parameter.
    call: Call
    parameter: str
    tag: str
    gives: Form
  put_string: {call: Call, parameter: str, value: str}
  put_json: {call: Call, parameter: str, value: str}
  put_either:
    about: Adds the value as JSON if it can be that, else as a string. Gives what it added, as JSON.
    call: Call
    parameter: str
    tag: str
    value: str
    gives: str
  object_of: {text: str, gives: object}
  deliver: {only_if: not doomed and not rehearsing, call: Call}

actions:
  refuse(message): malformed(message); doomed = True
  start_call(): index = started; started += 1; separator = '{'; closing = '{}'; CallStart(index, tool)
  end_call():
    - Arguments(index, closing); CallEnd(index, Call(tool, arguments)); deliver(Call(tool, arguments))
    - delivered = delivered or not doomed; leave_call()
  leave_call(): doomed = False; has_arguments = False
  begin_value(named, is_shorthand):
    - parameter = named; tag = text; form = form_of(Call(tool, arguments), parameter, tag)
    - shorthand = is_shorthand; tainted = False; has_arguments = True
  announce(quoted):
    - >-
      Arguments(index, separator + '"' + escaped(parameter) + '": ' + quoted)
    - separator = ', '; closing = '}'
  keep(piece): draft += piece; value += piece; Value(piece)
  settle(): settled = put_either(Call(tool, arguments), parameter, tag, value); Arguments(index, settled)
  end_value(): ParameterEnd(value); value = ''
  begin_body(): has_arguments = True; closing = ''; ParameterStart('', False)
  bad_body(): refuse(f'the body of the call to {tool} is not one valid JSON object'); value = ''
  unexpected_in_call(): refuse(f'the call to {tool} holds an unexpected tag, {text}'); draft += text
  cut_off_call(): cut_off(f'the output ended inside the call to {tool}')
  overflow(): refuse('a value is longer than 16777216 characters'); value = ''

groups:
  passing:
    - {input: [text, eof], about: 'Never taken: the state is only entered by a peek at a tag.'}
  call_cut_off:
    - input: eof
      about: The end of the input closes nothing.
      if: not rehearsing
      do: cut_off_call()
      to: done
    - {input: eof, if: 'rehearsing and starts(held, marked)', do: Thinking(value), to: done}
    - {input: eof, if: otherwise, do: Thinking(value + held), to: done}
  json_text:
    - {input: text, if: not full(value), do: 'keep(text); Arguments(index, text)'}
    - {input: text, if: full(value), do: overflow()}
    - {match: think_close, if: rehearsing, peek: true, to: think_end}
    - {match: think_close, if: otherwise, do: 'keep(text); Arguments(index, text)'}

states:
  call_start:
    about: Judges the tool's name.
    cluster: call
    rows:
      - {use: passing, except: [text]}
      - {input: text, if: poisoned, do: doomed = True, peek: true, to: call_tag}
      - input: text
        if: not poisoned and empty(tool)
        do: refuse('a tool call has no name; write name="TOOL" in its invoke tag')
        peek: true
        to: call_tag
      - input: text
        if: not poisoned and matches(tool, placeholder)
        do: refuse(f'{tool} is a placeholder from the prompt; write the name of a real tool')
        peek: true
        to: call_tag
      - {input: text, if: otherwise, do: start_call(), peek: true, to: call_tag}

  call_tag:
    cluster: call
    rows:
      - {use: passing}
      - match: [invoke_opener, shorthand_opener]
        if: matches(text, self_closing)
        do: take_tag(); end_call()
        to: block
      - {match: [invoke_opener, shorthand_opener], if: otherwise, do: take_tag(), to: call}

  call:
    about: Between the parameters of an invoke.
    cluster: call
    attributes: {greedy: not doomed}
    rows:
      - {match: blank, do: draft += text}
      - {match: parameter_opener, do: 'begin_value(name_of(text), False)', peek: true, to: value_start}
      - match: shorthand_opener
        if: not has_name(text)
        do: begin_value(element, True); repair(shorthand_tag)
        peek: true
        to: value_start
      - {match: shorthand_opener, if: has_name(text), do: unexpected_in_call()}
      - {match: brace, if: not has_arguments, do: begin_body(), peek: true, to: body}
      - {match: brace, if: otherwise, peek: true, to: stray}
      - {match: invoke_closer, do: take_tag(); end_call(), to: block}
      - {match: named_closer, if: 'same(element, tool)', do: take_tag(); end_call(), to: block}
      - {match: named_closer, if: otherwise, do: unexpected_in_call()}
      - match: [invoke_opener, wrapper_closer]
        do: repair(missing_invoke_closer); end_call()
        peek: true
        to: block
      - {match: repeated_wrapper, do: repair(repeated_wrapper_tag)}
      - {match: [broken_invoke, stray_opener, stray_closer], do: unexpected_in_call()}
      - {match: sentence_end}
      - {match: think_close, if: rehearsing or (thinking and doomed), peek: true, to: think_end}
      - {match: think_close, if: thinking and not rehearsing and not doomed, do: stop_thinking()}
      - {match: think_close, if: otherwise, peek: true, to: stray}
      - {input: text, peek: true, to: stray}
      - {input: eof, do: cut_off_call(), to: done}

  stray:
    about: Text where a parameter should be.
    cluster: call
    rows:
      - {use: passing, except: [text]}
      - input: text
        about: The model was only thinking about a call.
        if: rehearsing
        do: leave_call(); drop_rehearsal()
        peek: true
        to: thinking
      - input: text
        if: not rehearsing
        do: refuse(f'the call to {tool} has text between its parameters'); has_arguments = True
        peek: true
        to: aside

  aside:
    about: Stray text is markup if more of its call follows soon. Otherwise it was prose after all.
    cluster: call
    rows:
      - {input: text, if: not full(spacing), do: spacing += text}
      - {input: text, if: full(spacing), do: leave_call(), peek: true, to: after_block}
      - {match: [invoke_opener, repeated_wrapper], do: leave_call(), peek: true, to: after_block}
      - {match: [stray_opener, stray_closer], do: spacing = '', peek: true, to: call}
      - {match: sentence_end}
      - {match: think_close, if: thinking, do: leave_call(), peek: true, to: after_block}
      - {match: think_close, if: not thinking, do: spacing += text}
      - {input: eof, if: 'starts(held, marked)', rescan: "''", to: after_block}
      - {input: eof, if: otherwise, do: spacing += held, rescan: "''", to: after_block}

  value_start:
    about: Judges the parameter's name.
    cluster: value
    rows:
      - {use: passing, except: [text]}
      - input: text
        if: empty(parameter)
        do: refuse(f'a parameter of {tool} has no name; write name="PARAMETER" in its tag')
        peek: true
        to: value_tag
      - input: text
        if: matches(parameter, placeholder)
        do: refuse(f'{parameter} is a placeholder from the prompt; write the name of a real parameter')
        peek: true
        to: value_tag
      - input: text
        if: otherwise
        do: ParameterStart(parameter, form != json)
        peek: true
        to: value_tag

  value_tag:
    cluster: value
    rows:
      - {use: passing}
      - {match: [parameter_opener, shorthand_opener], if: form == string, do: "take_tag(); announce('\"')", to: value}
      - {match: [parameter_opener, shorthand_opener], if: 'form in (json, either)', do: take_tag(); announce(''), to: value}
      - {match: [parameter_opener, shorthand_opener], if: form == repeat, do: take_tag(), to: value}

  value:
    about: Everything is content, but for the few tags that end it.
    cluster: value
    attributes: {greedy: 'starts(held, closes)'}
    rows:
      - {input: text, if: form == string and not full(value), do: 'keep(text); Arguments(index, escaped(text))'}
      - {input: text, if: form == json and not full(value), do: 'keep(text); Arguments(index, text)'}
      - {input: text, if: 'form in (either, repeat) and not full(value)', do: keep(text)}
      - {input: text, if: full(value), do: overflow()}
      - {match: parameter_closer, peek: true, to: value_end}
      - match: named_closer
        if: shorthand and (same(element, parameter) or (matches(element, invoke_element) and not tainted))
        peek: true
        to: value_end
      - match: named_closer
        if: shorthand and not same(element, parameter) and matches(element, invoke_element) and tainted
        peek: true
        to: ambiguous
      - match: named_closer
        if: >-
          not (shorthand and (same(element, parameter) or matches(element, invoke_element)))
          and matches(element, call_element)
        do: tainted = True
        peek: true
        to: content
      - {match: named_closer, if: otherwise, peek: true, to: content}
      - {match: call_markup, do: tainted = True, peek: true, to: content}
      - {match: next_parameter, if: not tainted, do: repair(missing_parameter_closer), peek: true, to: value_end}
      - {match: [next_parameter, shorthand_opener], if: tainted, peek: true, to: ambiguous}
      - {match: shorthand_opener, if: not tainted, peek: true, to: content}
      - {match: think_close, if: rehearsing, peek: true, to: think_end}
      - {match: think_close, if: otherwise, peek: true, to: content}
      - {use: call_cut_off}

  ambiguous:
    about: Either a closer was forgotten or a whole call is quoted, and nothing tells which.
    cluster: value
    rows:
      - {use: passing, except: [text]}
      - input: text
        do:
          - refuse(f'the value of {parameter} holds another call, or lacks its closing tag')
          - poisoned = True; value = ''
        peek: true
        to: call

  content:
    about: A tag that is part of the value. Once its `<` is kept, the rest is plain text.
    cluster: value
    rows:
      - {use: passing, except: [text]}
      - {input: text, if: 'form in (string, json)', do: 'keep(text); Arguments(index, text)', to: value}
      - {input: text, if: otherwise, do: keep(text), to: value}

  value_end:
    about: Judges the value.
    cluster: value
    rows:
      - {use: passing, except: [text]}
      - input: text
        if: form == string
        do: put_string(Call(tool, arguments), parameter, value); Arguments(index, '"')
        peek: true
        to: value_closer
      - input: text
        if: form == json and is_json(value)
        do: put_json(Call(tool, arguments), parameter, value)
        peek: true
        to: value_closer
      - input: text
        if: form == json and not is_json(value)
        do: refuse(f'the value of {parameter} is not valid JSON; for plain text, write string="true"')
        peek: true
        to: value_closer
      - input: text
        if: form == either and (is_json(value) and has_flag(tag))
        do: settle()
        peek: true
        to: value_closer
      - input: text
        if: form == either and not (is_json(value) and has_flag(tag))
        do: settle(); repair(guessed_type)
        peek: true
        to: value_closer
      - input: text
        if: form == repeat and agrees(Call(tool, arguments), parameter, tag, value)
        do: repair(repeated_parameter)
        peek: true
        to: value_closer
      - input: text
        if: otherwise
        do: refuse(f'the call to {tool} gives {parameter} two different values')
        peek: true
        to: value_closer

  value_closer:
    cluster: value
    rows:
      - {use: passing, except: [text]}
      - {match: [parameter_closer, named_closer], do: take_tag(); end_value(), to: call}
      - {input: text, do: end_value(), peek: true, to: call}

  body:
    about: One JSON object in place of parameters.
    cluster: call
    attributes: {greedy: 'starts(held, closes)'}
    rows:
      - {use: json_text}
      - {match: quote, do: 'keep(text); Arguments(index, text)', to: body_string}
      - {match: sentence_end}
      - match: [invoke_closer, wrapper_closer, invoke_opener]
        if: is_object(value)
        do: arguments = object_of(value); end_value()
        peek: true
        to: call
      - {match: [invoke_closer, wrapper_closer], if: otherwise, do: bad_body(), peek: true, to: call}
      - match: invoke_opener
        about: It may be quoted in a string that broke across lines.
        if: otherwise
        do: bad_body(); poisoned = True
        peek: true
        to: call
      - {match: parameter_opener, do: bad_body(), peek: true, to: call}
      - {use: call_cut_off}

  body_string:
    about: Tags are content here. A line's end closes the string, so that a lost quote costs one call.
    cluster: call
    rows:
      - {use: json_text}
      - {match: escape, do: 'keep(text); Arguments(index, text)'}
      - {match: string_end, do: 'keep(text); Arguments(index, text)', to: body}
      - {input: eof, do: value += held, rescan: "''", to: body}
