streamspec: 1
machine: out_call
about: >-
  What the consumer sees of one tool call. The call is invisible until it has a name, and its
  arguments are held back while they may be a gateway's `null` placeholder.
initial: nameless

options:
  has_id_slot: {type: bool, about: Replay can put an id issued here into the provider's item.}
registers:
  is_restated: bool
  is_overflowed: {type: bool, about: The arguments have passed the size limit.}
  is_cut: {type: bool, about: A token limit ended the reply before any argument text.}
  has_native: {type: bool, about: The provider's item is kept for replay.}
  is_broken: {type: bool, about: 'It was closed incomplete, so no later block may replay.'}
buffers: [held]
slots:
  tool: str

inputs:
  name: {given: str}
  push: {piece: str}
  restate: {piece: str}
  cite: {citations: any, replacing: bool}
  cut_off: {about: A token limit has ended the reply.}
  stop: {complete: bool}

rejections:
  NotOpen: The call has ended.

facts:
  has_item: {about: The provider gave JSON for the call.}
  id_status: {about: '`taken` if a call that ended earlier has it.', gives: [own, missing, taken]}
  is_blank: {about: The argument text is empty or white space.}
  arrival:
    about: >-
      What the piece would do to the argument text: pass the size limit, extend it, or follow a
      whole `null` and so displace it.
    piece: str
    gives: [extends, displaces, overflows]
  stays_null: {about: 'With the piece added, the stripped text is a prefix of `null`.', piece: str}
  starts_null: {about: 'By itself, the stripped piece is a prefix of `null`.', piece: str}
  is_too_long: {about: By itself the piece passes the size limit., piece: str}

functions:
  add_text: {piece: str}
  set_text: {piece: str}
  read_arguments: {about: Fixes the final arguments., invalid: bool}
  arguments_json: {about: The final arguments as compact JSON., gives: str}
  claim_id: {about: 'Takes its own id, or is issued one.'}
  emit_start: {given: str}
  emit_fragment: {piece: str}
  emit_end: {}
  warn_of_overflow: {}
  warn_of_no_name: {}
  drop_citations: {about: Warns that a call cannot have any.}

attributes:
  is_kept: The call is in the response.

actions:
  hold: add_text(piece); held += piece
  hold_only: set_text(piece); held = piece
  release: emit_fragment(held); held = ''
  overflow: warn_of_overflow(); is_overflowed = True
  judge:
    - >-
      has_native = complete and has_item()
      and (id_status() == own or id_status() == missing and has_id_slot)
    - is_broken = not complete
    - claim_id()
    - read_arguments(is_overflowed or is_cut)

groups:
  open:
    - {input: push, if: empty(piece) or is_overflowed}
    - input: push
      if: not empty(piece) and not is_overflowed and arrival(piece) == overflows
      do: overflow()
    - {input: restate, if: is_too_long(piece) and not is_overflowed, do: overflow()}
    - {input: restate, if: is_too_long(piece) and is_overflowed}
  named:
    - {use: open}
    - {input: name, about: The first name stays.}
    - input: restate
      if: not is_too_long(piece) and starts_null(piece)
      do: set_text(piece); held = ''; is_restated = True
      to: holding
    - input: restate
      if: otherwise
      do: set_text(piece); held = ''; is_restated = True
      to: streaming

defaults:
  - {input: [name, push, restate, cut_off, stop], reject: NotOpen}
  - {input: cite, do: drop_citations()}

states:
  nameless:
    - {use: open}
    - input: push
      if: not empty(piece) and not is_overflowed and arrival(piece) == displaces
      do: hold_only()
    - {input: push, if: otherwise, do: hold()}
    - {input: restate, if: otherwise, do: hold_only(); is_restated = True}
    - {input: name, if: empty(given)}
    - input: name
      if: not empty(given) and (empty(held) or stays_null(''))
      do: tool = given; emit_start(given)
      to: holding
    - {input: name, if: otherwise, do: tool = given; emit_start(given); release(), to: streaming}
    - {input: cut_off}
    - {input: stop, do: is_broken = not complete; warn_of_no_name(), to: dropped}
  holding:
    about: The argument text so far is blank, or may be the placeholder.
    rows:
      - {use: named}
      - input: push
        if: not empty(piece) and not is_overflowed and arrival(piece) == extends and stays_null(piece)
        do: hold()
      - input: push
        if: not empty(piece) and not is_overflowed and arrival(piece) == displaces and starts_null(piece)
        do: hold_only()
      - input: push
        if: not empty(piece) and not is_overflowed and arrival(piece) == displaces and not starts_null(piece)
        do: hold_only(); release()
        to: streaming
      - {input: push, if: otherwise, do: hold(); release(), to: streaming}
      - {input: cut_off, do: is_cut = is_blank()}
      - {input: stop, if: is_restated or is_cut, do: judge(); emit_end(), to: ended}
      - input: stop
        about: Nothing has streamed, so the consumer is sent the final arguments.
        if: otherwise
        do: judge(); emit_fragment(arguments_json()); emit_end()
        to: ended
  streaming:
    - {use: named}
    - {input: push, if: otherwise, do: add_text(piece); emit_fragment(piece)}
    - {input: cut_off}
    - {input: stop, do: judge(); emit_end(), to: ended}
  ended:
    final: true
    attributes: {is_kept: true}
    rows: [{input: cite, do: drop_citations()}]
  dropped:
    final: true
    rows: [{input: cite, do: drop_citations()}]

properties:
  a_visible_call_is_start_fragments_end:
    order: (emit_start emit_fragment* emit_end)?
    whole: true
  nothing_shows_before_the_name:
    always: not seen(emit_start) or seen(name)
  a_call_in_the_response_has_an_id_and_arguments:
    always: is_kept == (seen(claim_id) and seen(read_arguments) and seen(emit_end))
  a_call_streams_its_arguments_unless_restated_or_cut:
    always: not is_kept or seen(emit_fragment) or is_restated or is_cut
  only_a_finished_call_has_a_native:
    always: not has_native or (is_kept and not is_broken)
  no_fragment_is_kept_past_the_limit:
    never: warn_of_overflow (add_text | warn_of_overflow)
  nothing_is_held_while_streaming:
    always: state != streaming or empty(held)
  a_citation_never_fails:
    after: cite
    then: not refused and emitted(drop_citations)

examples:
  arguments wait for the name:
    - {send: "push('{')", effects: "add_text('{')"}
    - {send: name(''), effects: nothing}
    - {send: push('"a"')}
    - {send: name('f'), effects: "emit_start('f'); emit_fragment('{\"a\"')"}
    - {send: name('g'), effects: nothing, state: streaming}
    - {send: push(''), effects: nothing}
    - {send: push(':1'), effects: "add_text(':1'); emit_fragment(':1')"}
    - {send: cut_off()}
    - send: stop(True)
      facts: {has_item: true}
      effects: claim_id; read_arguments(False); emit_end
      then: tool == 'f' and has_native
    - {send: push('a'), refused: NotOpen}
  a call that is never named is dropped:
    - {send: push('1')}
    - {send: cut_off()}
    - {send: stop(False), effects: warn_of_no_name, then: is_broken and not is_kept}
  the placeholder is discarded:
    - {send: name('f'), effects: emit_start('f'), then: tool == 'f'}
    - {send: push('nu'), facts: {stays_null: true}, effects: add_text('nu')}
    - {send: push('ll'), facts: {stays_null: true}, effects: add_text('ll')}
    - {send: push('null'), facts: {arrival: displaces, starts_null: true}, effects: set_text('null')}
    - {send: push(''), then: held == 'null'}
    - {send: push('1'), facts: {arrival: displaces}, effects: set_text('1'); emit_fragment('1')}
    - {send: push(''), state: streaming}
    - {send: push('2'), effects: add_text('2'); emit_fragment('2'), state: streaming}
  also before the name:
    - {send: push('null')}
    - {send: push('1'), facts: {arrival: displaces}, effects: set_text('1')}
    - {send: name('f'), effects: emit_start; emit_fragment('1')}
  what only looked like the placeholder is released:
    - {send: push('n')}
    - {send: name('f'), facts: {stays_null: true}, effects: emit_start}
    - {send: push('u'), facts: {stays_null: true}}
    - {send: push('t'), effects: add_text('t'); emit_fragment('nut'), state: streaming}
  a call with no text streams its final arguments:
    - {send: name('f')}
    - send: stop(False)
      facts: {has_item: true}
      effects: claim_id; read_arguments(False); emit_fragment('arguments_json()'); emit_end
      then: is_broken and not has_native
  unless a token limit cut it off:
    - {send: name('f')}
    - {send: cut_off(), facts: {is_blank: true}}
    - {send: stop(False), effects: claim_id; read_arguments(True); emit_end, then: is_broken}
  a restatement is not streamed:
    - {send: name('f')}
    - {send: push('n'), facts: {stays_null: true}}
    - {send: restate('1'), effects: set_text('1'), state: streaming}
    - {send: restate('nu'), facts: {starts_null: true}, effects: set_text('nu'), state: holding}
    - send: stop(True)
      facts: {has_item: true}
      effects: claim_id; read_arguments(False); emit_end
      then: has_native
  nor is what it replaced:
    - {send: name('f')}
    - {send: push('n'), facts: {stays_null: true}}
    - {send: restate(''), facts: {starts_null: true}, then: is_restated}
    - {send: push('1'), effects: add_text('1'); emit_fragment('1')}
  except by a call that had no name:
    - {send: push('1')}
    - {send: restate('2'), effects: set_text('2'), then: is_restated}
    - {send: name('f'), effects: emit_start; emit_fragment('2')}
    - {send: stop(False), then: is_broken}
  text past the limit is discarded:
    - {send: name('f')}
    - {send: push('1')}
    - {send: push('2'), facts: {arrival: overflows}, effects: warn_of_overflow}
    - {send: push('3'), effects: nothing}
    - {send: restate('4'), facts: {is_too_long: true}, effects: nothing}
    - {send: stop(True), effects: claim_id; read_arguments(True); emit_end}
  and so is a restatement past it:
    - {send: restate('1'), facts: {is_too_long: true}, effects: warn_of_overflow, then: is_overflowed}
  a repeated id costs the native:
    options: {has_id_slot: true}
    steps:
      - {send: name('f')}
      - {send: stop(True), facts: {has_item: true, id_status: taken}, then: not has_native}
  so does a missing one:
    - {send: name('f')}
    - {send: stop(True), facts: {has_item: true, id_status: missing}, then: not has_native}
  unless the item has a slot for it:
    options: {has_id_slot: true}
    steps:
      - {send: name('f')}
      - {send: stop(True), facts: {has_item: true, id_status: missing}, then: has_native}
