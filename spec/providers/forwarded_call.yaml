streamspec: 2
machine: forwarded_call
private: true
about: One tool call of a reply, on its way into wire events or turn events.
initial: unseen

slots:
  at: int

inputs:
  start: {part: int, is_live: bool}
  arguments: {text: str}
  end: {about: A call that is not `kept` is no part of the reply., kept: bool}
  release: {about: Every earlier call has been sent.}

outputs:
  SendStart: {part: int}
  SendArguments: {part: int, text: fragment}
  SendEnd: {part: int}
  Released: {about: The next call may follow.}

defaults:
  - {input: any}

states:
  unseen:
    - {input: start, if: is_live, do: at = part; SendStart(at), to: live}
    - {input: start, if: otherwise, do: at = part, to: held}
  live:
    - {input: arguments, do: 'SendArguments(at, text)'}
    - {input: end, about: What has been started must end., to: ending}
  held:
    - {input: end, if: kept, to: whole}
    - {input: end, if: otherwise, to: withdrawn}
  ending: [{input: release, do: SendEnd(at); Released(), to: sent}]
  whole: [{input: release, do: SendStart(at); SendEnd(at); Released(), to: sent}]
  withdrawn: [{input: release, do: Released(), to: sent}]
  sent: {final: true}

properties:
  a_call_is_sent_whole_or_not_at_all:
    about: The receiver sees nothing of a call, or one start, its arguments and one end.
    order: (SendStart SendArguments* SendEnd)? Released
    whole: true
  no_end_before_its_end:
    about: A call's end is sent only after the reply has ended it.
    always: seen(end) or not seen(SendEnd)

examples:
  a live call is sent as it comes, under its own index:
    - {send: 'start(4, True)', expect: SendStart(4)}
    - {send: arguments('text'), expect: "SendArguments(4, 'text')"}
  a held call is sent whole when it is released:
    - {send: 'start(4, False)'}
    - {send: end(True)}
    - {send: release(), expect: SendStart(4); SendEnd(4); Released()}
  a live call's end is sent when it is released:
    - {send: 'start(4, True)'}
    - {send: end(False)}
    - {send: release(), expect: SendEnd(4); Released()}
