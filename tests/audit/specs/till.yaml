streamspec: 2
machine: till
initial: idle
slots: {total: int}
inputs: {scan: {price: int}, pay: {amount: int}, cancel: {}}
outputs: {Light: {on: bool}, Change: {amount: int}, Refund: {amount: int}}
rejections: {NotNow: The till cannot do that now.}
guards:
  covers(sum): sum >= total
actions:
  add(price): |
    total += price
    if price < 0: Refund(0 - price)
defaults: [{input: any, reject: NotNow}]
states:
  idle: [{input: scan, do: add(price), to: scanning}]
  sale:
    entry: Light(True)
    exit: Light(False); total = 0
    rows:
      - {input: cancel, to: idle}
      - {input: pay, if: covers(amount), do: Change(amount - total), to: idle}
      - {input: pay, if: otherwise, do: total -= amount, to: paying}
  scanning: {parent: sale, rows: [{input: scan, do: add(price)}]}
  paying: {parent: sale, except: [cancel]}
examples:
  paid in two goes:
    - {send: scan(5), expect: Light(True)}
    - {send: pay(2), state: paying}
    - {send: cancel(), refused: NotNow}
    - {send: pay(4), expect: Change(1); Light(False)}
  a refund: [{send: scan(-1)}, {send: scan(-2), expect: Refund(2)}]
