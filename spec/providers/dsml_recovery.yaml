streamspec: 2
machine: dsml_recovery
about: >-
  Decides which tool calls count, of those that a server has leaked into a reply as markup of any
  format. One parser reads the answer and another the reasoning; this machine takes their findings,
  and notice of the provider's own calls. A call in the reasoning is a draft, which counts only if
  nothing follows it and the model ends the turn itself.
initial: answering

registers:
  has_native_call: {type: bool, was: native, about: The provider has sent a call of its own.}
  has_fault: {type: bool, was: faulted, about: Some markup made no call.}
slots:
  first_fault: str

inputs:
  prose: {about: 'Text of the answer, less its markup.', words: str}
  call: {about: A whole call in the answer., found: any}
  fault: {about: Markup in the answer was cut off or malformed., message: str}
  reasoning: {about: 'A delta of the reasoning, markup and all.', words: str}
  thought: {about: 'Text of the reasoning, less its markup.', words: str}
  draft: {about: A call or a fault in the reasoning., found: any}
  native_call: {}
  unclosed_block: {about: 'The text ends in a think block, and that in a call. Its drafts follow.'}
  restated: {about: The provider has replaced the text of the answer.}
  reasoning_over: {about: The model has ended the turn itself.}
  reasoning_cut: {about: A token limit or the like has ended the turn.}
  end: {}

outputs:
  Deliver: {found: any}
  Promote: {about: The drafts are to be sent again as findings in the answer.}
  Error: {about: 'A call was lost, so the reply is not whole.', message: str}

facts:
  blank: {text: str}
  superseded: {about: Each broken call that had a name also came as a native call.}
functions:
  keep_draft: {found: any}
  drop_drafts: {}

defaults:
  - {input: any}

states:
  reading:
    - {input: [prose, reasoning, thought], about: White space changes nothing.}
    - {input: fault, do: 'if not has_fault: has_fault = True; first_fault = message'}
    - {input: restated, about: Faults in the old text are void., do: has_fault = False}
    - input: end
      about: Markup beside a native call is a scrap of that call.
      do: 'if has_fault and not (has_native_call and superseded()): Error(first_fault)'
  undrafted:
    parent: reading
    rows:
      - {input: prose, if: not blank(words), to: answering}
      - {input: call, do: Deliver(found), to: answering}
      - {input: native_call, do: has_native_call = True, to: answering}
      - {input: reasoning, if: not blank(words), to: thinking}
      - {input: unclosed_block, if: has_native_call, to: answering}
      - {input: unclosed_block, if: otherwise, to: thinking}
  answering:
    parent: undrafted
    about: The answer or a call came last, so markup in the reasoning was a rehearsal.
  thinking:
    parent: undrafted
    about: Reasoning came last.
    rows: [{input: draft, do: keep_draft(found), to: drafted}]
  drafted:
    parent: reading
    about: The reasoning so far ends with markup.
    rows:
      - {input: draft, do: keep_draft(found)}
      - {input: thought, if: not blank(words), do: drop_drafts(), to: thinking}
      - {input: prose, if: not blank(words), do: drop_drafts(), to: answering}
      - {input: call, do: drop_drafts(); Deliver(found), to: answering}
      - {input: native_call, do: drop_drafts(); has_native_call = True, to: answering}
      - input: unclosed_block
        about: The block may mirror the reasoning, so its drafts replace these.
        do: drop_drafts()
        cases: [{if: has_native_call, to: answering}, {if: otherwise, to: thinking}]
      - {input: reasoning_cut, do: drop_drafts(), to: answering}
      - {input: reasoning_over, do: Promote(), to: answering}

