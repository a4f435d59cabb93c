- reason: >-
    Not equivalent, but no example can show it. Only the host adds to `arguments` while a call has
    parameters, and examples run with no host, so there it is always `{}`.
  mutants:
    - "parameters.yaml: begin_value(): {} for arguments in `form = form_of(Call(tool, arguments), parameter, tag)`"
    - "parameters.yaml: close_value(): {} for arguments in `put_string(Call(tool, arguments), parameter, value)`"
    - "parameters.yaml: close_value(): {} for arguments in `put_json(Call(tool, arguments), parameter, value)`"
    - "parameters.yaml: close_value(): {} for arguments in `settled = put_either(Call(tool, arguments), parameter, tag, value)`"

- reason: DSML has no call ids, so `call_id` is always `None` in it.
  mutants:
    - "tool_calls.yaml: begin_call(named): drop `call_id = None`"
    - "tool_calls.yaml: end_call(): None for call_id in `CallEnd(index, Call(tool, arguments, call_id))`"
    - "tool_calls.yaml: end_call(): None for call_id in `deliver(Call(tool, arguments, call_id))`"

- reason: The pattern is only tried on one matched tag, which has no closing bracket before its end.
  mutants:
    - "dsml_tags.yaml: whole_tag: any character for `[^>〉＞]`"
    - "dsml_tags.yaml: self_closing: any character for `[^>〉＞]`"

- reason: If a blank or a bar follows the name, the first alternative has already matched.
  mutants:
    - "dsml_tags.yaml: wrapper_closer: drop `(?:{bars}{gap})?`"

- reason: Only `starts` uses the pattern, and a name that has any line end in reach has a first one.
  mutants:
    - "tool_calls.yaml: several_lines: any character for `[^\\n\\r]`"
