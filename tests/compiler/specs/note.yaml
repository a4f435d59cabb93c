streamspec: 1
machine: note
about: A note streams once it has a title.
initial: untitled
buffers: [body]
inputs:
  title: {given: str}
  write: {words: str}
  close: {}
outputs:
  Start: {title: str}
  Delta: {text: fragment}
  End: {text: str}
rejections:
  Closed: The note has been closed.
states:
  untitled:
    - {input: write, do: body += words}
    - {input: title, if: empty(given)}
    - {input: title, if: otherwise, do: Start(given); Delta(body), to: live}
    - {input: close, to: closed}
  live:
    - {input: write, do: body += words; Delta(words)}
    - {input: title, about: The first title stays.}
    - {input: close, do: End(body), to: closed}
  closed:
    final: true
    rows: [{input: any, reject: Closed}]
properties:
  starts_first: {order: Start Delta* End}
  can_close: {can_reach: state == closed}
examples:
  early words wait for the title:
    - {send: write('a'), expect: nothing}
    - {send: title('T'), expect: Start('T'); Delta('a'), state: live}
