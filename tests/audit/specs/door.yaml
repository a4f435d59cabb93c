streamspec: 1
machine: door
about: A door that rings its alarm on the third wrong code.
initial: locked
options:
  chimes: bool
registers:
  misses: 0..2
buffers: [typed]
slots:
  last_visitor: str
inputs:
  press: {digits: str}
  enter: {visitor: str}
  shut: {}
outputs:
  Chime: {only_if: chimes}
  Opened: {visitor: str, code: str}
  Alarm: {}
rejections:
  Jammed: The alarm has jammed the door.
facts:
  is_right: {code: str}
functions:
  log: {visitor: str}
attributes:
  passable: Someone can walk through.
states:
  locked:
    - {input: press, do: typed += digits}
    - input: enter
      if: is_right(typed)
      do: log(visitor); Opened(visitor, typed); Chime(); typed = ''; misses = 0; last_visitor = visitor
      to: open
    - {input: enter, if: not is_right(typed) and misses < 2, do: misses += 1; typed = ''}
    - {input: enter, if: otherwise, do: Alarm(), to: jammed}
    - {input: shut}
  open:
    attributes: {passable: true}
    rows:
      - {input: [press, enter]}
      - {input: shut, do: typed = '', to: locked}
  jammed:
    final: true
    rows: [{input: any, reject: Jammed}]
properties:
  nothing_opens_after_the_alarm: {never: Alarm Opened}
  shutting_locks: {after: shut, if: passable, then: state == locked}
examples:
  the right code opens it:
    - {send: press('12'), expect: nothing}
    - {send: enter('Guest'), facts: {is_right: true}, expect: "Opened('Guest', '12')", state: open}
