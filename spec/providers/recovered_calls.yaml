streamspec: 2
machine: recovered_calls
private: true
about: >-
  Delivers the calls that are recovered from markup, and each of them once. Some servers send a
  call both as markup and natively, in either order, so a call waits while it may be a repeat.
initial: between_calls

options:
  stream_arguments: {type: bool, about: A call is shown while it is being written.}

inputs:
  begin: {about: Markup names a tool., start: any, name: str}
  arguments: {piece: any}
  finish: {about: The markup's call is whole., call: any, name: str}
  lose: {about: 'The markup is cut off, malformed or taken back.'}
  native_begin: {name: str}
  native_finish: {call: any}
  settle: {about: 'At the end, each call that was deferred.', call: any}

outputs:
  Show: {about: The start or a fragment of a call., event: any}
  Complete: {about: The call that is being shown is whole., call: any}
  Withdraw: {about: The call that is being shown is not to run.}
  Whole: {about: A call of which nothing has been shown., call: any}
  HoldNative: {about: The native call is to wait until it is whole.}
  DropNative: {about: Markup has already delivered the native call.}

facts:
  called_natively: {name: str}
  called_in_markup: {name: str}
  repeats_native: {about: 'An unpaired native call has its name and arguments.', call: any}
  repeats_markup: {about: 'An unpaired recovered call has its name and arguments.', call: any}
functions:
  defer: {call: any}
  note_markup: {about: 'Pairs it with an equal native call, or keeps it for one.', call: any}
  note_native: {about: 'Pairs it with an equal recovered call, or keeps it for one.', call: any}

states:
  recovering:
    - {input: native_begin, do: 'if called_in_markup(name): HoldNative()'}
    - {input: native_finish, do: ['if repeats_markup(call): DropNative()', note_native(call)]}
    - {input: settle, do: ['if not repeats_native(call): Whole(call)', note_markup(call)]}
  between_calls:
    parent: recovering
    rows:
      - {input: begin, if: stream_arguments and not called_natively(name), do: Show(start), to: showing}
      - {input: begin, if: otherwise}
      - {input: [arguments, lose]}
      - {input: finish, if: called_natively(name), do: defer(call)}
      - {input: finish, if: otherwise, do: Whole(call); note_markup(call)}
  showing:
    parent: recovering
    rows:
      - {input: arguments, do: Show(piece)}
      - {input: [begin, lose], do: Withdraw(), to: between_calls}
      - input: finish
        to: between_calls
        cases:
          - {if: repeats_native(call), do: Withdraw(); note_markup(call)}
          - {if: otherwise, do: Complete(call); note_markup(call)}

properties:
  a_shown_call_ends_once:
    about: What is shown of a call ends as complete or as withdrawn, and nothing else does.
    order: (Show+ (Complete | Withdraw))*
  only_a_whole_call_is_delivered:
    about: A start, a fragment or a loss never makes a call runnable.
    after: [begin, arguments, lose, native_begin, native_finish]
    then: not emitted(Complete) and not emitted(Whole)
  a_delivered_call_is_remembered:
    about: Each delivered call is noted, so that its native repeat can be dropped.
    after: any
    then: emitted(note_markup) or not (emitted(Complete) or emitted(Whole))
  nothing_is_shown_unless_asked:
    about: Without `stream_arguments`, a call is unseen until it is whole.
    always: stream_arguments or not seen(Show)

examples:
  markup comes first:
    - {send: "finish('call', 'f')", expect: Whole('call')}
    - {send: native_begin('f'), facts: {called_in_markup: true}, expect: HoldNative}
    - {send: native_finish('call'), facts: {repeats_markup: true}, expect: DropNative}
  the native call comes first:
    - {send: native_begin('f'), expect: nothing}
    - {send: "finish('call', 'f')", facts: {called_natively: true}, expect: nothing, effects: defer('call')}
    - {send: settle('call'), facts: {repeats_native: true}, expect: nothing}
  a shown call that is lost is withdrawn:
    options: {stream_arguments: true}
    steps:
      - {send: "begin('start', 'f')", expect: Show('start')}
      - {send: arguments('piece'), expect: Show('piece')}
      - {send: lose(), expect: Withdraw}
  a native call's end does not end the call that is being shown:
    options: {stream_arguments: true}
    steps:
      - {send: "begin('start', 'name')", expect: Show('start')}
      - {send: native_finish('call'), expect: nothing, effects: note_native('call')}
      - {send: "begin('start', 'name')", expect: Withdraw()}
  a call that was not shown is delivered whole:
    - {send: "finish('call', 'name')", expect: Whole('call'), effects: note_markup('call')}
  a call that was shown is completed:
    options: {stream_arguments: true}
    steps:
      - {send: "begin('start', 'name')"}
      - {send: "finish('call', 'name')", expect: Complete('call'), effects: note_markup('call')}
  a deferred call that is settled does not end the one being shown:
    options: {stream_arguments: true}
    steps:
      - {send: "begin('start', 'name')"}
      - {send: settle('call'), expect: Whole('call'), effects: note_markup('call')}
      - {send: "begin('start', 'name')", expect: Withdraw()}
  a shown call that repeats a native one is withdrawn:
    options: {stream_arguments: true}
    steps:
      - {send: "begin('start', 'name')"}
      - {send: "finish('call', 'name')", facts: {repeats_native: true}, expect: Withdraw(), effects: note_markup('call')}
  a native call's start does not end the call that is being shown:
    options: {stream_arguments: true}
    steps:
      - {send: "begin('start', 'name')"}
      - {send: native_begin('name'), expect: nothing}
      - {send: "begin('start', 'name')", expect: Withdraw()}
