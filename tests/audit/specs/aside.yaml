streamspec: 1
scanner: aside
about: Separates remarks in double brackets from the text round them.
initial: prose
patterns:
  opener: '\(\('
  closer: '\){2,3}'
  blank: ' '
buffers: [remark]
outputs:
  Text: {text: fragment}
  Remark: {text: str}
attributes:
  unsure: An opener may be arriving.
states:
  prose:
    attributes: {unsure: not empty(held)}
    rows:
      - {input: text, do: Text(text)}
      - {match: opener, to: padding}
      - {input: eof, do: Text(held), to: done}
  padding:
    cluster: remark
    rows:
      - {match: blank}
      - {input: text, peek: true, to: inside}
      - {input: eof, to: done}
  inside:
    cluster: remark
    rows:
      - {input: text, do: remark += text}
      - {match: closer, do: Remark(remark); remark = '', to: prose}
      - {input: eof, do: remark += held, rescan: remark, to: unclosed}
  unclosed:
    - {input: text, do: Text(text)}
    - {input: eof, to: done}
  done: {final: true, rows: [{input: any}]}
examples:
  a remark is taken out:
    - {text: 'a (( b', expect: Text('a '), state: inside}
    - {text: ')) c', expect: Remark('b'); Text(' c')}
    - {send: eof(), state: done}
