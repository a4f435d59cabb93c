streamspec: 1
machine: openai_chat
about: >-
  The order of an OpenAI chat completions stream. Each input is one field of a chunk's first
  choice. A finish reason does not end the stream, since usage and even content may follow it.
include: [../parts/provider_end.yaml]
initial: streaming

registers:
  limited: {type: bool, about: The latest finish reason is the token limit.}
  detailed: {type: bool, about: A block is open for `reasoning_details`.}
buffers: [refused_with]

inputs:
  text: {words: str}
  reasoning: {words: str}
  details: {about: Signed or encrypted reasoning., entries: any}
  refusal: {words: str}
  call: {about: One entry of `tool_calls`., index: 'int?', piece: any}
  finish: {given: str, at_limit: bool}
  done: {about: "The `[DONE]` line."}

outputs:
  Text: {words: fragment}
  Reasoning: {words: fragment}
  Call: {index: 'int?', piece: any}
  OpenDetails: {}
  Details: {entries: any}
  FinishDetails: {}
  Refusal: {words: fragment}
  FinishCalls: {about: The calls are whole. One with no argument text takes no arguments.}

groups:
  content:
    - {input: text, do: Text(words)}
    - {input: reasoning, do: Reasoning(words)}
    - {input: details, if: detailed, do: Details(entries)}
    - {input: details, if: not detailed, do: OpenDetails(); Details(entries); detailed = True}
    - {input: refusal, do: refused_with += words}
    - {input: call, do: "Call(index, piece)"}
    - {input: finish, if: empty(given), about: Some gateways put a blank reason on every chunk.}
    - {input: finish, if: otherwise, do: reason = given; limited = at_limit, to: stopped}

actions:
  end_whole(): FinishCalls(); Refusal(refused_with); End(reason)
  end_short(): Refusal(refused_with); End(reason)

states:
  streaming:
    about: No finish reason has come.
    rows:
      - use: content
      - use: unfinished
      - {input: done, if: detailed, do: FinishDetails(); end_whole(), to: ended}
      - {input: done, if: not detailed, do: end_whole(), to: ended}
  stopped:
    about: A finish reason has come, so the end of the body is as good as `[DONE]`.
    rows:
      - use: content
      - use: may_fail
      - {input: [done, eof], if: not limited and not detailed, do: end_whole(), to: ended}
      - {input: [done, eof], if: not limited and detailed, do: FinishDetails(); end_whole(), to: ended}
      - input: [done, eof]
        about: At the token limit, a call with no argument text was cut off.
        if: limited and not detailed
        do: end_short()
        to: ended
      - {input: [done, eof], if: limited and detailed, do: FinishDetails(); end_short(), to: ended}

properties:
  only_the_provider_ends_it: {always: state != ended or seen(done) or seen(finish)}
  a_cut_is_no_success: {after: eof, if: state == streaming, then: emitted(Cut)}
  a_reason_is_enough: {after: [done, eof], if: state == stopped, then: emitted(End)}
  done_is_enough: {after: done, if: state == streaming, then: emitted(End)}
  content_decides_nothing:
    after: [text, reasoning, details, refusal, call]
    if: state == stopped
    then: state == stopped
  content_is_no_reason:
    after: [text, reasoning, details, refusal, call]
    if: state == streaming
    then: state == streaming
  a_reason_stands: {after: finish, if: state == stopped, then: state == stopped}
  calls_are_whole_short_of_the_limit: {always: state != ended or seen(FinishCalls) != limited}
  details_are_one_block: {order: (OpenDetails Details+ FinishDetails)? End}
  details_are_kept: {after: details, then: refused or emitted(Details)}

examples:
  usage and content may follow the finish reason:
    - {send: reasoning('hm'), expect: Reasoning('hm')}
    - {send: "finish('stop', False)", expect: nothing, state: stopped}
    - {send: text('late'), expect: Text('late')}
    - {send: eof(), expect: FinishCalls; End('stop')}
  a blank finish reason is none:
    - {send: "finish('', False)", state: streaming}
    - {send: eof(), expect: Cut}
  the last finish reason counts:
    - {send: "finish('stop', False)"}
    - {send: "call(0, 'piece')", expect: "Call(0, 'piece')"}
    - {send: "finish('length', True)"}
    - {send: "finish('', False)"}
    - {send: done(), expect: End('length')}
  done needs no finish reason:
    - {send: refusal('I can')}
    - {send: refusal('not.'), expect: nothing}
    - {send: done(), expect: FinishCalls; Refusal('I cannot.'); End('')}
  a refusal and a signature outlast the token limit:
    - {send: details('signed'), expect: OpenDetails; Details('signed')}
    - {send: refusal('No')}
    - {send: "finish('length', True)"}
    - {send: eof(), expect: FinishDetails; Refusal('No'); End('length')}
  a refusal is kept however the stream ends:
    - {send: refusal('No')}
    - {send: "finish('stop', False)"}
    - {send: done(), expect: FinishCalls; Refusal('No'); End('stop')}
  a refusal is kept beside a signature:
    - {send: refusal('No')}
    - {send: details('signed')}
    - {send: done(), expect: FinishDetails; FinishCalls; Refusal('No'); End('')}
  an error after the finish reason fails the reply:
    - {send: "finish('stop', False)"}
    - {send: error('busy'), expect: Fail('busy')}
