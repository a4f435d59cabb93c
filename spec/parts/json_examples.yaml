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
    - {text: '<call>{"arguments": {}, "name": "f"', expect: nothing}
    - {text: '}', facts: {name_in: f, arguments_in: '{}'}, expect: "CallStart(0, 'f', _); Arguments(0, '{}')"}
    - {text: '</call>', expect: "CallEnd(0, _)"}
  a list delivers each call when it goes on or ends:
    - {text: '<calls>[{"name": "f", "args": {}}', expect: "CallStart(0, 'f'); Arguments(0, '{}')"}
    - {text: ', {"name": "g", "args": {}}', expect: "CallEnd(0, _); CallStart(1, 'g'); Arguments(1, '{}')"}
    - {text: ']</calls>', expect: "CallEnd(1, _)", state: block}
  the end of the output closes nothing:
    - {text: '<call>{"name": "f", "args": {}}', state: closing}
    - {send: eof(), expect: "Fault(incomplete, 'the output ended inside the call to f')"}
  a stop token among the arguments:
    - {text: '<call>{"name": "f", "args": {<stop>', state: json}
    - {send: eof(), expect: "Fault(incomplete, _)"}
  a stop token in a list:
    - {text: '<calls>[<stop>', state: unmarked}
    - &cut {send: eof(), expect: "Fault(incomplete, _)"}
  a stop token before the envelope's last brace:
    - {text: '<call>{"name": "f", "args": {}<stop>', state: envelope_end}
    - *cut
  a stop token before the closer:
    - {text: '<call>{"name": "f", "args": {}}<stop>', state: closing}
    - *cut
  a broken call beside a good one:
    - {text: '<call>{"name": "f", "args": {"a": }}</call>', facts: {is_flawed: true}, expect: "CallStart; Arguments; Fault(malformed, _)"}
    - {text: '<call>{"name": "g", "args": {}}</call>', expect: "CallStart(1, 'g'); Arguments; CallEnd(1, _)"}
  an argument beside the arguments:
    - {text: '<call>{"name": "f", "args": {}, "a": "</call>"}</call>', expect: "CallStart; Arguments; Fault(malformed, _)"}
  a call that a broken string may only quote:
    - {text: "<call>{\"name\": \"f\", \"args\": {\"a\": \"\n<call></call>", expect: "CallStart; Arguments; Fault(malformed, _)"}
    - {text: '<call>{"name": "g", "args": {}}</call>', expect: nothing, then: calls_blocked}
  a rehearsed call does not run:
    - {text: '<think>a<call>{"name": "f", "args": {}}</call></think>b', expect: "Thinking('a'); Text('b')"}
  a call after thinking that is never closed:
    - {text: '<think>a<call>{"name": "f", "args": {}}</call><stop>', expect: Thinking('a')}
    - {send: eof(), expect: "CallStart(0, 'f'); Arguments(0, '{}'); CallEnd(0, _)"}
