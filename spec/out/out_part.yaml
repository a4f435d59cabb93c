streamspec: 1
machine: out_part
about: What the consumer sees of one block of text, reasoning, an image or an opaque item.
initial: new

types:
  Kind: [text, reasoning, redacted, image, opaque]

registers:
  kind: Kind
  has_native: {type: bool, about: The provider's item is kept for replay.}
  is_broken: {type: bool, about: 'It was closed incomplete, so no later block may replay.'}
buffers: [body]

inputs:
  open: {given: Kind}
  push: {piece: str}
  restate: {piece: str}
  cite: {citations: any, replacing: bool}
  stop: {complete: bool}

rejections:
  NotOpen: The block is not open.

facts:
  has_item: {about: The provider gave JSON for the block.}

functions:
  emit_start: {}
  emit_fragment: {piece: str}
  emit_end: {}
  hold_citations: {citations: any, replacing: bool}
  resolve_citations: {about: Resolves those that are held against the final text.}
  drop_citations: {about: Warns that the block cannot have any.}

attributes:
  is_kept: The block is in the response.

actions:
  judge:
    - has_native = complete and (kind == opaque or has_item())
    - is_broken = not complete and kind != opaque

groups:
  open_text:
    - {input: restate, do: body = piece}
    - {input: push, if: empty(piece)}
    - {input: cite, if: kind == 'text', do: 'hold_citations(citations, replacing)'}
    - {input: cite, if: otherwise, do: drop_citations()}

defaults:
  - {input: [open, push, restate, stop], reject: NotOpen}
  - {input: cite, do: drop_citations()}

states:
  new:
    - {input: open, if: 'given in (image, opaque)', do: kind = given, to: silent}
    - {input: open, if: otherwise, do: kind = given, to: waiting}
  waiting:
    about: Text or reasoning with no fragment yet.
    rows:
      - {use: open_text}
      - input: push
        if: otherwise
        do: body += piece; emit_start(); emit_fragment(piece)
        to: streaming
      - input: stop
        if: empty(body) and kind != redacted and not (complete and has_item())
        do: judge()
        to: dropped
      - input: stop
        if: otherwise
        do: judge(); resolve_citations(); emit_start(); emit_end()
        to: ended
  streaming:
    - {use: open_text}
    - {input: push, if: otherwise, do: body += piece; emit_fragment(piece)}
    - input: stop
      about: It was restated as empty. The consumer saw it start, so must see it end.
      if: empty(body) and kind != redacted and not (complete and has_item())
      do: judge(); emit_end()
      to: dropped
    - {input: stop, if: otherwise, do: judge(); resolve_citations(); emit_end(), to: ended}
  silent:
    about: An image or an opaque item, which shows only when it ends.
    rows:
      - {input: push, do: body += piece}
      - {input: restate}
      - {input: stop, do: judge(); emit_start(); emit_end(), to: ended}
  ended:
    final: true
    attributes: {is_kept: true}
    rows:
      - {input: cite, if: kind == 'text', do: 'hold_citations(citations, replacing); resolve_citations()'}
      - {input: cite, if: otherwise, do: drop_citations()}
  dropped:
    final: true
    rows: [{input: cite, do: drop_citations()}]

properties:
  a_visible_part_is_start_fragments_end:
    order: (emit_start emit_fragment* emit_end)?
    whole: true
  a_block_in_the_response_was_shown:
    always: not is_kept or seen(emit_end)
  only_a_finished_item_has_a_native:
    always: not has_native or (is_kept and not is_broken)
  an_opaque_item_breaks_no_other:
    always: kind != opaque or not is_broken
  only_text_and_reasoning_stream:
    always: kind not in (image, opaque) or not seen(emit_fragment)
  only_text_is_cited:
    always: kind == 'text' or not seen(hold_citations)
  a_citation_never_fails:
    after: cite
    then: not refused and (emitted(hold_citations) or emitted(drop_citations))

examples:
  text starts with its first fragment:
    - {send: open(text), effects: nothing}
    - {send: push(''), effects: nothing}
    - {send: push('a'), effects: emit_start; emit_fragment('a')}
    - {send: push(''), effects: nothing}
    - {send: push('b'), effects: emit_fragment('b')}
    - send: stop(True)
      facts: {has_item: true}
      effects: resolve_citations; emit_end
      then: body == 'ab' and has_native and is_kept
    - {send: push('c'), refused: NotOpen}
  a closed block has no native:
    - {send: open(reasoning)}
    - {send: push('a')}
    - {send: stop(False), facts: {has_item: true}, then: not has_native and is_broken and is_kept}
  empty text is dropped unseen:
    - {send: open(text)}
    - {send: stop(False), facts: {has_item: true}, effects: nothing, then: is_broken and not is_kept}
    - {send: "cite('c', False)", effects: drop_citations}
  even when it is finished:
    - {send: open(text)}
    - {send: stop(True), effects: nothing, then: not is_broken and not is_kept}
  reasoning that is only a signature is kept:
    - {send: open(reasoning)}
    - {send: "cite('c', False)", effects: drop_citations}
    - send: stop(True)
      facts: {has_item: true}
      effects: resolve_citations; emit_start; emit_end
      then: has_native and is_kept
  redacted reasoning is kept:
    - {send: open(redacted)}
    - {send: stop(False), then: is_kept and is_broken}
  a restatement is not streamed:
    - {send: open(text)}
    - {send: restate('a'), effects: nothing}
    - {send: stop(True), then: body == 'a' and is_kept and not has_native}
  text restated as empty still ends:
    - {send: open(text)}
    - {send: push('a')}
    - {send: restate('')}
    - {send: stop(False), facts: {has_item: true}, effects: emit_end, then: is_broken and not is_kept}
  and is kept for the sake of its native:
    - {send: open(text)}
    - {send: push('a')}
    - {send: restate('')}
    - {send: stop(True), facts: {has_item: true}, then: is_kept}
  an image grows unseen:
    - {send: open(image)}
    - {send: push('a'), effects: nothing}
    - {send: restate('b')}
    - {send: stop(False), effects: emit_start; emit_end, then: body == 'a' and is_broken and is_kept}
  an opaque item is never dropped:
    - {send: "cite('c', False)", state: new}
    - {send: open(opaque)}
    - {send: stop(False), then: is_kept and not is_broken}
  and may replay once it is finished:
    - {send: open(opaque)}
    - {send: stop(True), then: has_native}
  a finished image keeps its native:
    - {send: open(image)}
    - {send: stop(True), facts: {has_item: true}, then: has_native}
  a citation waits for the final text:
    - {send: open(text)}
    - {send: "cite('c', False)", effects: "hold_citations('c', False)"}
    - {send: push('a')}
    - {send: stop(True)}
    - {send: "cite('d', True)", effects: "hold_citations('d', True); resolve_citations"}
