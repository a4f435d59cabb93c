streamspec: 2
machine: relayed_block
private: true
about: >-
  Whether the client of a repaired stream sees one of the provider's blocks, and when. A text block
  may turn out to hold only markup, and a native call may repeat a recovered one. Neither could be
  taken back, so their events wait.
initial: new

types:
  Kind: [text, thinking, call, other]

inputs:
  begin: {kind: Kind, may_repeat: bool}
  event: {about: An event of this block., frame: any}
  speak: {about: The block has more than blanks to say.}
  finish: {about: "It is needless if it repeats a call, or if repair emptied it.", needless: bool}

outputs:
  Hold: {frame: any}
  Admit: {about: "The block takes the client's next index, and what was held is sent."}
  Forward: {frame: any}

attributes:
  visible: The client has seen the block begin.

rejections:
  OutOfTurn: A block begins once, before anything else.

groups:
  waiting:
    - {input: event, do: Hold(frame)}
    - {input: finish, if: needless, to: dropped}
    - {input: finish, if: not needless, do: Admit(), to: shown}

defaults:
  - {input: begin, reject: OutOfTurn}

states:
  new:
    - {input: begin, if: kind == text, to: silent}
    - {input: begin, if: kind == call and may_repeat, to: doubted}
    - {input: begin, if: otherwise, do: Admit(), to: shown}
    - {input: [event, speak, finish], reject: OutOfTurn}
  silent:
    about: A text block with only blanks so far.
    rows: [{use: waiting}, {input: speak, do: Admit(), to: shown}]
  doubted:
    about: A native call to a tool that markup has called. Only its whole arguments can clear it.
    rows: [{use: waiting}, {input: speak}]
  shown:
    final: true
    attributes: {visible: true}
    rows: [{input: event, do: Forward(frame)}, {input: [speak, finish]}]
  dropped:
    final: true
    rows: [{input: [event, speak, finish]}]

properties:
  admitted_once_and_first:
    about: The client sees no event of a block that has no index, and none out of order.
    order: Hold* Admit Forward*
  a_dropped_block_left_no_trace:
    about: No part of a repeated call reaches the client.
    always: state != dropped or not seen(Admit)
  a_doubted_call_waits_for_its_end:
    about: Nothing but its end releases a call that may be a repeat.
    after: [event, speak]
    if: state == doubted
    then: state == doubted
  nothing_waits_past_its_end:
    about: A finished block holds nothing back.
    after: finish
    then: refused or state in (shown, dropped)

examples:
  text is shown at its first word:
    - {send: event('early'), refused: OutOfTurn}
    - {send: "begin(text, False)", expect: nothing}
    - {send: event('start'), expect: Hold('start')}
    - {send: speak(), expect: Admit}
    - {send: event('delta'), expect: Forward('delta')}
    - {send: finish(True), expect: nothing}
    - {send: "begin(text, False)", refused: OutOfTurn}
  text that was all markup is dropped:
    - {send: "begin(text, False)"}
    - {send: finish(True), expect: nothing, state: dropped}
    - {send: event('stop'), expect: nothing}
  text that came empty stays:
    - {send: "begin(text, True)", state: silent}
    - {send: finish(False), expect: Admit, state: shown}
  a native call streams if none was recovered:
    - {send: "begin(call, False)", expect: Admit, state: shown}
  thinking never waits:
    - {send: "begin(thinking, True)", expect: Admit, state: shown}
  a native call that repeats a recovered one is dropped:
    - {send: "begin(call, True)", state: doubted}
    - {send: event('start'), expect: Hold('start')}
    - {send: speak(), expect: nothing}
    - {send: finish(True), expect: nothing, state: dropped}
  another native call follows whole:
    - {send: "begin(call, True)"}
    - {send: finish(False), expect: Admit, state: shown}
  a block that is admitted is visible:
    - {send: "begin('thinking', False)", expect: Admit(), then: visible}
