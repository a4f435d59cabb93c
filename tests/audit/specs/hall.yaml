streamspec: 1
machine: hall
about: Seats, each of which is taken once.
initial: admitting
children:
  seats: {spec: seat.yaml, explore: 2}
registers:
  newest: key?
inputs:
  admit: {name: str}
  take: {seat: key, name: str}
  undo: {}
  close: {}
outputs:
  Closed: {}
rejections:
  TooLate: The hall has closed.
functions:
  free_seat: {gives: key}
states:
  admitting:
    - {input: admit, do: 'newest = free_seat(); seats[newest].sit(name)'}
    - {input: take, do: 'seats[seat].sit(name)'}
    - {input: undo, if: newest is not None, do: 'seats[newest].leave(); del seats[newest]; newest = None'}
    - {input: undo, if: otherwise}
    - {input: close, do: seats.leave(); Closed(), to: closed}
  closed:
    final: true
    rows: [{input: any, reject: TooLate}]
properties:
  everyone_leaves: {always: 'state != closed or every(seats, state == left)'}
  closing_comes_last: {order: (Sat | Left)* Closed, whole: true}
examples:
  guests leave in the order they came:
    - {send: admit('A'), expect: Sat('A')}
    - {send: "take(7, 'B')", expect: Sat('B')}
    - {send: "take(7, 'C')", refused: Taken}
    - {send: close(), expect: Left('A'); Left('B'); Closed()}
