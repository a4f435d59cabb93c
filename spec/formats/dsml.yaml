streamspec: 1
scanner: dsml
about: >-
  Splits a DeepSeek model's output into answer, thinking and tool calls. It reads every known
  spelling of DSML, recovers a call whose intent is clear, and never delivers one that is cut off or
  ambiguous.
include: [../parts/dsml_code.yaml, ../parts/dsml_call.yaml, ../parts/dsml_examples.yaml]
initial: opening

types:
  FaultKind: [incomplete, malformed]
  Repair:
    - nonstandard_tag
    - shorthand_tag
    - missing_wrapper
    - missing_wrapper_closer
    - repeated_wrapper_tag
    - missing_invoke_closer
    - missing_parameter_closer
    - repeated_parameter
    - guessed_type
    - missing_think_closer

options:
  begin_in_think: {type: bool, about: The prompt ended with `<think>`.}
  thinking_tool_calls: {type: bool, about: Calls inside thinking count.}
  keep_text: {type: bool, initial: true, about: Collect the answer and the thinking.}
  outline: {type: bool, about: 'For a display: report structure and raw values, not `Arguments`.'}
registers:
  thinking: bool
  rehearsing: {type: bool, about: 'Thinking, where calls do not count.'}
  wrapper:
    about: Whether a block awaits its closer, and has had an invoke.
    type: [none, opened, used]
buffers:
  answer: {collects: Text, only_if: keep_text}
  thoughts: {collects: Thinking, only_if: keep_text}
  spacing: {limit: 1024, about: 'Blanks or stray text after a tag: dropped if more markup follows.'}
  draft: {only_if: rehearsing, about: 'The rehearsed block, in case it was meant.'}

outputs:
  Text: {about: More of the answer., text: fragment}
  Thinking: {about: More of the thinking., text: fragment}
  Fault:
    about: A call was lost. The message is fit to send back to the model.
    only_if: not doomed and not rehearsing
    kind: FaultKind
    message: str
  ThinkStart: {only_if: outline}
  ThinkEnd: {only_if: outline}
  Markup: {only_if: outline, about: 'A block begins, though it may be a rehearsal or hold no call.'}

functions:
  report: {only_if: not doomed and not rehearsing, kind: FaultKind, message: str}
  repair: {only_if: not doomed and not rehearsing, kind: Repair}
  inspect:
    about: Notes a repair if no model is meant to spell a tag this way.
    only_if: not doomed and not rehearsing
    tag: str

attributes:
  greedy: The model is writing markup, so a sampler should take its likeliest token.

rejections:
  AlreadyFinished: The stream has been finished; make a new parser for the next one.

actions:
  start_thinking(): thinking = True; rehearsing = not thinking_tool_calls; ThinkStart()
  stop_thinking(): thinking = False; ThinkEnd()
  drop_rehearsal(): draft = ''; wrapper = none
  stop_rehearsing(): rehearsing = False; wrapper = none; started = 0; delivered = False; poisoned = False
  malformed(message): Fault(malformed, message); report(malformed, message)
  cut_off(message): Fault(incomplete, message); report(incomplete, message)
  take_tag(): draft += text; inspect(text)
  close_block(): wrapper = none; spacing = ''
  begin_call(named): tool = named; arguments = {}; wrapper = used; spacing = ''

groups:
  markup:
    - {match: [wrapper_opener, wrapper_closer, invoke_opener, broken_invoke], do: Markup(), peek: true, to: block}
    - {match: stray_opener, do: "malformed(f'{text} is not valid outside a tool call')"}
    - {use: leftovers}
  leftovers:
    - {match: sentence_end}
    - {match: stray_closer, if: delivered}
    - {match: stray_closer, if: not delivered, do: "malformed(f'{text} closes nothing')"}

