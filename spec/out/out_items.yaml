streamspec: 1
machine: out_items
about: >-
  The items of one completion, by wire index. It opens them, routes each call fragment to its call,
  keeps the run on a wire that marks no item boundaries, and ends what is open when the reply ends.
initial: no_run

children:
  items: {spec: out_item.yaml, explore: 2}

types:
  Form: [prose, thought, single, fixed, named_call]

registers:
  current: {type: 'key?', about: The index of the run.}
  latest: {type: 'key?', about: The index of the call that the last fragment went to.}
  run_form: Form

inputs:
  open: {index: key, form: Form, block: any, item: any}
  whole: {index: key, form: Form, block: any, item: any, text: str}
  push: {index: key, text: str}
  restate: {index: key, text: str}
  announce: {index: key, value: any}
  lead: {index: key}
  edit: {index: key}
  cite: {index: key, citations: any, replacing: bool}
  stop: {about: 'Finish the item if `complete`, or else close it.', index: key, complete: bool}
  finish_open: {}
  fragment: {index: key, id: str, name: str, arguments: str}
  loose_fragment:
    about: A fragment with no index. `holder` is the lowest index of an open call with its id.
    holder: 'key?'
    id: str
    name: str
    arguments: str
  run: {form: Form, block: any, text: str}
  end_run: {}
  end: {about: '`cut` if a token limit ended the reply.', cut: bool}

rejections:
  AlreadyOpen: An item is already open at this index.
  NotACall: The item at this index is not a tool call.
  TakesNoFragments: An opaque item, or an image that is not base64, takes no fragments.
  TooManyItems: No more than 65,536 items may be open at once.
  ReplyEnded: The reply has ended.

