streamspec: 1
machine: anthropic_block
about: One index of an Anthropic stream, from a content block's start to its stop.
initial: vacant

types:
  Kind: [text, thinking, call, other]
registers:
  kind: Kind
buffers: [body]
slots:
  at: int

inputs:
  start: {index: int, given: Kind, block: any}
  delta: {about: "Text, thinking or, for the kind `call`, JSON.", index: int, given: Kind, words: str}
  amend: {about: "A signature, a citation or another addition to the block.", change: any}
  stop: {}
  vouch: {about: The message has ended short of the token limit.}

outputs:
  Open: {about: The block is `None` if it was never announced., index: int, kind: Kind, block: any}
  Push: {index: int, words: fragment}
  Amend: {index: int, change: any}
  Finish: {about: "`body` is all that was streamed.", index: int, kind: Kind, body: str}

rejections:
  NoCall: Arguments came for a block that is not an open tool call.
  NoBlock: A delta came for a block that is not open.

actions:
  begin(given, block): kind = given; Open(at, kind, block)
  grow(words): body += words; Push(at, words)
  conclude(): Finish(at, kind, body); body = ''

states:
  vacant:
    - {input: start, do: "at = index; begin(given, block)", to: open}
    - input: delta
      if: given in (text, thinking)
      do: at = index; begin(given, None); grow(words)
      to: open
    - {input: delta, if: otherwise, reject: NoCall}
    - {input: amend, reject: NoBlock}
    - {input: [stop, vouch]}
  open:
    - input: start
      about: Some gateways give every block the same index.
      do: conclude(); begin(given, block)
    - {input: delta, if: given == kind and given != other, do: grow(words)}
    - input: delta
      about: A tool that the server runs streams JSON too, but it is no call of the client's.
      if: kind == other and given in (call, other)
      do: body += words
    - input: delta
      about: Some gateways change from thinking to text within a block.
      if: given != kind and given in (text, thinking)
      do: conclude(); begin(given, None); grow(words)
    - {input: delta, if: otherwise, reject: NoCall}
    - {input: amend, do: "Amend(at, change)"}
    - {input: vouch, do: conclude(), to: vacant}
    - input: stop
      about: Only the stop reason tells a call that takes no arguments from one that was cut off.
      if: kind == call and empty(body)
    - {input: stop, if: otherwise, do: conclude(), to: vacant}

properties:
  blocks_do_not_overlap: {order: (Open (Push | Amend)* Finish)*}
  no_text_is_carried_over: {always: state != vacant or empty(body)}
  nothing_outlasts_the_message: {after: vouch, then: state == vacant}
  a_start_opens: {after: start, then: state == open and emitted(Open)}

examples:
  a block ends with all that it streamed:
    - {send: "start(3, thinking, 'b')", expect: "Open(3, thinking, 'b')"}
    - {send: "delta(3, thinking, 'Hm')", expect: "Push(3, 'Hm')"}
    - {send: "delta(3, thinking, 'm.')"}
    - {send: amend('signature'), expect: "Amend(3, 'signature')"}
    - {send: stop(), expect: "Finish(3, thinking, 'Hmm.')"}
    - {send: stop(), expect: nothing, state: vacant}
    - {send: amend('signature'), refused: NoBlock}
  a call with no argument text waits for the stop reason:
    - {send: "start(0, call, 'b')"}
    - {send: "delta(0, call, '')"}
    - {send: stop(), expect: nothing}
    - {send: vouch(), expect: "Finish(0, call, '')"}
  a call with arguments ends at its stop:
    - {send: "start(0, call, 'b')"}
    - {send: "delta(0, call, '{}')", expect: "Push(0, '{}')"}
    - {send: stop(), expect: "Finish(0, call, '{}')"}
  a server's tool streams no arguments:
    - {send: "start(0, other, 'b')"}
    - {send: "delta(0, call, '{}')", expect: nothing}
    - {send: stop(), expect: "Finish(0, other, '{}')"}
  text needs no start, but a call does:
    - {send: "delta(1, call, '{')", refused: NoCall}
    - {send: "delta(1, thinking, 'a')", expect: "Open(1, thinking, None); Push(1, 'a')"}
    - {send: "delta(1, call, '{')", refused: NoCall}
    - {send: "delta(1, text, 'b')", expect: "Finish(1, thinking, 'a'); Open(1, text, None); Push(1, 'b')"}
    - {send: "start(1, other, 'next')", expect: "Finish(1, text, 'b'); Open(1, other, 'next')"}
    - {send: stop(), expect: "Finish(1, other, '')"}
