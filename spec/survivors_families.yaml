# The mutants of the four families, their parts and their formats that are left to survive.

- reason: >-
    It changes only a stand-in spelling. A format that has this marker spells it itself.
  mutants:
    - "call_markers.yaml: stop: drop the last character of `<tool_stop>`"
    - "call_markers.yaml: hidden_frame: drop the last character of `<hidden>`"
    - "call_markers.yaml: first_hidden_frame: drop the last character of `<unseen>`"
    - "call_markers.yaml: next_call: drop the alternative `\\{\"next\"`"
    - "call_markers.yaml: next_call: drop the last character of `\\{\"next\"`"
    - "call_markers.yaml: next_call: drop the last character of `next!`"

- reason: >-
    No spelling of the think closer holds a character that JSON escapes.
  mutants:
    - "json_calls.yaml: raw_body: think_close if not rehearsing: no escaped() in `write(escaped(text))`"

- reason: >-
    No stand-in key holds a character that JSON escapes, and a row's mutant is tried only in its
    family. Real keys can, and an example of gemma4 and one of minimax-m3 pin that they are escaped.
  mutants:
    - "literal_calls.yaml: write_key(named): no escaped() in `write(f'\"{escaped(named)}\": ')`"
    - "nested_calls.yaml: open_element(named): no escaped() in `write(f'{separator}\"{escaped(named)}\": ')`"

- reason: >-
    The other state hands the text straight on to the same row or state, and emits nothing on the way.
  mutants:
    - "call_blocks.yaml: heading: text if rehearsing: go to after_block"
    - "frames.yaml: hidden: frame: go to prose"
    - "json_bodies.yaml: closing: list_close otherwise: go to unmarked"

- reason: >-
    The pattern matches only at the end of the output, which both states treat alike.
  mutants:
    - "frames.yaml: span: last_frames: go to fence_line"

- reason: >-
    The layer is set whenever JSON opens. The reset on leaving a call only spares the checker states.
  mutants:
    - "json_bodies.yaml: take_envelope(): drop `layer = bare`"
    - "json_bodies.yaml: take_envelope(): quoted for bare in `layer = bare`"

- reason: >-
    The depth is still 1, because the brace that closed the arguments was not counted.
  mutants:
    - "json_bodies.yaml: envelope_end: text: drop `depth = 1`"

- reason: >-
    The value was too long, so its call is lost and emits nothing more. Leaving the call drops it too.
  mutants:
    - "raw_values.yaml: end_raw(): drop `drop(raw)` (2)"

- reason: >-
    A half-written tag counts as markup one character sooner: for `greedy`, and for whether an output
    that ends there is incomplete. The exact character is a matter of taste. Each word has an example,
    and `<cal` shows that less is text.
  mutants:
    - "call_markers.yaml: marked: drop the last character of `tool`"
    - "call_markers.yaml: marked: drop the last character of `TOOL`"
    - "call_markers.yaml: marked: drop the last character of `function`"
    - "call_markers.yaml: marked: drop the last character of `invoke`"
    - "call_markers.yaml: marked: drop the last character of `action`"
    - "call_markers.yaml: marked: drop the last character of `ACTION`"
    - "call_markers.yaml: marked: drop the last character of `\\|>`"
    - "call_markers.yaml: marked: drop the last character of `\\[TOOL`"
    - "muse.yaml: marked: drop the last character of `<atem:`"
    - "muse.yaml: marked: drop the last character of `<\\|[a-z]{1,7}\\|>`"
    - "muse.yaml: marked: drop the last character of ` ?to={tool_name}<\\|`"

- reason: >-
    It shows only in a half-written tag that has such a word after a blank, as a stray
    `<parameter name="tool` has. Either reading of that is sound.
  mutants:
    - "call_markers.yaml: marked: any character for `[^\\n ]`"

- reason: >-
    The `>` is then dropped with the hidden message. Only a token that breaks off at its last
    character is read differently.
  mutants:
    - "muse.yaml: first_hidden_frame: drop the last character of ` ?to=developer<\\|message\\|>`"

- reason: >-
    The blank is never part of the held text when this is asked: at the end of the output, it is
    first read as a leading blank.
  mutants:
    - "muse.yaml: marked: drop ` ?`"
