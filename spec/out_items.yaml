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
  TooManyItems: Too many items are open at once.
  ReplyEnded: The reply has ended.

facts:
  has_room: {about: Another item may be opened.}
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
      if: items[index].state in (unopened, ended) and has_room() and index != latest
      do: reopen()
    - input: open
      about: The index now names a newer block than the call that the last fragment went to.
      if: items[index].state in (unopened, ended) and has_room() and index == latest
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
      if: items[index].state in (unopened, ended) and has_room()
      do: del items[index]; new_call_at(index)
    - input: fragment
      if: items[index].state in (unopened, ended) and not has_room()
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
        not has_room() and (not empty(id) and items[holder].state != call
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
    - {input: run, if: (form != fixed or empty(text)) and has_room(), do: begin_run(), to: running}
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
