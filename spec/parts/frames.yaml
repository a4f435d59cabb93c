streamspec: 2
about: >-
  The markup that some formats put round their messages. It never reaches the answer, and the
  start of another message ends thinking.
include: [call_markers.yaml, thinking.yaml]

patterns:
  last_frames: {regex: '(?:{frame}){1,2}{stop}?{gap}{no_more}', fallback_of: [stop_token]}
slots:
  thoughts_begun: int
  frames_open: int

groups:
  frames:
    - {match: frame, do: [drop(text), 'if thinking: stop_thinking()'], to: answer_start}
    - {match: hidden_frame, do: [drop(text), 'if thinking: stop_thinking()'], to: hidden}
    - match: think_again
      cases:
        - {if: thinking, do: drop(text), to: thinking}
        - {if: not thinking and (think_tags or thoughts_begun > 0), do: drop(text); start_thinking(), to: thinking}
        - {if: otherwise, do: Text(text), to: prose}
  first_frame:
    - {match: first_frame, do: drop(text); frames_open += 1, to: line}

states:
  opening:
    - {use: first_frame}
    - {match: first_hidden_frame, do: drop(text), to: hidden}
  answer_start: [{use: first_frame}]
  thinking: {entry: thoughts_begun += 1, rows: [{use: frames}]}
  in_answer:
    - {use: frames}
    - {match: last_frame, if: frames_open > 0, do: drop(text); frames_open -= 1}
    - {match: last_frame, if: otherwise, do: Text(text), to: prose}
  quoting: [{match: last_frames, about: Code that is left open does not keep them., do: drop(text)}]
  hidden:
    - {input: text, do: drop(text)}
    - {match: [frame, hidden_frame, think_again], peek: true, to: line}
    - {input: eof, do: drop(held), to: done}
