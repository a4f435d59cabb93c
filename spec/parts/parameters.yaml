streamspec: 2
about: >-
  Arguments that are written one parameter at a time. They stream as one JSON object, and a parameter
  that is given twice must have one value.
include: [tool_calls.yaml]
offers:
  [has_arguments, form, parameter, tag, closing, begin_arguments, begin_value, keep, close_value,
   end_value, end_arguments]

types:
  # A string, strict JSON, whichever of the two it turns out to be, or a parameter given before.
  Form: [string, json, either, repeat]
registers:
  has_arguments: bool
  form: {type: Form, about: How the open value is read.}
slots:
  parameter: str
  tag: {type: str, about: The tag that opened the value.}
  settled: {type: str, about: The JSON for a value that had to wait for its closer.}
  separator: {type: str, about: The JSON that goes before the next parameter.}
  closing: {type: str, about: The JSON that would complete the arguments.}
facts:
  has_flag: {tag: str, about: The tag says whether its value is a string.}
  is_json: {text: str}
  agrees:
    about: The value equals the one that this parameter already has.
    call: Call
    parameter: str
    tag: str
    value: str
functions:
  form_of:
    about: By the tag and the tool's schema, unless the call already has this parameter.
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

actions:
  begin_arguments(): has_arguments = False; separator = '{'; closing = '{}'
  begin_value(): |
    form = form_of(Call(tool, arguments), parameter, tag); has_arguments = True
    if live and outline: ParameterStart(parameter, form != json)
    if form == string: stream(f'{separator}"{escaped(parameter)}": "')
    elif form != repeat: stream(f'{separator}"{escaped(parameter)}": ')
    separator = ', '; closing = '}'
  keep(piece): |
    value += piece
    if live and outline: Value(piece)
    elif form == string: stream(escaped(piece))
    elif form == json: stream(piece)
  close_value(): |
    if form == string:
      put_string(Call(tool, arguments), parameter, value); stream('"'); end_value()
    elif form == json and is_json(value):
      put_json(Call(tool, arguments), parameter, value); end_value()
    elif form == json:
      refuse(f'the value of {parameter} is not valid JSON; for plain text, write string="true"'); drop(value)
    elif form == either:
      if not (has_flag(tag) and is_json(value)): repaired(guessed_type)
      settled = put_either(Call(tool, arguments), parameter, tag, value); stream(settled); end_value()
    elif agrees(Call(tool, arguments), parameter, tag, value):
      repaired(repeated_parameter); show_value_end(); drop(value)
    else:
      refuse(f'the call to {tool} gives {parameter} two different values'); drop(value)
  show_value_end(): 'if live and outline: ParameterEnd(value)'
  end_value(): show_value_end(); value = ''
  end_arguments(): stream(closing); end_call()
