streamspec: 2
machine: accumulator_call
about: One tool call in a stream of wire events, from the first event that mentions it to its end.
initial: unseen

buffers: [buffered]
slots:
  place: int
  tool: str

inputs:
  start: {id: str, name: str}
  delta: {id: str, arguments: str}
  end: {id: str, name: str, arguments: str}
  close: {about: The call ends with what it holds.}

functions:
  reserve: {about: Gives a new call the next place in the response., id: str, gives: int}
  record: {about: Puts a whole call in its place., at: int, name: str, arguments: str}

rejections:
  CallEnded: The call has ended, so its id now belongs to another.

defaults:
  - {input: close}
  - {input: any, reject: CallEnded}

states:
  unseen:
    - {input: start, do: place = reserve(id); tool = name, to: named}
    - {input: delta, do: place = reserve(id); buffered += arguments, to: nameless}
    - input: end
      about: A whole call at once.
      do: place = reserve(id); record(place, name, arguments)
      to: ended

  open:
    exit: buffered = ''
    rows:
      - {input: delta, do: buffered += arguments}
      - {input: start, about: The text so far is kept., do: tool = name, to: named}
      - input: end
        to: ended
        cases:
          - {if: empty(arguments), do: 'record(place, name, buffered)'}
          - {if: otherwise, about: The end restates the whole call., do: 'record(place, name, arguments)'}
  nameless:
    parent: open
    about: Arguments have come before any name.
    rows: [{input: close, about: A call without a name is never recorded., to: ended}]
  named:
    parent: open
    rows: [{input: close, do: 'record(place, tool, buffered)', to: ended}]

  ended: {final: true}

properties:
  recorded_at_most_once:
    about: A call is put in the response once at most.
    order: record?
  a_recorded_call_was_named:
    about: Only a call that had a start or an end, and so a name, is recorded.
    always: not seen(record) or seen(start) or seen(end)
  a_named_call_is_never_lost:
    about: A call that had a start or an end is recorded by the time that it has ended.
    always: state != ended or seen(record) or not (seen(start) or seen(end))
  an_ended_call_holds_no_text:
    about: An ended call has let go of its argument text.
    always: state != ended or empty(buffered)
  ending_ends:
    about: After its `end` event a call has ended.
    after: end
    then: state == ended

examples:
  pieces are joined when the message stops:
    - {send: close(), effects: nothing, state: unseen}
    - {send: "start('a', 'ls')", effects: nothing, state: named}
    - {send: "delta('a', '[1')", effects: nothing, state: named}
    - {send: "delta('a', ']')"}
    - {send: close(), effects: "record('reserve(a)', 'ls', '[1]')", state: ended}
    - {send: close(), effects: nothing}
    - {send: "delta('a', '2')", refused: CallEnded}
  the end replaces the name and the text:
    - {send: "start('a', 'ls')"}
    - {send: "delta('a', '[1')"}
    - {send: "end('a', 'cat', '[2]')", effects: "record('reserve(a)', 'cat', '[2]')"}
  an end without text uses the pieces:
    - {send: "start('a', 'ls')"}
    - {send: "delta('a', '[1]')"}
    - {send: "end('a', 'cat', '')", effects: "record('reserve(a)', 'cat', '[1]')"}
  an end alone is a whole call:
    - {send: "end('a', 'ls', '1')", effects: "record('reserve(a)', 'ls', '1')"}
  a late start names the pieces:
    - {send: "delta('a', '[1')", effects: nothing, state: nameless}
    - {send: "delta('a', ']')", effects: nothing, state: nameless}
    - {send: "start('a', 'ls')", effects: nothing, state: named}
    - {send: close(), effects: "record('reserve(a)', 'ls', '[1]')"}
  an end names the pieces:
    - {send: "delta('a', '1')"}
    - {send: "end('a', 'ls', '')", effects: "record('reserve(a)', 'ls', '1')"}
  pieces that are never named are dropped:
    - {send: "delta('a', '1')"}
    - {send: close(), effects: nothing, state: ended}
