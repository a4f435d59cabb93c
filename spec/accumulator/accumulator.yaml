streamspec: 2
machine: accumulator
about: >-
  Rebuilds one response from wire events. A stream succeeds only with one `message_start`, first,
  and one `message_stop`, last. An event that breaks this is discarded, and the first is remembered.
initial: waiting

children:
  calls: {spec: accumulator_call.yaml, explore: 2}

registers:
  has_calls: {type: bool, about: Some tool call has begun.}
buffers: [answer]
slots:
  version: int?
  model_name: str
  provider_name: str
  latest_usage: any
  finish_reason: str?
  violation: str
  failure: any

inputs:
  message_start: {protocol: int, model: str, provider: str}
  text_delta: {text: str}
  tool_call_start: {call: key, id: str, name: str}
  tool_call_delta: {call: key, id: str, arguments: str}
  tool_call_end: {call: key, id: str, name: str, arguments: str}
  tool_result: {id: str, result: str}
  usage: {counts: any}
  turn_complete: {text: str, brings_calls: bool, turn: any}
  message_stop: {reason: 'str?'}
  error: {reported: any}
  finish: {about: "Asks what the stream comes to, given that no more events will come."}

outputs:
  Assembled: {text: str, usage: any, model: str, provider: str, reason: 'str?'}
  Reported: {about: The sender's own error., error: any}
  Malformed: {about: The sender broke the protocol., message: str}
  Cut: {about: The events ran out., message: str}

facts:
  supported: {about: This version of the protocol is spoken here., protocol: int}
functions:
  decimal: {number: int, gives: str}
  nameless_id: {about: The quoted id of the first call that has no name., gives: str}
  add_result: {id: str, result: str}
  adopt_calls: {about: Takes the calls of the turn's assistant message., turn: any}
  adopt_results: {about: Takes the turn's results for the ids that have none yet., turn: any}

guards:
  has_nameless_call: any_in(calls, nameless)

actions:
  record_start(): version = protocol; model_name = model; provider_name = provider
  free_id(): 'if calls[call].state == ended: del calls[call]'
  blame_nameless():
    - calls.close()
    - violation = f'{input} ended the tool call {nameless_id()}, which has no name'

attributes:
  complete: A terminal event has come.

defaults:
  - {input: error, do: failure = reported; Reported(reported), to: failed}
  - {input: any, about: An event that is out of place is discarded.}

states:
  unstarted:
    - {input: message_stop, to: headless}
    - {input: finish, do: Cut('the stream ended before message_start')}
  waiting:
    parent: unstarted
    about: Nothing has come.
    rows:
      - input: message_start
        about: Any start is recorded, so that its version can be read.
        do: record_start()
        cases:
          - {if: supported(protocol), to: streaming}
          - if: otherwise
            do: violation = f'protocol version {decimal(protocol)} is not supported'
            to: spoiled
      - {input: any, do: "violation = f'{input} came before message_start'", to: early}
  early:
    parent: unstarted
    about: Events have come, but no start.
    rows:
      - {input: message_start, do: record_start(), to: spoiled}

  started:
    - {input: text_delta, do: answer += text}
    - {input: usage, about: The latest counts replace the others., do: latest_usage = counts}
    - {input: tool_result, do: 'add_result(id, result)'}
    - input: tool_call_start
      about: A named call with this id ends as it stands, and another begins.
      do:
        - 'if calls[call].state == named: calls[call].close()'
        - free_id(); calls[call].start(id, name); has_calls = True
    - input: tool_call_delta
      do: free_id(); calls[call].delta(id, arguments); has_calls = True
    - input: tool_call_end
      do: free_id(); calls[call].end(id, name, arguments); del calls[call]; has_calls = True
    - input: turn_complete
      about: A turn only fills in what did not stream.
      do: |
        calls.close(); adopt_results(turn)
        if not has_calls:
            adopt_calls(turn); has_calls = brings_calls
        if empty(answer):
            answer += text
  streaming:
    parent: started
    about: The stream is well formed so far.
    rows:
      - {input: turn_complete, if: has_nameless_call, do: blame_nameless(), to: spoiled}
      - {input: message_start, do: violation = 'a second message_start came', to: spoiled}
      - {input: message_stop, if: has_nameless_call, do: blame_nameless(), to: broken}
      - {input: message_stop, if: otherwise, do: calls.close(); finish_reason = reason, to: stopped}
      - {input: finish, do: Cut('the stream ended without a terminal event')}
  spoiled:
    parent: started
    about: The stream cannot succeed. Its text and usage can still be read.
    rows:
      - {input: turn_complete, if: has_nameless_call, do: calls.close()}
      - {input: message_stop, to: broken}
      - {input: finish, do: Malformed(violation)}

  terminated: {attributes: {complete: true}}
  stopped:
    parent: terminated
    about: The stream is whole. Only here does `finish` succeed.
    rows:
      - {input: finish, do: 'Assembled(answer, latest_usage, model_name, provider_name, finish_reason)'}
      - {input: any, do: "violation = f'{input} came after message_stop'", to: broken}
  headless:
    parent: terminated
    about: The stream stopped without having started.
    rows: [{input: finish, do: Malformed('message_stop came before any message_start')}]
  broken:
    parent: terminated
    about: The stream started and stopped, but broke the protocol.
    rows: [{input: finish, do: Malformed(violation)}]
  failed:
    parent: terminated
    about: The sender reported an error, which outranks all else.
    final: true
    rows:
      - {input: error, about: The first error is the one kept., do: Reported(reported)}
      - {input: finish, do: Reported(failure)}

properties:
  success_needs_a_start_and_a_terminal_event:
    about: There is a response only after both `message_start` and `message_stop`.
    always: not seen(Assembled) or (seen(message_start) and seen(message_stop))
  an_error_is_never_reported_as_a_cut:
    about: After an error event, `finish` reports no cut, no broken protocol and no success.
    never: error (Cut | Malformed | Assembled)
  a_stopped_stream_is_never_reported_as_a_cut:
    about: After `message_stop`, `finish` does not say that the events ran out.
    never: message_stop Cut
  only_an_error_is_reported_as_one:
    about: A sender's error is reported exactly if an error event has come.
    always: seen(Reported) == seen(error)
  complete_means_a_terminal_event:
    about: The stream is complete exactly if `message_stop` or an error has come.
    always: complete == (seen(message_stop) or seen(error))
  only_an_error_interrupts:
    about: No event but an error is refused or has an output.
    after: [message_start, text_delta, tool_call_start, tool_call_delta, tool_call_end,
            tool_result, usage, turn_complete, message_stop]
    then: not refused and not emitted()
  finish_always_answers:
    about: In every state, `finish` gives a response or a reason why there is none.
    after: finish
    then: emitted()
  success_leaves_no_call_open:
    about: In a whole stream every call has ended.
    always: state != stopped or every(calls, state == ended)
  a_stream_can_succeed:
    about: Some sequence of events makes a whole stream.
    reachable: state == stopped

examples:
  a whole stream is assembled:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')", state: streaming, then: version == 1}
      - {send: text_delta('do')}
      - {send: usage('first')}
      - {send: text_delta('ne')}
      - {send: usage('last')}
      - {send: "tool_result('a', '21')", effects: "add_result('a', '21')"}
      - {send: finish(), expect: Cut('the stream ended without a terminal event')}
      - {send: message_stop('stop')}
      - {send: finish(), expect: "Assembled('done', 'last', 'mini', 'openai', 'stop')"}
      - {send: finish(), expect: "Assembled('done', 'last', 'mini', 'openai', 'stop')"}
  interleaved calls keep their own text:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: "tool_call_start(1, 'a', 'ls')", then: has_calls}
      - {send: "tool_call_delta(2, 'b', '[2')"}
      - {send: "tool_call_delta(1, 'a', '[1]')"}
      - {send: "tool_call_start(2, 'b', 'cat')", effects: nothing}
      - {send: "tool_call_delta(2, 'b', ']')"}
      - send: message_stop(None)
        effects: record('reserve(a)', 'ls', '[1]'); record('reserve(b)', 'cat', '[2]')
        state: stopped
  an id may be used again:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: "tool_call_end(1, 'a', 'ls', '1')", effects: "record(_, 'ls', '1')", then: has_calls}
      - {send: "tool_call_end(1, 'a', 'ls', '2')", effects: "record(_, 'ls', '2')"}
      - {send: "tool_call_delta(1, 'a', '3')", effects: nothing}
      - {send: "tool_call_end(1, 'a', 'ls', '')", effects: "record(_, 'ls', '3')"}
      - {send: "tool_call_start(1, 'a', 'cat')", effects: nothing}
      - {send: "tool_call_delta(1, 'a', '4')"}
      - {send: "tool_call_start(1, 'a', 'rm')", effects: "record(_, 'cat', '4')"}
      - {send: message_stop(None), effects: "record(_, 'rm', '')", state: stopped}
  a turn fills in what did not stream:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - send: turn_complete('Sunny', False, 'one')
        effects: adopt_results('one'); adopt_calls('one')
      - send: turn_complete('Rain', True, 'two')
        effects: adopt_results('two'); adopt_calls('two')
      - {send: "turn_complete('Snow', True, 'three')", effects: adopt_results('three')}
      - {send: message_stop(None)}
      - {send: finish(), expect: "Assembled('Sunny', None, 'mini', 'openai', None)"}
  a turn's calls count as calls:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: "turn_complete('', True, 'one')", then: has_calls, state: streaming}
  a turn ends the open calls and keeps them:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: "tool_call_start(1, 'a', 'ls')"}
      - send: turn_complete('Sunny', True, 'one')
        effects: record(_, 'ls', ''); adopt_results('one')
        then: answer == 'Sunny'
      - {send: "tool_call_start(2, 'b', 'cat')"}
      - send: turn_complete('Rain', True, 'two')
        effects: record(_, 'cat', ''); adopt_results('two')
        state: streaming
  an id is free again after a turn:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: "tool_call_start(1, 'a', 'ls')"}
      - {send: "tool_call_start(2, 'b', 'ls')"}
      - {send: "turn_complete('', False, 'one')"}
      - {send: "tool_call_end(1, 'a', 'cat', '1')", effects: "record(_, 'cat', '1')"}
      - {send: "tool_call_delta(2, 'b', '2')", effects: nothing, state: streaming}
      - {send: "tool_call_end(2, 'b', 'rm', '')", effects: "record(_, 'rm', '2')"}
  a stop must not end a nameless call:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: "tool_call_delta(1, 'a', '1')", then: has_calls}
      - {send: message_stop('stop'), then: "complete and every(calls, state == ended)"}
      - send: finish()
        expect: Malformed('message_stop ended the tool call nameless_id(), which has no name')
  a turn must not end a nameless call:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: "tool_call_delta(1, 'a', '1')"}
      - send: turn_complete('Sunny', False, 'one')
        effects: nothing
        then: answer == '' and not any_in(calls, nameless)
      - {send: "tool_call_delta(2, 'b', '2')"}
      - {send: "turn_complete('Rain', False, 'two')", effects: nothing, then: answer == ''}
      - {send: "turn_complete('Snow', False, 'three')", then: answer == 'Snow'}
      - send: finish()
        expect: Malformed('turn_complete ended the tool call nameless_id(), which has no name')
        state: spoiled
  events before the start are discarded:
    - {send: finish(), expect: Cut('the stream ended before message_start'), state: waiting}
    - {send: text_delta('lost')}
    - {send: usage('lost')}
    - {send: finish(), expect: Cut('the stream ended before message_start'), state: early}
    - {send: "message_start(1, 'mini', 'openai')", then: version == 1}
    - {send: text_delta('kept'), then: answer == 'kept' and latest_usage == None}
    - {send: "message_start(2, 'other', 'other')", then: version == 1}
    - {send: finish(), expect: Malformed('text_delta came before message_start')}
    - {send: message_stop('stop')}
    - {send: text_delta('lost'), then: answer == 'kept'}
    - {send: finish(), expect: Malformed('text_delta came before message_start'), state: broken}
  a stop alone is no stream:
    - {send: message_stop('stop')}
    - {send: "message_start(1, 'mini', 'openai')", then: version == None}
    - send: finish()
      expect: Malformed('message_stop came before any message_start')
      state: headless
  a second start is discarded:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: "message_start(2, 'other', 'other')", then: version == 1}
      - {send: finish(), expect: Malformed('a second message_start came'), state: spoiled}
  an unknown version is recorded and refused:
    - {send: "message_start(2, 'mini', 'openai')", then: version == 2}
    - send: finish()
      expect: Malformed('protocol version decimal(2) is not supported')
      state: spoiled
  nothing may follow the stop:
    facts: {supported: true}
    steps:
      - {send: "message_start(1, 'mini', 'openai')"}
      - {send: message_stop('stop')}
      - {send: text_delta('late'), then: answer == ''}
      - {send: finish(), expect: Malformed('text_delta came after message_stop')}
  the first error outranks all else:
    - {send: text_delta('early')}
    - {send: error('overloaded'), expect: Reported('overloaded')}
    - {send: error('timeout'), expect: Reported('timeout')}
    - {send: message_stop('stop')}
    - {send: finish(), expect: Reported('overloaded')}
  a call that only ends keeps its id:
    - {send: "message_start(8, 'model', 'provider')"}
    - {send: "tool_call_end(0, 'id', 'name', 'arguments')", effects: "record('reserve(id)', 'name', 'arguments')"}