properties:
  only_a_normal_end_promotes:
    about: A call in the reasoning counts only once the model has ended the turn itself.
    always: seen(reasoning_over) or not seen(Promote)
  a_rehearsal_never_runs:
    about: Once the answer or a call has followed the reasoning, nothing in it is promoted.
    after: [draft, reasoning_over]
    if: state == answering
    then: state == answering and not emitted()
  a_call_or_a_cut_drops_the_drafts:
    about: Drafts outlast neither a real call nor a cut.
    after: [call, native_call, reasoning_cut]
    if: state == drafted
    then: emitted(drop_drafts) and state == answering
  a_native_call_outranks_a_think_block:
    about: Beside a call of the provider's own, the calls in a think block are a rehearsal.
    after: unclosed_block
    if: has_native_call
    then: state == answering
  drafts_are_dropped_or_promoted:
    about: Each run of drafts is settled once.
    order: (keep_draft+ (drop_drafts | Promote))*
  calls_in_the_answer_always_count:
    about: A whole call in the answer is delivered at once.
    after: call
    then: emitted(Deliver) and state == answering
  a_fault_is_remembered:
    about: Nothing but restated text clears a fault.
    always: seen(restated) or has_fault == seen(fault)
  a_lost_call_is_never_silent:
    about: With no native call to explain it, broken markup is an error.
    after: end
    if: has_fault and not has_native_call
    then: emitted(Error)
  no_error_without_a_fault:
    about: A reply with no broken markup gets no error.
    after: end
    if: not has_fault
    then: not emitted()

examples:
  a call that ends the reasoning is promoted:
    - {send: reasoning('I need the log.'), state: thinking}
    - {send: thought('I need the log.'), state: thinking}
    - {send: "prose(' ')", facts: {blank: true}, state: thinking}
    - {send: draft('tail'), effects: keep_draft('tail')}
    - {send: draft('grep'), effects: keep_draft('grep')}
    - {send: reasoning('</calls>'), state: drafted}
    - {send: "thought(' ')", facts: {blank: true}, state: drafted}
    - {send: reasoning_over(), expect: Promote, state: answering}
  text after the reasoning makes its call a rehearsal:
    - {send: reasoning('I could...')}
    - {send: "prose('May I?')", state: answering}
    - {send: "reasoning(' ')", facts: {blank: true}, state: answering}
    - {send: thought('held back'), state: answering}
    - {send: draft('remove'), effects: nothing}
    - {send: reasoning_over(), expect: nothing}
  more thought or text drops a draft:
    - {send: reasoning('Perhaps')}
    - {send: draft('remove')}
    - {send: thought('No.'), effects: drop_drafts, state: thinking}
    - {send: draft('list')}
    - {send: prose('Done.'), effects: drop_drafts, state: answering}
  the first fault is reported:
    - {send: fault('cut')}
    - {send: fault('malformed')}
    - {send: end(), expect: Error('cut')}
  a scrap beside a native call is no error, but another broken call is:
    - {send: fault('cut')}
    - {send: native_call()}
    - {send: end(), facts: {superseded: true}, expect: nothing}
    - {send: end(), expect: Error('cut')}
  the token limit drops a draft:
    - {send: reasoning('Perhaps')}
    - {send: draft('remove')}
    - {send: reasoning_cut(), expect: nothing, effects: drop_drafts}
  an unclosed block is thinking, so a draft in it is kept:
    - {send: unclosed_block()}
    - {send: draft('found'), effects: keep_draft('found')}
  a restatement voids the fault:
    - {send: fault('message')}
    - {send: restated()}
    - {send: end(), expect: nothing}
  markup after a native call is no draft:
    - {send: reasoning('words')}
    - {send: native_call()}
    - {send: draft('found'), effects: nothing}
  an unclosed block replaces the drafts with its own:
    - {send: reasoning('words')}
    - {send: draft('found')}
    - {send: unclosed_block(), effects: drop_drafts()}
    - {send: draft('found'), effects: keep_draft('found')}
  a fault beside a native call that supersedes it is no error:
    - {send: reasoning('words')}
    - {send: draft('found')}
    - {send: native_call()}
    - {send: fault('message')}
    - {send: end(), facts: {superseded: true}, expect: nothing}
  a call in the answer is delivered:
    - {send: call('found'), expect: Deliver('found')}
  so is one after a draft:
    - {send: reasoning('words')}
    - {send: draft('found')}
    - {send: call('found'), expect: Deliver('found')}
  a fault, a restatement and the end leave the answer last:
    - {send: fault('why'), state: answering}
    - {send: restated(), state: answering}
    - {send: end(), state: answering}
  and they leave reasoning last:
    - {send: reasoning('Hm'), state: thinking}
    - {send: reasoning_over(), state: thinking}
    - {send: fault('why'), state: thinking}
    - {send: restated(), state: thinking}
    - {send: end(), state: thinking}
