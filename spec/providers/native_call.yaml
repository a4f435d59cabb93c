streamspec: 2
machine: native_call
private: true
about: >-
  One call that the provider sends in its wire's own form, while markup is being recovered. It is
  kept from the consumer for as long as it may only repeat a recovered call.
initial: unnamed

inputs:
  write: {about: Any addition to the call., change: any}
  name: {about: '`may_repeat` if markup has called this tool.', may_repeat: bool}
  end: {about: '`is_repeat` if markup has delivered this very call.', is_repeat: bool}

outputs:
  Apply: {change: any}
  Keep: {change: any}
  Release: {about: What was kept is applied now.}

defaults:
  - {input: any}

states:
  waiting:
    - {input: write, do: Keep(change)}
    - {input: end, if: is_repeat, to: dropped}
    - {input: end, if: otherwise, do: Release(), to: shown}
  unnamed:
    parent: waiting
    rows:
      - {input: name, if: may_repeat, to: suspect}
      - {input: name, if: otherwise, do: Release(), to: shown}
  suspect: {parent: waiting}
  shown: {final: true, rows: [{input: write, do: Apply(change)}]}
  dropped: {final: true}

properties:
  changes_keep_their_order:
    about: Nothing is applied before what was kept, and nothing is kept after it.
    order: Keep* (Release Apply*)?
  a_repeat_is_never_seen:
    about: The consumer has seen nothing of a call that is dropped.
    always: state != dropped or not (seen(Release) or seen(Apply))
  the_end_settles_it:
    about: A call that has ended no longer waits.
    after: end
    then: state in (shown, dropped)

examples:
  a repeat is dropped:
    - {send: write('start'), expect: Keep('start')}
    - {send: name(True), expect: nothing}
    - {send: end(True), expect: nothing}
    - {send: write('edit'), expect: nothing}
  any other call streams:
    - {send: name(False), expect: Release}
    - {send: write('piece'), expect: Apply('piece')}
  what is written before the name waits for it:
    - {send: write('change')}
    - {send: name(False), expect: Release()}
