streamspec: 2
machine: responses_progress
private: true
about: How much a Responses stream has said of one item, which tells a repeat from a new item.
initial: unseen

inputs:
  content: {}
  added: {}
  done: {}

states:
  unseen: [{input: content, to: unannounced}, {input: added, to: announced}, {input: done, to: finished}]
  unannounced: [{input: content}, {input: added, to: announced}, {input: done, to: finished}]
  announced: [{input: [content, added]}, {input: done, to: finished}]
  finished: {final: true, rows: [{input: any}]}

properties:
  done_is_remembered:
    about: An item is finished exactly if it has been done.
    always: (state == finished) == seen(done)

examples:
  content may come before the announcement:
    - {send: content(), state: unannounced}
    - {send: content(), state: unannounced}
    - {send: added(), state: announced}
  nothing after the announcement undoes it:
    - {send: added(), state: announced}
    - {send: content(), state: announced}
    - {send: added(), state: announced}
