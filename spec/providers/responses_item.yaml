streamspec: 1
machine: responses_item
about: >-
  One `output_index` of an OpenAI Responses stream. An item may be announced late or never, and
  its text may come as deltas, only when it is done, or both.
initial: vacant

types:
  Kind: [text, reasoning, call, other]
registers:
  kind: Kind
buffers: [body]
slots:
  at: int
  held: {type: any, about: The latest statement of the item.}

inputs:
  add: {about: The item is announced., index: int, given: Kind, item: any}
  describe: {about: The item is stated again., index: int, given: Kind, item: any}
  delta: {index: int, given: Kind, words: str}
  extend: {about: The whole of one part of its text., words: str}
  restate: {about: The whole of its text., words: str}
  conclude: {about: The item is done., complete: bool}
  vouch: {about: The response has ended short of the token limit.}

outputs:
  Open: {index: int, kind: Kind, item: any}
  Push: {index: int, words: fragment}
  Restate: {index: int, words: str}
  Finish: {about: "`body` is the item's text.", index: int, item: any, body: str}
  Close: {about: The provider calls the item incomplete., index: int, item: any}
  Backfill: {about: A finished item has been stated again., index: int, item: any}
  Lost: {about: The response ended with a call that was never named., index: int}

rejections:
  Mixed: A tool call's arguments and another item came under one index.

facts:
  named: {about: A call's item has its tool's name., item: any}
  same: {about: "The types agree, and so do the call ids if both have one.", held: any, item: any}
  begins: {about: The text begins with the prefix., text: str, prefix: str}
functions:
  rest: {about: What follows the prefix., text: str, prefix: str, gives: str}
  bare: {about: Stands in for an item that was never announced., kind: Kind, gives: any}

actions:
  take(given, item): kind = given; held = item
  begin(given, item): take(given, item); Open(at, kind, held)
  grow(words): body += words; Push(at, words)
  finish(): Finish(at, held, body); body = ''

states:
  vacant:
    - input: [add, describe]
      if: given != call or named(item)
      do: at = index; begin(given, item)
      to: open
    - {input: [add, describe], if: otherwise, do: "at = index; take(given, item)", to: nameless}
    - input: delta
      if: given != call
      do: at = index; begin(given, bare(given)); grow(words)
      to: open
    - input: delta
      if: given == call
      do: at = index; take(given, bare(given)); body += words
      to: nameless
    - {input: [extend, restate, conclude, vouch]}
  nameless:
    about: A call cannot open until it has a name.
    rows:
      - {input: [add, describe], if: given == call and not named(item)}
      - input: [add, describe]
        if: given == call and named(item)
        do: held = item; Open(at, kind, held); Push(at, body)
        to: open
      - {input: [add, describe], if: given != call, reject: Mixed}
      - {input: delta, if: given == call, do: body += words}
      - {input: delta, if: given != call, reject: Mixed}
      - {input: [extend, restate], if: not empty(words), do: body = words}
      - {input: [extend, restate], if: empty(words)}
      - {input: conclude}
      - {input: vouch, do: Lost(at)}
  open:
    - {input: [add, describe], if: "same(held, item)", do: held = item}
    - input: [add, describe]
      about: Some gateways give every item the same index.
      if: not same(held, item) and (given != call or named(item))
      do: finish(); begin(given, item)
    - {input: [add, describe], if: otherwise, do: "finish(); take(given, item)", to: nameless}
    - {input: delta, if: given == kind, do: grow(words)}
    - input: delta
      if: given != kind and given != call
      do: finish(); begin(given, bare(given)); grow(words)
    - {input: delta, if: otherwise, reject: Mixed}
    - {input: extend, if: empty(body), do: grow(words)}
    - {input: extend, if: not empty(body), about: The done item will say what the deltas left out.}
    - input: restate
      about: What the deltas left out is streamed now.
      if: not empty(words) and begins(words, body)
      do: Push(at, rest(words, body)); body = words
    - input: restate
      if: not empty(words) and not begins(words, body)
      do: Restate(at, words); body = words
    - {input: restate, if: empty(words)}
    - input: conclude
      about: Only the response's end tells a call that takes no arguments from one that was cut off.
      if: kind == call and empty(body)
    - {input: conclude, if: not (kind == call and empty(body)) and complete, do: finish(), to: done}
    - {input: conclude, if: otherwise, do: "Close(at, held); body = ''", to: done}
    - {input: vouch, do: finish(), to: done}
  done:
    - {input: add, if: given != call or named(item), do: "begin(given, item)", to: open}
    - {input: add, if: otherwise, do: "take(given, item)", to: nameless}
    - {input: describe, if: "same(held, item)", do: "Backfill(at, item)"}
    - input: describe
      if: not same(held, item) and (given != call or named(item))
      do: begin(given, item)
      to: open
    - {input: describe, if: otherwise, do: "take(given, item)", to: nameless}
    - {input: delta, if: given == kind, about: The done item has already stated this text.}
    - input: delta
      if: given != kind and given != call
      do: begin(given, bare(given)); grow(words)
      to: open
    - {input: delta, if: otherwise, do: "take(given, bare(given)); body += words", to: nameless}
    - {input: [extend, restate, conclude, vouch]}