states:
  opening:
    about: Only blanks so far, so thinking may still begin.
    rows:
      - {match: blank, if: begin_in_think, do: Thinking(text)}
      - {match: blank, if: not begin_in_think, do: Text(text)}
      - {match: think_open, do: start_thinking(), to: thinking}
      - {input: text, if: begin_in_think, do: start_thinking(), peek: true, to: thinking}
      - {input: text, if: not begin_in_think, peek: true, to: line}
      - {input: eof, if: begin_in_think, do: start_thinking(); Thinking(held), to: done}
      - {input: eof, if: not begin_in_think, do: Text(held), to: done}

  thinking:
    cluster: thought
    attributes: {greedy: 'starts(held, marker_so_far)'}
    rows:
      - {input: text, do: Thinking(text)}
      - {match: think_close, peek: true, to: think_end}
      - {use: markup}
      - {input: eof, if: 'starts(held, marked)', do: cut_off('the output ended inside a tag'), to: done}
      - {input: eof, if: otherwise, do: Thinking(held), rescan: "''", to: ending}

  think_end:
    about: Whatever call was open is abandoned, and its text was thinking.
    cluster: thought
    rows:
      - {use: passing}
      - match: think_close
        if: rehearsing
        do: Thinking(value); value = ''; leave_call(); draft = ''; stop_rehearsing(); stop_thinking()
        to: line
      - {match: think_close, if: not rehearsing, do: leave_call(); stop_thinking(), to: line}

  prose:
    cluster: answer
    attributes: {greedy: 'starts(held, marker_so_far)'}
    rows:
      - {input: text, do: Text(text)}
      - {match: newline, do: new_line(text), to: line}
      - {match: ticks, do: Text(text); opener = text, to: span}
      - {use: markup}
      - {input: eof, if: 'starts(held, marked)', do: cut_off('the output ended inside a tag'), to: done}
      - {input: eof, if: otherwise, do: Text(held), rescan: "''", to: ending}

  block:
    about: Between the calls of a block.
    attributes: {greedy: true}
    rows:
      - {match: blank, if: not full(spacing), do: spacing += text}
      - {match: blank, if: full(spacing), peek: true, to: after_block}
      - {match: wrapper_opener, if: wrapper == none, do: "draft = ''; take_tag(); wrapper = opened; spacing = ''"}
      - match: wrapper_opener
        if: wrapper != none
        do: draft = ''; take_tag(); repair(repeated_wrapper_tag); wrapper = opened; spacing = ''
      - match: invoke_opener
        if: wrapper == none
        do: draft = ''; repair(missing_wrapper); begin_call(name_of(text))
        peek: true
        to: call_start
      - {match: invoke_opener, if: wrapper != none, do: begin_call(name_of(text)), peek: true, to: call_start}
      - match: shorthand_opener
        if: not has_name(text)
        do: repair(shorthand_tag); begin_call(element)
        peek: true
        to: call_start
      - {match: shorthand_opener, if: has_name(text), peek: true, to: lost_call}
      - {match: [parameter_opener, broken_invoke, stray_opener], peek: true, to: lost_call}
      - match: wrapper_closer
        if: wrapper == used
        do: draft += '</｜DSML｜tool_calls>'; inspect(text); close_block()
        to: after_block
      - {match: wrapper_closer, if: wrapper == opened or (wrapper == none and delivered), do: "draft = ''; close_block()", to: after_block}
      - {match: wrapper_closer, if: otherwise, do: "malformed(f'{text} closes nothing'); close_block()", to: after_block}
      - {use: leftovers}
      - {input: text, peek: true, to: after_block}
      - {input: eof, if: 'starts(held, marked)', do: cut_off('the output ended inside a tag'), to: done}
      - input: eof
        if: not starts(held, marked) and thinking and not (rehearsing and wrapper == used and empty(held))
        do: Thinking(spacing + held); draft = ''
        rescan: "''"
        to: ending
      - input: eof
        if: not starts(held, marked) and rehearsing and thinking and wrapper == used and empty(held)
        do: Thinking(spacing)
        rescan: "''"
        to: ending
      - {input: eof, if: otherwise, do: Text(spacing + held), rescan: "''", to: ending}

  lost_call:
    about: The invoke's tag is missing or broken. Its values are still skipped as values.
    cluster: call
    rows:
      - {use: passing, except: [text]}
      - input: text
        do: begin_call(''); refuse('a call must begin with a whole invoke tag, of at most 500 characters')
        peek: true
        to: call

  after_block:
    about: A rehearsed block is kept for as long as only blanks follow it.
    rows:
      - {match: blank, if: thinking, do: Thinking(spacing + text); spacing = ''}
      - {match: sentence_end}
      - {input: text, if: thinking and rehearsing, do: Thinking(spacing); spacing = ''; drop_rehearsal(), peek: true, to: thinking}
      - {input: text, if: thinking and not rehearsing, do: Thinking(spacing); spacing = '', peek: true, to: thinking}
      - {input: text, match: blank, if: not thinking, do: new_line(spacing); spacing = '', peek: true, to: line}
      - {input: eof, if: thinking and not empty(held), do: Thinking(spacing + held); draft = '', rescan: "''", to: ending}
      - {input: eof, if: thinking and empty(held), do: Thinking(spacing), rescan: "''", to: ending}
      - {input: eof, if: not thinking, do: Text(spacing + held), rescan: "''", to: ending}

  ending:
    about: The text has ended outside any call.
    rows:
      - {use: passing, except: [eof]}
      - input: eof
        about: The model forgot `</think>`, so its last block is read again, in earnest.
        if: rehearsing and not empty(draft) and not poisoned
        do: stop_rehearsing(); spacing = ''; repair(missing_think_closer)
        rescan: draft
        to: block
      - {input: eof, if: not rehearsing and wrapper == opened, do: cut_off('the output ended before the first call of a block'), to: done}
      - {input: eof, if: not rehearsing and wrapper == used, do: repair(missing_wrapper_closer), to: done}
      - {input: eof, if: otherwise, to: done}

  done:
    final: true
    rows: [{input: any, reject: AlreadyFinished}]

properties:
  a_call_ends_once:
    about: Each call that starts is delivered or reported as lost, never both.
    order: (Fault | CallStart Arguments* (CallEnd | Fault))*
    whole: true
  events_and_result_agree:
    order: (CallEnd deliver | Fault report)*
    whole: true
  the_end_delivers_nothing:
    about: A call is closed by a tag, never by the end of the input.
    after: eof
    then: state == done and not emitted(CallEnd)
  nothing_runs_after_ambiguous_quoting:
    after: any
    if: poisoned
    then: not emitted(CallStart) and not emitted(CallEnd)
  a_rehearsal_is_silent:
    after: any
    if: rehearsing
    then: not (emitted(CallStart) or emitted(CallEnd) or emitted(Fault) or emitted(repair))
  no_text_is_left_behind:
    about: What was kept back is gone by the time that plain text flows again.
    always: state not in (line, prose, thinking) or (empty(spacing) and empty(value))
  nothing_carries_over:
    about: A call or a piece of code leaves no mark on what follows it.
    always: >-
      state not in (line, prose, thinking, block)
      or not (doomed or has_arguments or fenced or quotes_call)
  the_answer_is_never_thinking:
    always: state not in (line, prose) or not (thinking or rehearsing)
  an_interrupted_rehearsal_is_forgotten:
    always: not (state == thinking and rehearsing) or (empty(draft) and wrapper == none)
  never_greedy_after_the_end: {always: not (state == done and greedy)}
  can_always_end: {can_reach: state == done}
