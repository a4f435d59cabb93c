streamspec: 1
machine: gemini
about: >-
  The order of a Gemini stream. Each input is one part, or the finish reason, of a chunk's first
  candidate. Only the end of the body ends the reply, since content may follow a `STOP`.
include: [../parts/provider_end.yaml]
initial: streaming

inputs:
  words: {about: A part with text., text: str, thought: bool, signature: str, part: any}
  whole: {about: "A call, an image, or any other part without text.", part: any}
  finish: {given: str, report: any}
  blocked: {about: The prompt was refused., report: any}

outputs:
  Run: {about: Text that joins the text of its kind before it., text: fragment, thought: bool}
  Part: {about: "A block of its own, kept as it was sent.", part: any}

patterns:
  failure: MALFORMED_FUNCTION_CALL

groups:
  content:
    - {input: words, if: empty(signature), do: "Run(text, thought)"}
    - input: words
      about: A signature is valid only on the part that it came with, even an empty one.
      if: not empty(signature)
      do: Part(part)
    - {input: whole, do: Part(part)}
    - {input: finish, if: empty(given)}
    - {input: finish, if: "not empty(given) and matches(given, failure)", do: Fail(report), to: failed}
    - {input: finish, if: otherwise, do: reason = given, to: stopped}
    - {input: blocked, do: Fail(report), to: failed}

states:
  streaming:
    about: No finish reason has come.
    rows: [{use: content}, {use: unfinished}]
  stopped:
    about: A finish reason has come.
    rows:
      - use: content
      - use: may_fail
      - {input: eof, do: End(reason), to: ended}

properties:
  only_a_reason_ends_it: {always: state != ended or seen(finish)}
  a_cut_is_no_success: {after: eof, if: state == streaming, then: emitted(Cut)}
  content_is_no_reason: {after: [words, whole], if: state == streaming, then: state == streaming}
  a_reason_stands: {after: [words, whole, finish], if: state == stopped, then: state != streaming}
  a_blocked_prompt_fails: {after: blocked, then: refused or state == failed}

examples:
  content may follow a stop:
    - {send: "words('hm', True, '', 'part')", expect: "Run('hm', True)"}
    - {send: "finish('STOP', None)", expect: nothing, state: stopped}
    - {send: whole('code'), expect: Part('code')}
    - {send: "finish('MAX_TOKENS', None)"}
    - {send: "finish('', None)"}
    - {send: eof(), expect: End('MAX_TOKENS')}
  a signed part stands alone:
    - {send: "words('', False, 'c2ln', 'part')", expect: Part('part')}
    - {send: "finish('', None)", state: streaming}
  a malformed call is a failure:
    - {send: "finish('MALFORMED_FUNCTION_CALL', 'why')", expect: Fail('why')}
