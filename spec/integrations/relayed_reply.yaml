streamspec: 2
machine: relayed_reply
private: true
about: >-
  How a repaired reply ends for the client. A client takes any finish reason, and often the mere
  end of the body, for a whole answer. So a reply that lost a call gets no reason, and one that
  lost a call, failed or was cut ends with the wire's error.
initial: streaming

types:
  Ending: [normal, cut, failed]
  Form: [as_sent, tool_calls, withheld]
  Cause: [truncated, lost_call, failure]
options:
  lenient: {type: bool, about: "The caller asks what was lost, as with `recover_dsml`."}
registers:
  called: {type: bool, about: A call has been recovered.}
  lost: {type: bool, about: Some markup made no call.}
  failing: {type: bool, about: A finish reason reported a failure.}

inputs:
  recover: {about: Markup has become a call.}
  lose: {}
  finish: {about: The provider has given a finish reason., ending: Ending}
  done: {about: The provider has announced the end of the stream.}
  eof: {}
  abort: {about: "An error has reached the client, so it needs no other."}

outputs:
  Reason: {form: Form}
  Fail: {cause: Cause}

attributes:
  over: The client has had the end of the reply, or its error.

groups:
  open:
    - {input: recover, do: called = True}
    - {input: lose, do: lost = True}
    - {input: finish, if: ending == failed, do: failing = True; Reason(as_sent), to: stopped}
    - {input: finish, if: ending != failed and lost and not lenient, do: Reason(withheld), to: stopped}
    - input: finish
      if: ending == normal and called and (lenient or not lost)
      do: Reason(tool_calls)
      to: stopped
    - {input: finish, if: otherwise, do: Reason(as_sent), to: stopped}
    - {input: abort, to: ended}

states:
  streaming:
    about: No finish reason has come.
    rows:
      - use: open
      - {input: eof, if: not lenient, do: Fail(truncated), to: ended}
      - {input: eof, if: lenient, to: ended}
      - {input: done, if: not lenient and lost, do: Fail(lost_call), to: ended}
      - input: done
        about: An end with no reason is a normal one.
        if: called and (lenient or not lost)
        do: Reason(tool_calls)
        to: ended
      - {input: done, if: otherwise, to: ended}
  stopped:
    about: Usage may still follow, so an error waits for the end.
    rows:
      - use: open
      - {input: [done, eof], if: not lenient and failing, do: Fail(failure), to: ended}
      - {input: [done, eof], if: not lenient and not failing and lost, do: Fail(lost_call), to: ended}
      - {input: [done, eof], if: otherwise, to: ended}
  ended:
    final: true
    attributes: {over: true}
    rows: [{input: any}]

properties:
  a_cut_is_an_error:
    about: A reply that the provider never ended does not end cleanly.
    after: eof
    if: not lenient and state == streaming
    then: emitted(Fail)
  a_loss_is_an_error:
    about: However the stream ends, the client hears of a lost call or a failure.
    after: [done, eof]
    if: not lenient and not over and (lost or failing)
    then: emitted(Fail)
  no_error_without_a_cause:
    about: A reply that the provider ended, and that lost nothing, ends cleanly.
    after: [done, eof]
    if: state == stopped and not lost and not failing
    then: not emitted()
  an_error_comes_last:
    about: Nothing follows the one error.
    order: Reason* Fail

examples:
  a recovered call turns a stop into tool calls, and no other reason:
    - {send: finish(normal), expect: Reason(as_sent)}
    - {send: recover()}
    - {send: finish(cut), expect: Reason(as_sent)}
    - {send: finish(normal), expect: Reason(tool_calls)}
    - {send: eof(), expect: nothing, state: ended}
  a lost call takes the reason away:
    - {send: recover()}
    - {send: lose()}
    - {send: finish(normal), expect: Reason(withheld), state: stopped}
    - {send: done(), expect: Fail(lost_call)}
    - {send: eof(), expect: nothing}
  a failure outranks the loss that it caused:
    - {send: lose()}
    - {send: finish(failed), expect: Reason(as_sent), state: stopped}
    - {send: done(), expect: Fail(failure)}
  a cut outranks it too:
    - {send: lose()}
    - {send: eof(), expect: Fail(truncated), state: ended}
  an end with no reason is clean:
    - {send: done(), expect: nothing, state: ended}
  an end with no reason tells of calls:
    - {send: recover()}
    - {send: done(), expect: Reason(tool_calls), state: ended}
  an end with no reason tells of a loss:
    - {send: lose()}
    - {send: done(), expect: Fail(lost_call), state: ended}
  the provider's own error is enough:
    - {send: abort(), state: ended}
    - {send: eof(), expect: nothing}
  a lenient reply never fails:
    options: {lenient: true}
    steps:
      - {send: lose()}
      - {send: finish(normal), expect: Reason(as_sent)}
      - {send: eof(), expect: nothing}
  a lenient reply is over at the end of the body:
    options: {lenient: true}
    steps:
      - {send: eof(), then: over}
  a call that is lost after the finish still fails the reply:
    - {send: finish('normal')}
    - {send: lose()}
    - {send: eof(), expect: Fail('lost_call')}
  a finish after a recovered call stops the reply, and the sentinel adds nothing:
    - {send: recover()}
    - {send: finish('normal'), then: not over}
    - {send: done(), expect: nothing}
