streamspec: 2
about: The three ways in which a provider's stream ends. Each wire says when it may end well.

types:
  FailedFinish: {about: The report of a failure that came only as a finish reason., reason: str}
registers:
  has_bad_reason: {type: bool, about: The latest finish reason reports a failure.}
slots:
  reason: {type: str, about: The latest finish reason as the provider spelt it.}

markers:
  failure:
    about: The finish reasons that report a failure, on any wire, since gateways pass them on.
    text: [
      error, network_error, abort, repetition, insufficient_system_resource, failed, cancelled,
      schema_enforcement_failed, malformed_function_call, malformed_response, unexpected_tool_call,
      ERROR, MALFORMED_FUNCTION_CALL, MALFORMED_RESPONSE, UNEXPECTED_TOOL_CALL, TOO_MANY_TOOL_CALLS,
      MISSING_THOUGHT_SIGNATURE, PUP_LIMITED_DISABLED, NO_IMAGE, IMAGE_OTHER]

inputs:
  error: {about: The provider reports a failure., report: any}
  cause: {about: 'A second reason beside the finish reason, such as the one that a gateway was given.', given: str}
  torn: {about: The body ends inside an event., may_hold_content: bool}
  eof: {about: The body has no more events.}

outputs:
  End: {about: The provider has ended the reply., reason: str}
  Fail: {report: any}
  Cut: {about: The body ran out before the provider ended the reply.}

rejections:
  Over: The stream is over.

guards:
  reports_failure(word): not empty(word) and matches(word, failure)
actions:
  hear(word): has_bad_reason = reports_failure(word)

states:
  reading:
    about: A wire's own states are inside this one.
    rows:
      - {input: error, do: Fail(report), to: failed}
      - input: cause
        do: hear(given)
        cases: [{if: reports_failure(given), do: Fail(FailedFinish(given)), to: failed}, {if: otherwise}]
      - {input: torn, if: may_hold_content, do: Cut(), to: truncated}
      - {input: torn, if: otherwise}
      - {input: eof, do: Cut(), to: truncated}
  ended: {final: true, rows: [{input: any, reject: Over}]}
  failed: {final: true, rows: [{input: any, reject: Over}]}
  truncated: {final: true, rows: [{input: any, reject: Over}]}

properties:
  ends_once:
    about: Nothing follows the end, a failure or a cut.
    never: (End | Fail | Cut) .
  an_error_fails_the_reply:
    about: An error event fails the reply, even after a finish reason.
    after: error
    then: refused or emitted(Fail)
  a_reported_failure_is_never_a_success:
    about: After an error event, or a finish reason that reports a failure, the reply has failed.
    always: state == failed or not (seen(error) or has_bad_reason)
  the_body_settles_it:
    about: When the body runs out, the reply has ended, failed or been cut.
    after: eof
    then: state in (ended, failed, truncated)
  the_state_tells_the_outcome:
    about: Each final state is entered with its own output, and with no other.
    always: >-
      (state == ended) == seen(End) and (state == failed) == seen(Fail)
      and (state == truncated) == seen(Cut)

examples:
  a second reason may report a failure:
    - {send: cause('STOP'), expect: nothing}
    - {send: cause('MALFORMED_FUNCTION_CALL'), expect: Fail, state: failed}
