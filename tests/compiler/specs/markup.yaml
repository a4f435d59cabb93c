streamspec: 1
scanner: markup
about: Reads <b>bold</b> spans and &name; entities out of text.
initial: plain
patterns:
  open: '<b>'
  close: '\n?</b>'
  entity: '&(?P<name>[a-z]{1,8});'
  other: {regex: '<[^<>]{0,16}>', fallback_of: all}
buffers:
  span: {limit: 5000}
  shown: {collects: Plain}
outputs:
  Plain: {text: fragment}
  Bold: {text: str}
  Entity: {name: str}
rejections:
  Ended: The text has ended.
attributes:
  waiting: A tag may be on its way.
states:
  plain:
    attributes: {waiting: not empty(held)}
    rows:
      - {input: text, do: Plain(text)}
      - {match: open, to: bold}
      - {match: entity, do: Entity(name)}
      - {match: other}
      - {input: eof, do: Plain(held), to: done}
  bold:
    - {input: text, if: not full(span), do: span += text}
    - {input: text, if: full(span), do: Bold(span); span = '', peek: true, to: plain}
    - {match: close, do: Bold(span); span = '', to: plain}
    - {input: eof, about: It was not bold after all., do: span += held, rescan: span, to: rest}
  rest:
    - {input: text, do: Plain(text)}
    - {input: eof, to: done}
  done:
    final: true
    rows: [{input: any, reject: Ended}]
properties:
  ends: {after: eof, then: state == done}
