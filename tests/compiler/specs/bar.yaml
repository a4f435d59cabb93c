streamspec: 1
machine: bar
about: Keeps a tab for each guest, and settles them all at closing time.
initial: serving
children:
  tabs: {spec: tab.yaml, explore: 2}
options:
  announces: bool
registers:
  latest: key?
slots:
  served: int
inputs:
  enter: {}
  order: {guest: 'key?', drink: str}
  leave: {guest: key}
  close: {}
outputs:
  Welcome: {guest: int, only_if: announces}
rejections:
  Closed: The bar is closed.
  Nobody: Nobody has come in.
functions:
  next_guest: {gives: key}
  ring: {}
states:
  serving:
    - input: enter
      do: latest = next_guest(); tabs[latest].open(); Welcome(latest)
    - {input: order, if: guest is not None, do: 'tabs[guest].order(drink); served += 1'}
    - {input: order, if: guest is None and latest is not None, do: 'tabs[latest].order(drink)'}
    - {input: order, if: otherwise, reject: Nobody}
    - {input: leave, if: 'tabs[guest].state == running', do: 'tabs[guest].pay(); del tabs[guest]'}
    - {input: leave, if: 'tabs[guest].state != running and guest == latest', do: latest = None}
    - {input: leave, if: otherwise}
    - {input: close, do: ring(); tabs.pay(), to: closed}
  closed:
    final: true
    rows: [{input: any, reject: Closed}]
properties:
  everyone_pays: {always: 'state != closed or every(tabs, state == paid)'}
  nothing_after_the_bell: {never: ring Bill* Poured}
examples:
  tabs are settled oldest first:
    - {send: enter()}
    - {send: enter()}
    - {send: "order(None, 'tea')", expect: "Poured(Order('tea', None))"}
    - {send: "order(100, 'ale')"}
    - {send: "order(7, 'gin')", refused: NoTab}
    - {send: close(), effects: ring, expect: "Bill('ale', _); Bill('tea', 'price(tea)')"}
