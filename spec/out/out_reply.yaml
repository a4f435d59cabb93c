streamspec: 2
machine: out_reply
about: One reply, from its first frame to its end or its failure. Whichever comes first stands.
initial: reading

slots:
  failure: any

inputs:
  end: {about: The decoder has ended the reply.}
  fail: {error: any}
  exhaust: {about: 'There are no more frames, and the decoder has had its last step.'}
  result: {about: The consumer asks for the response.}

outputs:
  Failure: {about: There is no response., error: any}

rejections:
  Unfinished: The reply has not ended; call finish() first.

functions:
  truncated: {about: The error for a cut stream., gives: any}

attributes:
  wants_frames: The decoder still has steps to take.

states:
  reading:
    attributes: {wants_frames: true}
    rows:
      - {input: end, to: ended}
      - {input: fail, do: failure = error, to: failed}
      - {input: exhaust, do: failure = truncated(), to: failed}
      - {input: result, reject: Unfinished}
  ended:
    final: true
    rows: [{input: any}]
  failed:
    final: true
    rows:
      - {input: result, do: Failure(failure)}
      - {input: any}

properties:
  only_the_provider_ends_a_reply:
    about: A reply has a response only if the decoder ended it.
    always: state != ended or seen(end)
  a_failed_reply_has_no_response:
    about: Asking a failed reply for its response gives its error.
    after: result
    if: state == failed
    then: emitted(Failure)
  no_frame_is_read_after_the_outcome:
    about: After an end, a failure or the last frame, no more frames are wanted.
    after: [end, fail, exhaust]
    then: not wants_frames

examples:
  an ended reply has a response, whatever follows:
    - {send: result(), refused: Unfinished, then: wants_frames}
    - {send: end()}
    - {send: exhaust()}
    - {send: fail('late')}
    - {send: result(), expect: nothing}
  a reply with no end is truncated:
    - {send: exhaust()}
    - {send: result(), expect: "Failure('truncated()')"}
  the first failure stands:
    - {send: fail('first')}
    - {send: fail('second')}
    - {send: exhaust()}
    - {send: result(), expect: Failure('first')}
