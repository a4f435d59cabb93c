streamspec: 1
# The three ways in which a provider's stream ends. Each wire says when it may end well.
slots:
  reason: {type: str, about: The latest finish reason as the provider spelt it.}
inputs:
  error: {about: The provider reports a failure., report: any}
  eof: {about: The body has no more events.}
outputs:
  End: {about: The provider has ended the reply., reason: str}
  Fail: {report: any}
  Cut: {about: The body ran out before the provider ended the reply.}
rejections:
  Over: The stream is over.
groups:
  may_fail:
    - {input: error, do: Fail(report), to: failed}
  unfinished:
    - use: may_fail
    - {input: eof, do: Cut(), to: truncated}
states:
  ended: {final: true, rows: [{input: any, reject: Over}]}
  failed: {final: true, rows: [{input: any, reject: Over}]}
  truncated: {final: true, rows: [{input: any, reject: Over}]}
properties:
  ends_once: {never: (End | Fail | Cut) .}
  an_error_is_never_a_success: {after: error, then: refused or (emitted(Fail) and state == failed)}
  the_body_settles_it: {after: eof, then: "state in (ended, failed, truncated)"}
  ended_means_end: {always: (state == ended) == seen(End)}
  truncated_means_cut: {always: (state == truncated) == seen(Cut)}
  failed_means_fail: {always: (state == failed) == seen(Fail)}
