streamspec: 1
machine: seat
initial: free
slots:
  guest: str
inputs:
  sit: {name: str}
  leave: {}
outputs:
  Sat: {name: str}
  Left: {name: str}
rejections:
  Taken: The seat is taken.
states:
  free:
    - {input: sit, do: guest = name; Sat(name), to: taken}
    - {input: leave}
  taken:
    - {input: sit, reject: Taken}
    - {input: leave, do: Left(guest), to: left}
  left:
    final: true
    rows: [{input: any, reject: Taken}]
