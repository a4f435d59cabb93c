streamspec: 2
machine: out_writer
about: >-
  A decoder's right to write. It lasts for one decode step, or until the decoder ends the reply, and
  the step must return the flow that matches what it did.
initial: writable

inputs:
  write: {about: Any method of the writer is called.}
  end: {about: The decoder has ended the reply.}
  returned:
    about: The step is over. `own_end` is what this writer's `end` returned.
    flow: [more, own_end, other_end, no_flow]
  raised: {about: The step has raised an exception.}

outputs:
  Done: {about: The reply has ended.}
  Misuse: {about: The decoder broke the protocol., problem: str}

rejections:
  AfterEnd: The reply has ended, so nothing more can be written.
  AfterStep: A writer cannot be used after the decode step that it was given to.

states:
  in_step:
    - {input: raised, to: revoked}
    - input: returned
      if: flow == no_flow
      do: Misuse('returned something other than Flow.More or the result of out.end()')
      to: revoked
  writable:
    parent: in_step
    rows:
      - {input: write}
      - {input: end, to: ended}
      - {input: returned, if: flow == more, to: revoked}
      - input: returned
        if: flow in (own_end, other_end)
        do: Misuse('returned Ended without ending this reply')
        to: revoked
  ended:
    parent: in_step
    rows:
      - {input: [write, end], reject: AfterEnd}
      - {input: returned, if: flow == own_end, do: Done(), to: revoked}
      - input: returned
        if: flow in (more, other_end)
        do: Misuse('called out.end() but did not return its result')
        to: revoked
  revoked:
    final: true
    rows: [{input: any, reject: AfterStep}]

properties:
  nothing_is_written_after_the_end_or_the_step:
    about: No write is accepted after `end`, or after the step has returned or raised.
    order: write* end? (returned | raised)
  only_end_ends_the_reply:
    about: A step ends the reply only if it called this writer's `end`.
    always: not seen(Done) or seen(end)
  a_step_always_revokes:
    about: However a step ends, its writer is revoked.
    after: [returned, raised]
    then: state == revoked

examples:
  a step writes and asks for more:
    - {send: write(), expect: nothing}
    - {send: returned(more), expect: nothing}
    - {send: write(), refused: AfterStep}
  a step ends the reply:
    - {send: end(), expect: nothing}
    - {send: write(), refused: AfterEnd}
    - {send: end(), refused: AfterEnd}
    - {send: returned(own_end), expect: Done}
  more after the end is a mistake:
    - {send: end()}
    - {send: returned(more), expect: Misuse('called out.end() but did not return its result')}
  so is the end of another reply:
    - {send: returned(other_end), expect: Misuse('returned Ended without ending this reply')}
  even after this one has ended:
    - {send: end()}
    - {send: returned(other_end), expect: Misuse}
  and so is returning no flow:
    - {send: returned(no_flow), expect: Misuse('returned something other than Flow.More or the result of out.end()')}
