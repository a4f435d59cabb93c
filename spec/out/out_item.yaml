streamspec: 1
machine: out_item
about: >-
  What a decoder may do with one wire index. The content is a draft, which `out_part` or `out_call`
  streams to the consumer.
initial: unopened

types:
  Form: [prose, thought, single, fixed, named_call]

registers:
  vouched: {type: bool, about: It is to be finished when the reply ends.}
slots:
  draft: any

inputs:
  open:
    about: >-
      `prose` and `thought` can continue a run, a `single` block only grows, and a `fixed` one
      takes no fragments.
    at: int
    form: Form
    block: any
    item: any
  gather: {about: Open a call that will be built from fragments., at: int}
  fragment: {id: str, name: str, arguments: str}
  push: {text: str}
  restate: {text: str}
  announce: {value: any}
  lead: {}
  edit: {}
  cite: {citations: any, replacing: bool}
  stop: {complete: bool}
  vouch: {}
  conclude: {about: 'The reply has ended; `cut` if at a token limit.', cut: bool}

outputs:
  Editable: {about: The caller may edit this draft's item., draft: any}
  Lapse: {about: A reason to doubt that the reply is whole., problem: str}

rejections:
  NotOpen: No item is open at this index.
  AlreadyOpen: An item is already open at this index.
  NotACall: The item at this index is not a tool call.
  TakesNoFragments: An opaque item, or an image that is not base64, takes no fragments.

facts:
  has_item: {about: The ended draft has a native or an opaque item., draft: any}

functions:
  new_draft: {about: Takes the next position., at: int, block: any, item: any, gives: any}
  new_call: {about: Takes the next position., at: int, gives: any}
  absorb: {draft: any, id: str, name: str, arguments: str}
  append: {draft: any, text: str}
  replace: {draft: any, text: str}
  set_fallback: {draft: any, value: any}
  nominate: {about: Asks that the block lead the response., draft: any}
  attach: {draft: any, citations: any, replacing: bool}
  cut_off: {draft: any}
  seal: {draft: any, complete: bool}

groups:
  opened:
    - {input: [open, gather], reject: AlreadyOpen}
    - {input: lead, do: nominate(draft)}
    - {input: edit, do: Editable(draft)}
    - {input: cite, do: 'attach(draft, citations, replacing)'}
    - {input: stop, do: 'seal(draft, complete)', to: ended}
    - {input: vouch, do: vouched = True}
  growing:
    - {input: push, do: 'append(draft, text)'}
    - {input: restate, do: 'replace(draft, text)'}
  no_call:
    - {input: fragment, reject: NotACall}
    - {input: announce}
    - {input: conclude, do: 'seal(draft, vouched)', to: ended}

defaults:
  - input: [open, gather, fragment, push, restate, announce, lead, edit, cite, stop, vouch, conclude]
    reject: NotOpen

states:
  unopened:
    - {input: open, if: form == fixed, do: 'draft = new_draft(at, block, item)', to: solid}
    - {input: open, if: form == named_call, do: 'draft = new_draft(at, block, item)', to: call}
    - {input: open, if: otherwise, do: 'draft = new_draft(at, block, item)', to: growing}
    - {input: gather, do: draft = new_call(at), to: call}
  growing:
    about: Text, reasoning or a base64 image.
    rows: [{use: opened}, {use: growing}, {use: no_call}]
  solid:
    about: An opaque item, or an image that is held elsewhere.
    rows:
      - {use: opened}
      - {use: no_call}
      - {input: push, if: empty(text)}
      - {input: push, if: otherwise, reject: TakesNoFragments}
      - {input: restate}
  call:
    - {use: opened}
    - {use: growing}
    - {input: fragment, do: 'absorb(draft, id, name, arguments)'}
    - {input: announce, do: 'set_fallback(draft, value)'}
    - {input: conclude, if: cut, do: 'cut_off(draft); seal(draft, vouched)', to: ended}
    - input: conclude
      if: not cut
      do: ['seal(draft, vouched)', Lapse('a tool call was still open when the reply ended')]
      to: ended
  ended:
    about: Closed or finished. Late edits and citations still reach it.
    final: true
    rows:
      - {input: edit, if: has_item(draft), do: Editable(draft)}
      - {input: edit, if: otherwise}
      - {input: cite, do: 'attach(draft, citations, replacing)'}

properties:
  content_is_written_between_opening_and_sealing:
    order: (open | gather) (append | replace | absorb | set_fallback | nominate)* cut_off? seal
    whole: true
  an_item_that_was_opened_takes_citations:
    after: cite
    if: state != unopened
    then: emitted(attach)
  an_open_item_can_be_edited:
    after: edit
    if: state in (growing, solid, call)
    then: emitted(Editable)
  a_growing_item_stays_one:
    after: any
    if: state == growing
    then: state == growing or emitted(seal)
  a_solid_item_stays_one:
    after: any
    if: state == solid
    then: state == solid or emitted(seal)
  a_call_stays_one:
    after: any
    if: state == call
    then: state == call or emitted(seal)
  the_end_of_the_reply_ends_the_item:
    after: [stop, conclude]
    if: state != unopened
    then: state == ended

examples:
  text grows until it is finished:
    - {send: push('a'), refused: NotOpen}
    - {send: "open(0, prose, 'b', 'i')", state: growing}
    - {send: "open(0, prose, 'b', 'i')", refused: AlreadyOpen}
    - {send: push('a'), effects: "append('new_draft(0, b, i)', 'a')"}
    - {send: restate('b'), effects: "replace(_, 'b')"}
    - {send: announce(1), effects: nothing}
    - {send: lead(), effects: nominate}
    - {send: "fragment('', '', 'a')", refused: NotACall}
    - {send: stop(True), effects: "seal(_, True)"}
    - {send: push('a'), refused: NotOpen}
    - {send: stop(True), refused: NotOpen}
  an opaque item takes no fragments:
    - {send: "open(0, fixed, 'b', 'i')", state: solid}
    - {send: push('a'), refused: TakesNoFragments}
    - {send: restate('a'), effects: nothing, state: solid}
    - {send: conclude(False), effects: "seal('new_draft(0, b, i)', False)", expect: nothing}
  a call left open casts doubt on the reply:
    - {send: "open(0, named_call, 'b', 'i')", state: call}
    - {send: announce(1), effects: "set_fallback('new_draft(0, b, i)', 1)"}
    - {send: conclude(False), effects: "seal(_, False)", expect: Lapse}
  unless a token limit cut it off:
    - {send: gather(3)}
    - {send: "fragment('c', 'f', '{')", effects: "absorb('new_call(3)', 'c', 'f', '{')"}
    - {send: conclude(True), effects: "cut_off; seal(_, False)", expect: nothing}
  an item that is vouched for is finished with the reply:
    - {send: "open(0, single, 'b', 'i')"}
    - {send: vouch()}
    - {send: conclude(False), effects: "seal(_, True)"}
  a late edit needs an item:
    - {send: "open(0, thought, 'b', 'i')"}
    - {send: stop(False), effects: "seal(_, False)"}
    - {send: edit(), expect: nothing}
    - {send: edit(), facts: {has_item: true}, expect: Editable}
