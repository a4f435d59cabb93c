streamspec: 1
machine: openai_responses
about: >-
  The order of an OpenAI Responses stream. It routes each item's events by `output_index`, since
  ids may change from one event to the next, and ends only at a closing event.
include: [../parts/provider_end.yaml]
initial: streaming

children:
  items: {spec: responses_item.yaml, explore: 1}
types:
  Kind: [text, reasoning, call, other]

inputs:
  item_added: {index: key, kind: Kind, item: any}
  item_delta: {index: key, kind: Kind, words: str}
  part_done: {index: key, kind: Kind, words: str}
  item_done:
    about: Also each item that the closing event lists.
    index: key
    kind: Kind
    item: any
    words: str
    complete: bool
  close: {about: "`response.completed` or `response.incomplete`.", status: str, at_limit: bool}

states:
  streaming:
    - use: unfinished
    - {input: item_added, do: "items[index].add(index, kind, item)"}
    - {input: item_delta, do: "items[index].delta(index, kind, words)"}
    - input: part_done
      if: kind != call
      do: items[index].delta(index, kind, ''); items[index].extend(words)
    - input: part_done
      about: A call's arguments are its only part.
      if: kind == call
      do: items[index].delta(index, kind, ''); items[index].restate(words)
    - input: item_done
      do:
        - items[index].describe(index, kind, item)
        - items[index].restate(words)
        - items[index].conclude(complete)
    - {input: close, if: not at_limit, do: reason = status; items.vouch(); End(reason), to: ended}
    - input: close
      about: What is still open at the token limit was cut off.
      if: at_limit
      do: reason = status; End(reason)
      to: ended

properties:
  only_a_closing_event_ends_it: {always: (state == ended) == seen(close)}
  a_cut_is_no_success: {after: eof, if: state == streaming, then: emitted(Cut)}

examples:
  items may overlap:
    - {send: "item_added(0, text, 'm')", expect: "Open(0, text, 'm')"}
    - {send: "item_added(1, call, 'f')", facts: {named: true}, expect: "Open(1, call, 'f')"}
    - {send: "item_delta(1, call, '{')", expect: "Push(1, '{')"}
    - {send: "item_delta(0, text, 'a')", expect: "Push(0, 'a')"}
    - {send: "part_done(0, text, 'b')", expect: nothing}
    - {send: "part_done(1, call, '[]')", expect: "Restate(1, '[]')"}
    - {send: "close('completed', False)", expect: "Finish(0, 'm', 'a'); Finish(1, 'f', '[]'); End('completed')"}
  an item may appear only when it is done:
    - {send: "item_done(0, text, 'm', 'Hi', True)", facts: {begins: true}, expect: "Open; Push; Finish(0, 'm', 'Hi')"}
  a part may appear only when it is done:
    - {send: "part_done(0, text, 'Hi')", expect: Open; Push}
    - {send: "part_done(1, call, '{}')", expect: nothing, then: "items[1].state == nameless"}
  a blank call is left open at the token limit:
    - {send: "item_done(0, call, 'f', '', True)", facts: {named: true}, expect: Open}
    - {send: "close('incomplete', True)", expect: End('incomplete')}
