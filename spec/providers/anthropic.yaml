streamspec: 1
machine: anthropic
about: >-
  The order of an Anthropic messages stream. It routes each block's events by index, and ends at
  `message_stop`, or at the end of the body once a stop reason has come.
include: [../parts/provider_end.yaml]
initial: waiting

children:
  blocks: {spec: anthropic_block.yaml, explore: 1}
types:
  Kind: [text, thinking, call, other]
registers:
  limited: {type: bool, about: The stop reason is a token limit.}

inputs:
  message_start: {}
  block_start: {index: key, kind: Kind, block: any}
  block_delta: {index: key, kind: Kind, words: str}
  block_amend: {index: key, change: any}
  block_stop: {index: key}
  message_delta: {given: str, at_limit: bool}
  message_stop: {}

rejections:
  Restarted: A second message began before the first had ended.

groups:
  openers:
    - {input: block_start, do: "blocks[index].start(index, kind, block)", to: streaming}
    - {input: block_delta, do: "blocks[index].delta(index, kind, words)", to: streaming}
  content:
    - {input: block_amend, do: "blocks[index].amend(change)"}
    - {input: block_stop, do: "blocks[index].stop()"}
    - {input: message_delta, if: empty(given)}
    - {input: message_delta, if: otherwise, do: reason = given; limited = at_limit, to: stopped}
  no_reason_yet:
    - use: openers
    - use: content
    - use: unfinished
    - {input: message_stop, do: blocks.vouch(); End(reason), to: ended}

states:
  waiting:
    about: No block has begun.
    rows: [{use: no_reason_yet}, {input: message_start}]
  streaming:
    about: Blocks are arriving.
    rows:
      - use: no_reason_yet
      - input: message_start
        about: A gateway that retries in mid-stream would splice two replies.
        reject: Restarted
  stopped:
    about: A stop reason has come, so the end of the body is as good as `message_stop`.
    rows:
      - use: content
      - use: may_fail
      - {input: block_start, do: "blocks[index].start(index, kind, block)"}
      - {input: block_delta, do: "blocks[index].delta(index, kind, words)"}
      - {input: message_start, reject: Restarted}
      - {input: [message_stop, eof], if: not limited, do: blocks.vouch(); End(reason), to: ended}
      - input: [message_stop, eof]
        about: What is still open at the token limit was cut off.
        if: limited
        do: End(reason)
        to: ended

properties:
  only_the_provider_ends_it: {always: state != ended or seen(message_stop) or seen(message_delta)}
  a_cut_is_no_success: {after: eof, if: "state in (waiting, streaming)", then: emitted(Cut)}
  a_reason_stands:
    after: [block_start, block_delta, block_amend, block_stop, message_delta]
    if: state == stopped
    then: state == stopped
  whole_short_of_the_limit: {always: "state != ended or limited or every(blocks, state == vacant)"}

examples:
  a whole message:
    - {send: message_start(), state: waiting}
    - {send: "block_start(0, thinking, 'b')", expect: "Open(0, thinking, 'b')", state: streaming}
    - {send: "block_delta(0, thinking, 'Hm')", expect: "Push(0, 'Hm')", state: streaming}
    - {send: "block_amend(0, 'signature')", expect: "Amend(0, 'signature')", state: streaming}
    - {send: block_stop(0), expect: "Finish(0, thinking, 'Hm')", state: streaming}
    - {send: "message_delta('', False)", state: streaming}
    - {send: message_start(), refused: Restarted}
    - {send: "message_delta('end_turn', False)", state: stopped}
    - {send: message_start(), refused: Restarted}
    - {send: message_stop(), expect: End('end_turn')}
  text needs no start:
    - {send: "block_delta(0, text, 'a')", expect: Open; Push, state: streaming}
  a message may have no blocks and no reason:
    - {send: message_stop(), expect: End('')}
  a blank call is whole unless the token limit came:
    - {send: "block_start(0, call, 'b')"}
    - {send: block_stop(0), expect: nothing}
    - {send: "message_delta('tool_use', False)"}
    - {send: eof(), expect: "Finish(0, call, ''); End('tool_use')"}
  a blank call is left open at the token limit:
    - {send: "message_delta('max_tokens', True)"}
    - {send: "block_start(0, call, 'b')", expect: Open}
    - {send: "block_delta(1, text, 'a')", expect: Open; Push}
    - {send: message_stop(), expect: End('max_tokens')}
