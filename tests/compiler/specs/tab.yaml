streamspec: 1
machine: tab
about: One guest's tab at a bar.
initial: unopened
types:
  Order: {drink: str, note: 'str?'}
registers:
  rounds: 0..2
buffers:
  drinks: {limit: 5}
inputs:
  open: {}
  order: {drink: str}
  pay: {}
outputs:
  Poured: {order: Order}
  Bill: {drinks: fragment, total: int}
rejections:
  NoTab: The guest has no open tab.
  CutOff: The guest has had enough.
functions:
  price: {drinks: str, gives: int}
states:
  unopened:
    - {input: open, to: running}
    - {input: order, reject: NoTab}
    - {input: pay}
  running:
    - {input: open}
    - input: order
      if: rounds < 2 and not full(drinks)
      do: rounds += 1; drinks += drink; Poured(Order(drink, None))
    - {input: order, if: otherwise, reject: CutOff}
    - {input: pay, do: 'Bill(drinks, price(drinks))', to: paid}
  paid:
    final: true
    rows: [{input: any, reject: NoTab}]
properties:
  billed_last: {order: Poured* Bill?}
