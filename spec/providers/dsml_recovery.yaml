streamspec: 1
machine: dsml_recovery
about: >-
  Decides what becomes of DSML that a gateway has leaked into a reply. One tolerant parser reads
  the answer and another the reasoning; this machine takes their findings, and notice of the
  provider's own calls. A call in the answer is delivered at once. One in the reasoning is a draft,
  which counts only if nothing follows it.
initial: answering

registers:
  native: {type: bool, about: The provider has sent a call of its own.}
  faulted: {type: bool, about: Some markup made no call.}
slots:
  first_fault: str

inputs:
  prose: {about: "Text of the answer, less its markup.", words: str}
  call: {about: A whole call in the answer., found: any}
  fault: {about: Markup in the answer was cut off or malformed., message: str}
  reasoning: {about: "A delta of the reasoning, markup and all.", words: str}
  thought: {about: "Text of the reasoning, less its markup.", words: str}
  draft: {about: A call or a fault in the reasoning., found: any}
  native_call: {}
  restated: {about: The provider has replaced the text of the answer.}
  reasoning_over: {}
  end: {}

outputs:
  Deliver: {found: any}
  Promote: {about: The drafts are to be sent again as findings in the answer.}
  Error: {about: "A call was lost, so the reply is not whole.", message: str}

facts:
  blank: {text: str}
  superseded: {about: Each broken call that had a name also came as a native call.}
functions:
  keep_draft: {found: any}
  drop_drafts: {}

groups:
  faults:
    - {input: fault, if: not faulted, do: faulted = True; first_fault = message}
    - {input: fault, if: faulted}
    - {input: restated, about: Faults in the old text are void., do: faulted = False}
    - input: end
      about: Markup beside a native call is a scrap of that call.
      if: not faulted or (native and superseded())
    - {input: end, if: otherwise, do: Error(first_fault)}
  no_drafts:
    - use: faults
    - {input: prose, if: blank(words)}
    - {input: prose, if: not blank(words), to: answering}
    - {input: call, do: Deliver(found), to: answering}
    - {input: native_call, do: native = True, to: answering}
    - {input: reasoning, if: blank(words)}
    - {input: reasoning, if: not blank(words), to: thinking}
    - {input: [thought, reasoning_over]}

states:
  answering:
    about: The answer or a call came last, so markup in the reasoning was a rehearsal.
    rows: [{use: no_drafts}, {input: draft}]
  thinking:
    about: Reasoning came last.
    rows: [{use: no_drafts}, {input: draft, do: keep_draft(found), to: drafted}]
  drafted:
    about: The reasoning so far ends with markup.
    rows:
      - use: faults
      - {input: draft, do: keep_draft(found)}
      - {input: reasoning}
      - {input: [prose, thought], if: blank(words)}
      - {input: thought, if: not blank(words), do: drop_drafts(), to: thinking}
      - {input: prose, if: not blank(words), do: drop_drafts(), to: answering}
      - {input: call, do: drop_drafts(); Deliver(found), to: answering}
      - {input: native_call, do: drop_drafts(); native = True, to: answering}
      - {input: reasoning_over, do: Promote(), to: answering}

properties:
  a_rehearsal_never_runs: {after: [draft, reasoning_over], if: state == answering, then: state == answering and not emitted()}
  drafts_are_dropped_or_promoted: {order: "(keep_draft+ (drop_drafts | Promote))*"}
  calls_in_the_answer_always_run: {after: call, then: emitted(Deliver) and state == answering}
  a_native_call_is_remembered: {always: native == seen(native_call)}
  a_native_call_ends_the_reasoning: {after: native_call, then: state == answering}
  a_fault_is_remembered: {after: fault, then: faulted}
  a_lost_call_is_never_silent: {after: end, if: faulted and not native, then: emitted(Error)}
  no_error_without_a_fault: {after: end, if: not faulted, then: not emitted()}
  faults_do_not_end_the_reasoning:
    after: [fault, restated, end, reasoning]
    if: state == thinking
    then: state == thinking
  only_reasoning_begins_thinking:
    after: [prose, fault, restated, end]
    if: state == answering
    then: state == answering
  any_call_drops_the_drafts: {after: [call, native_call], if: state == drafted, then: emitted(drop_drafts)}
  restating_voids_faults: {after: restated, then: not faulted}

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
    - {send: prose('May I?'), state: answering}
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