facts:
  is_full: {about: As many items are open as may be.}
  has_other_id: {about: 'The call and the fragment both have an id, and they differ.', draft: any, id: str}
  progress: {about: How far the call's arguments have come., draft: any, gives: [partial, blank, complete]}

functions:
  fresh_index: {gives: key}
  drop_citations: {about: Warns that they have no item.}

actions:
  reopen: del items[index]; items[index].open(index, form, block, item)
  feed(call_at): items[call_at].fragment(id, name, arguments); latest = call_at
  new_call_at(call_at): items[call_at].gather(call_at); feed(call_at)
  displace:
    - items[index].stop(progress(items[index].draft) != partial)
    - del items[index]
    - new_call_at(index)
  begin_run:
    - current = fresh_index()
    - run_form = form
    - items[current].open(current, form, block, None)
    - items[current].push(text)
  forget_run: current = None; run_form = prose

groups:
  indexed:
    - {input: [open, whole], if: 'items[index].state in (growing, solid, call)', reject: AlreadyOpen}
    - input: open
      if: items[index].state in (unopened, ended) and not is_full() and index != latest
      do: reopen()
    - input: open
      about: The index now names a newer block than the call that the last fragment went to.
      if: items[index].state in (unopened, ended) and not is_full() and index == latest
      do: reopen(); latest = None
    - {input: open, if: otherwise, reject: TooManyItems}
    - input: whole
      if: items[index].state in (unopened, ended) and (form != fixed or empty(text))
      do: reopen(); items[index].push(text); items[index].stop(True)
    - {input: whole, if: otherwise, reject: TakesNoFragments}
    - {input: push, if: not empty(text), do: 'items[index].push(text)'}
    - {input: push, if: otherwise}
    - {input: restate, do: 'items[index].restate(text)'}
    - {input: announce, do: 'items[index].announce(value)'}
    - {input: lead, do: 'items[index].lead()'}
    - {input: edit, do: 'items[index].edit()'}
    - {input: cite, if: 'items[index].state == unopened', do: drop_citations()}
    - {input: cite, if: otherwise, do: 'items[index].cite(citations, replacing)'}

  routing:
    - input: fragment
      about: Some providers send a new id, and no name, with each piece of one call.
      if: >-
        items[index].state == call and (not has_other_id(items[index].draft, id)
        or empty(name) and progress(items[index].draft) != complete)
      do: feed(index)
    - {input: fragment, if: 'items[index].state in (growing, solid)', reject: NotACall}
    - input: fragment
      if: items[index].state in (unopened, ended) and not is_full()
      do: del items[index]; new_call_at(index)
    - input: fragment
      if: items[index].state in (unopened, ended) and is_full()
      reject: TooManyItems
    - {input: loose_fragment, if: 'not empty(id) and items[holder].state == call', do: feed(holder)}
    - input: loose_fragment
      about: Blank arguments count as complete only when the fragment names a tool.
      if: >-
        empty(id) and items[latest].state == call and (progress(items[latest].draft) == partial
        or progress(items[latest].draft) == blank and empty(name))
      do: feed(latest)
    - input: loose_fragment
      if: >-
        is_full() and (not empty(id) and items[holder].state != call
        or empty(id) and (items[latest].state != call or progress(items[latest].draft) == complete
        or progress(items[latest].draft) == blank and not empty(name)))
      reject: TooManyItems
    - {input: loose_fragment, if: otherwise, do: 'latest = fresh_index(); new_call_at(latest)'}

states:
  no_run:
    - {use: indexed}
    - {use: routing}
    - {input: fragment, about: Another call takes the index., if: otherwise, do: displace()}
    - {input: stop, do: 'items[index].stop(complete)'}
    - {input: finish_open, do: items.stop(True)}
    - {input: run, if: form == fixed and not empty(text), reject: TakesNoFragments}
    - {input: run, if: (form != fixed or empty(text)) and not is_full(), do: begin_run(), to: running}
    - {input: run, if: otherwise, reject: TooManyItems}
    - {input: end_run}
    - {input: end, do: items.conclude(cut), to: over}
  running:
    - {use: indexed}
    - {use: routing}
    - input: fragment
      about: Another call takes the index of the run.
      if: >-
        index == current and items[index].state == call and has_other_id(items[index].draft, id)
        and (not empty(name) or progress(items[index].draft) == complete)
      do: displace(); forget_run()
      to: no_run
    - {input: fragment, about: Another call takes the index., if: otherwise, do: displace()}
    - {input: stop, if: index != current, do: 'items[index].stop(complete)'}
    - {input: stop, if: otherwise, do: 'items[index].stop(complete); forget_run()', to: no_run}
    - {input: finish_open, do: items.stop(True); forget_run(), to: no_run}
    - {input: run, if: 'form == run_form and form in (prose, thought)', do: 'items[current].push(text)'}
    - {input: run, if: form == fixed and not empty(text), reject: TakesNoFragments}
    - {input: run, if: otherwise, do: 'items[current].stop(True); begin_run()'}
    - {input: end_run, do: 'items[current].stop(True); forget_run()', to: no_run}
    - {input: end, do: 'items[current].vouch(); items.conclude(cut); forget_run()', to: over}
  over:
    final: true
    rows: [{input: any, reject: ReplyEnded}]

properties:
  the_run_is_an_open_item:
    always: (state == running) == (items[current].state in (growing, solid, call))
  the_end_leaves_nothing_open:
    always: state != over or every(items, state == ended)
  finish_open_leaves_nothing_open:
    after: finish_open
    then: every(items, state == ended)
  nothing_is_written_after_the_end:
    after: any
    if: state == over
    then: refused
  a_citation_never_fails_a_reply:
    after: cite
    if: state != over
    then: not refused
  an_accepted_fragment_reaches_an_open_call:
    after: [fragment, loose_fragment]
    then: refused or emitted(absorb) and items[latest].state == call

examples:
  an ended index can be used again:
    - {send: "push(0, 'a')", refused: NotOpen}
    - {send: "push(0, '')", effects: nothing}
    - {send: "cite(0, 'c', False)", effects: drop_citations}
    - {send: "open(0, prose, 'a', None)", state: no_run}
    - {send: "open(0, prose, 'b', None)", refused: AlreadyOpen}
    - {send: "whole(0, prose, 'b', None, '')", refused: AlreadyOpen}
    - {send: "fragment(0, '', 'f', '')", refused: NotACall}
    - {send: "push(0, 'x')", effects: "append('new_draft(0, a, None)', 'x')"}
    - {send: "restate(0, 'y')", effects: "replace(_, 'y')"}
    - {send: lead(0), effects: nominate}
    - {send: edit(0), expect: Editable}
    - {send: "stop(0, False)", effects: "seal(_, False)", state: no_run}
    - {send: "cite(0, 'c', True)", effects: "attach(_, 'c', True)"}
    - {send: "whole(0, prose, 'b', None, 'z')", effects: "append('new_draft(0, b, None)', 'z'); seal(_, True)"}
    - {send: "whole(0, fixed, 'c', None, 'z')", refused: TakesNoFragments}
    - {send: "whole(0, fixed, 'c', None, '')", effects: "seal(_, True)"}
    - {send: "open(0, prose, 'd', None)", then: 'items[0].state == growing'}
  the end closes what is open, oldest first:
    - {send: "open(7, named_call, 'a', None)"}
    - {send: "open(3, prose, 'b', None)"}
    - {send: "announce(7, 1)", effects: "set_fallback(_, 1)"}
    - {send: end_run(), effects: nothing, state: no_run}
    - send: end(False)
      effects: seal('new_draft(7, a, None)', False); seal('new_draft(3, b, None)', False)
      expect: Lapse
      state: over
    - {send: "push(3, 'a')", refused: ReplyEnded}
  finish_open finishes it:
    - {send: "open(0, prose, 'a', None)"}
    - {send: finish_open(), effects: "seal(_, True)", state: no_run}
  a new id starts a call if the held one is complete, or if it names a tool:
    - {send: "fragment(0, 'a', 'f', '1')", effects: "absorb('new_call(0)', 'a', 'f', '1')"}
    - {send: "fragment(0, '', 'f', '2')", facts: {progress: complete}, effects: absorb}
    - {send: "fragment(0, 'b', '', '3')", facts: {has_other_id: true}, effects: absorb}
    - {send: "fragment(0, 'c', '', '4')", facts: {has_other_id: true, progress: blank}, effects: absorb}
    - send: fragment(0, 'd', 'g', '5')
      facts: {has_other_id: true}
      effects: seal(_, False); absorb(_, 'd', 'g', '5')
    - send: fragment(0, 'e', '', '6')
      facts: {has_other_id: true, progress: complete}
      effects: seal(_, True); absorb
    - send: fragment(0, 'f', 'h', '7')
      facts: {has_other_id: true, progress: blank}
      effects: seal(_, True); absorb
      state: no_run
    - {send: "stop(0, True)"}
    - {send: "fragment(0, 'f', '', '8')", effects: absorb}
  with no index, the id or else the latest call decides:
    - {send: "loose_fragment(None, 'a', 'f', '1')", effects: "absorb('new_call(100)', 'a', 'f', '1')"}
    - {send: "loose_fragment(None, 'b', 'g', '')", effects: "absorb('new_call(101)', _, _, _)"}
    - {send: "loose_fragment(None, '', '', '2')", facts: {progress: blank}, effects: "absorb('new_call(101)', _, _, _)"}
    - {send: "loose_fragment(100, 'a', '', '3')", effects: "absorb('new_call(100)', _, _, _)"}
    - {send: "loose_fragment(None, '', 'f', '4')", effects: "absorb('new_call(100)', _, _, _)"}
    - {send: "loose_fragment(None, '', '', '5')", facts: {progress: complete}, effects: "absorb('new_call(102)', _, _, _)"}
    - {send: "loose_fragment(None, '', 'h', '6')", facts: {progress: blank}, effects: "absorb('new_call(103)', _, _, _)"}
  a call opened at the index of the latest is not the latest:
    - {send: "fragment(0, 'a', 'f', '')"}
    - {send: "stop(0, True)"}
    - {send: "open(0, named_call, 'b', None)", then: 'items[0].state == call'}
    - {send: "loose_fragment(None, '', '', '1')", effects: "absorb('new_call(100)', _, _, _)"}
  a run lasts while its kind does:
    - {send: "run(thought, 'r', 'a')", effects: "append('new_draft(100, r, None)', 'a')", state: running}
    - {send: "run(thought, 'r', 'b')", effects: "append('new_draft(100, r, None)', 'b')"}
    - {send: "run(fixed, 'o', 'x')", refused: TakesNoFragments}
    - {send: "run(single, 's', 'c')", effects: "seal(_, True); append('new_draft(101, s, None)', 'c')"}
    - {send: "run(single, 's', 'd')", effects: "seal(_, True); append('new_draft(102, s, None)', 'd')"}
    - {send: "run(thought, 'r', 'e')", effects: "seal(_, True); append('new_draft(103, r, None)', 'e')"}
    - {send: end_run(), effects: "seal(_, True)", state: no_run}
    - {send: "run(fixed, 'o', 'x')", refused: TakesNoFragments}
  other output does not end the run, but ending its index does:
    - {send: "run(prose, 't', 'a')"}
    - {send: "fragment(0, 'a', 'f', '')", state: running}
    - {send: "fragment(0, 'b', 'g', '')", facts: {has_other_id: true}, effects: seal; absorb, state: running}
    - {send: "stop(0, False)", effects: "seal('new_call(0)', False)", state: running}
    - {send: "stop(100, False)", effects: "seal('new_draft(100, t, None)', False)", state: no_run}
    - {send: "run(named_call, 'c', '')"}
    - {send: "fragment(101, 'b', 'g', '')", facts: {has_other_id: true}, effects: seal; absorb, state: no_run}
    - {send: "run(prose, 't', 'a')"}
    - {send: finish_open(), effects: "seal(_, True); seal(_, True)", state: no_run}
  the end finishes the run and closes the rest:
    - {send: "open(0, prose, 'a', None)"}
    - {send: "run(prose, 't', 'a')"}
    - {send: end(False), effects: "seal(_, False); seal(_, True)", state: over}
  at the limit nothing more opens:
    - {send: "fragment(0, 'a', 'f', '')"}
    - {send: "open(1, prose, 'a', None)", facts: {is_full: true}, refused: TooManyItems}
    - {send: "run(prose, 'a', '')", facts: {is_full: true}, refused: TooManyItems}
    - {send: "fragment(1, '', '', '1')", facts: {is_full: true}, refused: TooManyItems}
    - {send: "loose_fragment(None, 'b', '', '1')", facts: {is_full: true}, refused: TooManyItems}
    - {send: "loose_fragment(None, '', '', '1')", facts: {is_full: true}, effects: absorb}