properties:
  items_do_not_overlap: {order: (Open (Push | Restate)* (Finish | Close) Backfill*)*}
  nothing_outlasts_the_response: {after: vouch, then: state != open}
  no_text_is_carried_over: {always: state != done or empty(body)}
  an_index_stays_used: {always: state != vacant or not (seen(add) or seen(describe) or seen(delta))}
  only_a_call_waits_for_a_name: {always: state != nameless or kind == call}

examples:
  the done item supplies what the deltas left out:
    - {send: "add(2, text, 'added')", expect: "Open(2, text, 'added')"}
    - {send: "delta(2, text, 'Hel')", expect: "Push(2, 'Hel')"}
    - {send: "describe(2, text, 'done')", facts: {same: true}, expect: nothing}
    - {send: restate('Hello'), facts: {begins: true}, expect: "Push(2, 'rest(Hello, Hel)')"}
    - {send: conclude(True), expect: "Finish(2, 'done', 'Hello')"}
    - {send: "delta(2, text, 'lo')", expect: nothing}
    - {send: "describe(2, text, 'final')", facts: {same: true}, expect: "Backfill(2, 'final')"}
    - {send: restate('Hello'), expect: nothing}
    - {send: conclude(True), expect: nothing, state: done}
  the done item overrules the deltas, unless it is empty:
    - {send: "delta(4, reasoning, 'a')", expect: "Open(4, reasoning, 'bare(reasoning)'); Push(4, 'a')"}
    - {send: restate(''), facts: {begins: true}, expect: nothing}
    - {send: extend('one part'), expect: nothing}
    - {send: restate('b'), expect: "Restate(4, 'b')"}
    - {send: vouch(), expect: "Finish(4, 'bare(reasoning)', 'b')"}
  a part's whole text counts if no delta came:
    - {send: "add(0, text, 'm')"}
    - {send: extend('Hi'), expect: "Push(0, 'Hi')"}
    - {send: "delta(0, reasoning, 'Hm')", expect: "Finish(0, 'm', 'Hi'); Open; Push"}
    - {send: vouch(), expect: "Finish(0, _, 'Hm')"}
  arguments wait for the name:
    - {send: "delta(1, call, '{')", expect: nothing}
    - {send: "delta(1, call, '}')", expect: nothing}
    - {send: "delta(1, text, 'a')", refused: Mixed}
    - {send: "add(1, text, 'message')", refused: Mixed}
    - {send: "add(1, call, 'unnamed')", expect: nothing}
    - {send: restate('')}
    - {send: conclude(True), expect: nothing}
    - {send: "describe(1, call, 'f')", facts: {named: true}, expect: "Open(1, call, 'f'); Push(1, '{}')"}
    - {send: conclude(False), expect: "Close(1, 'f')"}
  arguments may come whole before the name:
    - {send: "add(1, call, 'unnamed')", state: nameless}
    - {send: "restate('{}')"}
    - {send: "add(1, call, 'f')", facts: {named: true}, expect: "Open(1, call, 'f'); Push(1, '{}')"}
    - {send: conclude(True), expect: "Finish(1, 'f', '{}')"}
  a call with no argument text waits for the end of the response:
    - {send: "add(0, call, 'f')", facts: {named: true}}
    - {send: conclude(True), expect: nothing}
    - {send: vouch(), expect: "Finish(0, 'f', '')"}
  an open index may be used again:
    - {send: "add(0, reasoning, 'r')"}
    - {send: "delta(0, call, '{')", refused: Mixed}
    - {send: "delta(0, text, 'a')", expect: "Finish(0, 'r', ''); Open(0, text, 'bare(text)'); Push(0, 'a')"}
    - {send: "add(0, call, 'f')", facts: {named: true}, expect: "Finish(0, _, 'a'); Open(0, call, 'f')"}
    - {send: "delta(0, call, '{}')"}
    - {send: "add(0, call, 'unnamed')", expect: "Finish(0, 'f', '{}')", state: nameless}
    - {send: "add(0, call, 'g')", facts: {named: true}, expect: "Open(0, call, 'g')"}
  a done index may be used again:
    - {send: "describe(0, reasoning, 'r')"}
    - {send: conclude(True), expect: Finish}
    - {send: "delta(0, text, 'a')", expect: "Open(0, text, 'bare(text)'); Push(0, 'a')"}
    - {send: conclude(True), expect: "Finish(0, _, 'a')"}
    - {send: "delta(0, call, '{}')", state: nameless}
    - {send: "describe(0, call, 'f')", facts: {named: true}, expect: "Open(0, call, 'f'); Push(0, '{}')"}
    - {send: conclude(True), expect: Finish}
    - {send: "describe(0, call, 'g')", facts: {named: true}, expect: "Open(0, call, 'g')"}
    - {send: vouch()}
    - {send: "describe(0, call, 'unnamed')", expect: nothing, state: nameless}
    - {send: vouch(), expect: Lost(0)}
    - {send: "describe(0, call, 'h')", facts: {named: true}}
    - {send: vouch()}
    - {send: "add(0, text, 'm')", expect: "Open(0, text, 'm')"}
    - {send: conclude(False), expect: "Close(0, 'm')"}
    - {send: "describe(0, other, 'search')", expect: "Open(0, other, 'search')"}
    - {send: conclude(True), expect: "Finish(0, 'search', '')"}
    - {send: "add(0, call, 'unnamed')", expect: nothing, state: nameless}
