streamspec: 2
about: Runs of calls in JSON, in the stand-in spellings.
include: [block_examples.yaml]

examples:
  an envelope streams once it has a name:
    - {text: '<call>{"name": "f", "argu', expect: nothing}
    - text: 'ments": {"a": {"b": "}</call>\"'
      expect: CallStart(0, 'f'); Arguments(0, '{"a":' ' {"b":' ' "}</call>\\"')
    - {text: '"}}, "id": "x"}', expect: "Arguments(0, '\"}}')", state: closing}
    - {text: '</call>', expect: "CallEnd(0, _)", then: "call_id == 'x'"}
  arguments before the name wait for it:
    - {text: '<call>{"arguments":{},"name":"f"', expect: nothing}
    - text: '}'
      facts:
        name_in('{"arguments":{},"name":"f"}'): f
        id_in('{"arguments":{},"name":"f"}'): ''
        arguments_in('{"arguments":{},"name":"f"}'): '{}'
      expect: CallStart(0, 'f', None); Arguments(0, '{}')
      effects: nothing
    - {text: '</call>', expect: "CallEnd(0, Call('f', 'arguments_of({})'))"}
  an envelope may hold its arguments as a string:
    - text: '<call>{"id": "x", "name": "f", "args": "{}"}'
      facts: {envelope_form: stringed, id_in: x, name_in: f, arguments_in: '{}'}
      expect: CallStart(0, 'f', 'x'); Arguments(0, '{}')
      effects: repair(arguments_as_string)
  JSON that is no envelope is a fault, and so is one that is too long:
    - text: '<call>{"city": "Oslo"}</call>'
      facts: {envelope_form: flawed}
      expect: &no_envelope Fault(malformed, 'a tool call must be one valid JSON object, with only a name and arguments')
    - {text: '<call>{"args": {}, "name": "f"', expect: nothing}
    - {text: '}', facts: {"full('value')": true}, expect: *no_envelope, then: value == ''}
  an id and a type may stand before or after the name:
    - {text: '<call>{"tool_call_id": 10, "tool_name": "f", "parameters": {', expect: "CallStart(0, 'f', '10'); Arguments"}
    - {text: '}, "type": "function"}</call>', expect: Arguments; CallEnd}
    - {text: '<call>{"name": "get", "id": null, "args": {', expect: "CallStart(1, 'get', None); Arguments"}
  a name with a blank at either end waits for the whole envelope:
    - {text: '<call>{"name": " f", "args": {}', expect: nothing}
    - {text: '}</call><call>{"name": "f ", "args": {}', expect: CallStart; Arguments; CallEnd}
  a list delivers each call when it goes on or ends:
    - {text: '<calls>[{"name": "f", "args": {}}', expect: "CallStart(0, 'f'); Arguments(0, '{}')"}
    - {text: ', {"name": "g", "args": {}}', expect: "CallEnd(0, _); CallStart(1, 'g'); Arguments(1, '{}')"}
    - {text: ']', expect: "CallEnd(1, _)", state: block}
  a list may lack a comma, or have one too many:
    - {text: '<calls>[{"name": "f", "args": {}, "id": "x"}', state: closing, then: greedy}
    - {text: '{"name": "g", "args": {}}', expect: "CallEnd(0, Call('f', _, 'x')); CallStart(1, 'g', None); Arguments"}
    - {text: ', ]', expect: "CallEnd(1, _)", state: block}
    - {text: '</calls><call>[]', expect: nothing}
  a lost call leaves nothing in the next of its list:
    - {text: '<call>[{"name": "f", "args": {"a": }}', facts: {is_flawed: true}, expect: "CallStart; Arguments; Fault(malformed, _)"}
    - {text: ', {"name": "g", "args": {}}]', expect: "CallStart; Arguments; CallEnd(1, Call('g', 'arguments_of({})'))"}
  a key after the envelope's last brace does not deliver the call:
    - {text: '<call>{"name": "f", "args": {}}, "a": 1}</call>', expect: "CallStart; Arguments; Fault(malformed, _)"}
  brackets that do not match lose the call:
    - text: '<call>{"name": "f", "args": {}}]'
      expect: CallStart; Arguments; Fault(malformed, 'the brackets of a list of calls do not match')
      then: state == aside and spacing == ']'
    - text: '</call><call>[['
      expect: Fault(malformed, 'the brackets of a list of calls do not match')
      then: state == aside and spacing == '['
  the next call, or the block's closer, stands in for a call's closer:
    - text: '<calls><call>{"name": "f", "args": {}}<call>'
      expect: CallStart; Arguments; CallEnd
      effects: repair(missing_invoke_closer); deliver
      state: heading
    - {text: '{"name": "g", "args": {}}</calls>', expect: "CallStart(1, 'g'); Arguments; CallEnd"}
    - {send: eof(), expect: nothing, effects: nothing}
  a spare closer after a call is no fault:
    - {text: '<call>{"name": "f", "args": {}}</call>a</call>', expect: "CallStart; Arguments; CallEnd; Text('a')"}
  an unmarked call may start the answer, after blanks:
    options: {outline: true}
    steps:
      - {text: '<think></think> ', expect: "ThinkStart; ThinkEnd; Text(' ')"}
      - {text: '{"call"', expect: Markup, state: json, then: "value == '{\"call\"'"}
      - &unnamed {send: eof(), expect: "Fault(incomplete, 'the output ended inside the call to a tool')"}
  an unmarked call may follow another in a block:
    - {text: '<calls>{"next"', state: json, then: "value == '{\"next\"'"}
    - *unnamed
  outside a block, it must be one that could start the answer:
    - {text: '<calls></calls>{"call": 1}</call>', expect: CallStart; Arguments; CallEnd}
    - {text: '{"next"', expect: "Text('{\"next\"')"}
  the end of the output closes nothing:
    - {text: '<call>{"name": "f", "args": {}}', state: closing}
    - {send: eof(), expect: "Fault(incomplete, 'the output ended inside the call to f')"}
  a stop token among the arguments:
    - {text: '<call>{"name": "f", "args": {<stop>', state: json}
    - {send: eof(), expect: "Fault(incomplete, _)"}
  a stop token in a list:
    - {text: '<calls>[<stop>', state: unmarked, then: greedy}
    - *unnamed
  a stop token before the envelope's last brace:
    - {text: '<call>{"name": "f", "args": {}<stop>', state: envelope_end, then: greedy}
    - &cut {send: eof(), expect: "Fault(incomplete, _)"}
  a stop token before the closer:
    - {text: '<call>{"name": "f", "args": {}}<stop>', state: closing}
    - *cut
  a broken call beside a good one:
    - text: '<call>{"name": "f", "args": {"a": }}</call>'
      facts: {is_flawed: true}
      expect: CallStart; Arguments; Fault(malformed, 'the arguments of f are not one valid object with one value for each key')
    - {text: '<call>{"name": "g", "args": {}}</call>', expect: "CallStart(1, 'g'); Arguments; CallEnd(1, _)"}
  an argument beside the arguments:
    - text: '<call>{"name": "f", "args": {"b": {}}"</call>": {}'
      expect: CallStart; Arguments; Fault(malformed, 'the call to f holds more than a name and arguments')
      state: json
    - {text: '}', expect: nothing, state: closing}
  an envelope that lacks its last brace:
    - {text: '<call>{"name": "f", "args": {}', expect: CallStart; Arguments}
    - {text: '<call>', expect: "Fault(malformed, 'the call to f lacks its last brace')", state: heading}
    - {text: '{"name": "g", "args": {}</call>', expect: "CallStart; Arguments; Fault(malformed, _)"}
  a tag outside a string shows that the arguments are not closed:
    - text: '<call>{"name": "f", "args": {</call>'
      expect: &open CallStart; Arguments; Fault(malformed, 'the arguments of f are not closed')
      state: block
    - {text: '<call>{"name": "f", "args": {<call>', expect: *open, state: broken, then: calls_blocked}
  a think closer among the arguments is content:
    - {text: '<call>{"name": "f", "args": {"a": "\\", "b": "</think>', state: json_string}
    - text: '"}}</call>'
      expect: |-
        Arguments; CallEnd(0, Call('f', r'arguments_of({"a": "\\", "b": "</think>"})'))
  arguments that are too long lose the call:
    - {text: '<call>{"name": "f", "args": {', state: json}
    - {text: '1', facts: {full: true}, expect: "Fault(malformed, 'a value is longer than 16777216 characters')", state: json}
    - {text: '}}</call><call>{"name": "g", "args": {', expect: "CallStart(1, 'g'); Arguments"}
    - text: '}'
      facts: {full: true}
      expect: Arguments; Fault(malformed, 'the arguments of g are longer than 16777216 characters')
      then: value == ''
  JSON after stray text is skipped as JSON:
    - {text: '<call>? {"a</call>": {}', expect: "Fault(malformed, _)", state: json}
    - {text: '}', then: state == closing and value == ''}
    - {text: '</call>b', expect: "Text('b')"}
  a brace in stray text is prose:
    - {text: '<call>? {a}', expect: "Fault(malformed, _)"}
    - {send: eof(), expect: "Text('? {a}')"}
  a string that is not closed on its line loses the rest of its call:
    - text: "<calls><call>{\"name\": \"f\", \"args\": {\"a\": \"\n"
      expect: CallStart; Arguments; Fault(malformed, 'a string in the call to f is not closed on its line')
    - {text: 'b</think>', expect: nothing, state: broken}
    - {text: '</calls>', expect: nothing, state: block}
    - {send: eof(), expect: nothing, effects: nothing}
  a call that a broken string may only quote:
    - {text: "<call>{\"name\": \"f\", \"args\": {\"a\": \"\n<call></call>", expect: "CallStart; Arguments; Fault(malformed, _)", state: block}
    - {text: '<call>{"name": "g", "args": {}}</call>', expect: nothing, then: calls_blocked}
  a rehearsed call does not run:
    - {text: '<think>a<call>{"name": "f", "args": {}}</call></think>b', expect: "Thinking('a'); Text('b')", then: "arguments == {}"}
  nor is a rehearsed envelope read:
    - {text: '<think><call>{"args": {}, "name": "f"}', expect: nothing, then: tool == 'a tool' and value == ''}
  a call after thinking that is never closed:
    - {text: '<think>a<call>{"name": "f", "args": {}}</call><stop>', expect: Thinking('a')}
    - {send: eof(), expect: "CallStart(0, 'f'); Arguments(0, '{}'); CallEnd(0, _)"}
  a rehearsal that breaks off in stray text stays thinking:
    - {text: '<think><call>]<stop>', expect: nothing}
    - {send: eof(), expect: "Thinking(']')"}
