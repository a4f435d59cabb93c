streamspec: 2
scanner: dsml
about: >-
  Splits a DeepSeek model's output into answer, thinking and tool calls. It reads every known
  spelling of DSML, recovers a call whose intent is clear, and never delivers one that is cut off or
  ambiguous.
models: ['*deepseek*v3.2*', '*deepseek*v4*', '*deepseek-chat*', '*deepseek-reasoner*']
parsers: [deepseek_v32, deepseek_v4, deepseek_v41, deepseekv32, deepseekv4, deepseekv41]
# A part may give a state further rows. Inputs that share a row are alternatives, and `otherwise`
# holds where no other row for that input does. `held` is text that may yet become a pattern, and
# `peek` leaves the text for the next state to read.
include:
  - ../parts/dsml_tags.yaml
  - {part: ../parts/thinking.yaml, with: {answer_start: line}}
  - ../parts/markdown_code.yaml
  - {part: ../parts/tool_calls.yaml, with: {answer_start: line}}
  - ../parts/parameters.yaml
  - ../parts/dsml_examples.yaml
initial: opening

registers:
  shorthand: {type: bool, about: The open value is named by its element.}
  value_quotes_call: {type: bool, was: tainted, about: The open value holds an invoke or wrapper tag.}
facts:
  has_name: {tag: str, about: The tag has a `name` attribute.}
  is_object: {text: str, about: It is one JSON object that gives no key two values.}
  markers_differ: {tag: str, other: str, default: false}
  is_undeclared: {tool: str, tag: str, default: false, about: The tool's schema lacks the tag's parameter.}
functions:
  name_of: {tag: str, gives: str, about: 'Its `name` attribute, or nothing.'}
  object_of: {text: str, gives: object}
  inspect: {tag: str, about: Notes a repair if no model is meant to spell a tag this way.}

guards:
  ends_shorthand: shorthand and (same(element, parameter) or matches(element, invoke_element) and not value_quotes_call)
actions:
  take_tag(): [drop(text), 'if live: inspect(text)']
  open_call(named): |
    begin_call(named); begin_arguments(); wrapper = used; draft += text
    if matches(tool, placeholder) and not calls_blocked:
      refuse(f'{tool} is a placeholder from the prompt; write the name of a real tool')
    else: start_call('a tool call has no name; write name="TOOL" in its invoke tag')
    take_tag()
  lose_call(): |
    begin_call(''); begin_arguments(); wrapper = used
    refuse('a call must begin with a whole invoke tag, of at most 500 characters')
  open_value(named, is_shorthand): |
    parameter = named; tag = text; shorthand = is_shorthand; value_quotes_call = False
    if empty(parameter): refuse(f'a parameter of {tool} has no name; write name="PARAMETER" in its tag')
    elif matches(parameter, placeholder):
      refuse(f'{parameter} is a placeholder from the prompt; write the name of a real parameter')
    take_tag(); begin_value()
  keep_tag(): |
    if full(value): overflow()
    else: keep(text)
  refuse_quoted_call(): |
    refuse(f'the value of {parameter} holds another call, or lacks its closing tag')
    calls_blocked = True; drop(value)
  refuse_tag(): refuse(f'the call to {tool} holds an unexpected tag, {text}'); drop(text)
  refuse_body(): refuse(f'the body of the call to {tool} is not one valid JSON object'); drop(value)

groups:
  markup:
    - {match: [wrapper_opener, wrapper_closer, invoke_opener, broken_invoke], do: show_markup(), peek: true, to: block}
    - {match: unmarked_wrapper, do: spacing += text, to: maybe_block}
    - {match: stray_opener, do: "drop(text); fault(malformed, f'{text} is not valid outside a tool call')"}
    - {match: parameter_closer, do: "drop(text); fault(malformed, f'{text} closes nothing, so a value was cut short')"}
    - {use: spare_closer}
  spare_closer:
    - {match: stray_closer, do: [drop(text), "if not delivered: fault(malformed, f'{text} closes nothing')"]}

states:
  in_answer: [{use: lone_think_close}]
  quoting: [{match: invoke_closer, about: A shorthand invoke shows only by its closer., do: Text(text); quotes_call = True}]

  maybe_block:
    about: After a wrapper tag with no marker, which is text unless an invoke is next.
    parent: between_calls
    rows:
      - {match: blank, if: not full(spacing), do: spacing += text}
      - {match: invoke_opener, do: show_markup(); repaired(nonstandard_tag); wrapper = opened, peek: true, to: block}
      - {match: blank, input: text, if: otherwise, peek: true, to: after_block}

  block:
    - match: wrapper_opener
      do: |
        draft = ''; draft += text; take_tag(); drop(spacing)
        if wrapper != none: repaired(repeated_wrapper_tag)
        wrapper = opened
    - match: invoke_opener
      do: ['if wrapper == none: repaired(missing_wrapper)', open_call(name_of(text))]
      cases: &maybe_empty
        - {if: 'matches(text, self_closing)', do: end_arguments()}
        - {if: otherwise, to: call}
    - {match: shorthand_opener, if: not has_name(text), do: repaired(shorthand_tag); open_call(element), cases: *maybe_empty}
    - match: [parameter_opener, shorthand_opener, broken_invoke, stray_opener]
      about: The invoke's tag is missing or broken. Its values are still skipped as values.
      if: otherwise
      do: lose_call()
      peek: true
      to: call
    - match: wrapper_closer
      do: |
        if wrapper == used:
          draft += text; take_tag()
          if not matches(text, whole_tag): draft += '>'
        else:
          draft = ''; drop(text)
          if wrapper == none and not delivered: fault(malformed, f'{text} closes nothing')
        wrapper = none; drop(spacing)
      to: after_block
    - {match: unmarked_closer, if: wrapper == used, do: draft += text; take_tag(); wrapper = none; drop(spacing), to: after_block}
    - {match: unmarked_closer, if: otherwise, peek: true, to: after_block}
    - {use: spare_closer}
  after_block:
    - {match: parameter_closer, do: [drop(text), "if not delivered: fault(malformed, f'{text} closes nothing')"]}

  call:
    about: Between the parameters of an invoke.
    parent: in_call
    attributes: {greedy: not call_invalid}
    rows:
      - {match: [blank, stop_token], do: drop(text)}
      - {match: parameter_opener, do: 'open_value(name_of(text), False)', to: value}
      - {match: shorthand_opener, if: not has_name(text), do: 'repaired(shorthand_tag); open_value(element, True)', to: value}
      - match: brace
        if: not has_arguments
        do: [has_arguments = True; closing = ''; form = json, "if live and outline: ParameterStart('', False)", keep(text)]
        to: body
      - {match: invoke_closer, do: take_tag(); end_arguments(), to: block}
      - {match: named_closer, if: 'same(element, tool)', do: take_tag(); end_arguments(), to: block}
      - {match: [invoke_opener, wrapper_closer], do: repaired(missing_invoke_closer); end_arguments(), peek: true, to: block}
      - {match: repeated_wrapper, do: drop(text); repaired(repeated_wrapper_tag)}
      - {match: [shorthand_opener, named_closer, broken_invoke, stray_opener, stray_closer], if: otherwise, do: refuse_tag()}
      - {match: think_close, if: thinking and live, do: drop(text); stop_thinking()}
      - {match: think_close, if: thinking and not live, do: drop(text); stop_thinking(), to: line}
      - input: text
        match: [brace, think_close]
        if: otherwise
        peek: true
        cases:
          - {if: rehearsing, about: The model was only thinking about a call., to: thinking}
          - {if: otherwise, do: "refuse(f'the call to {tool} has text between its parameters'); has_arguments = True", to: aside}

  aside:
    about: Stray text in a call is markup if more of the call follows soon. Otherwise it was prose.
    parent: in_call
    rows:
      - {input: text, if: not full(spacing), do: spacing += text}
      - {match: think_close, if: not thinking and not full(spacing), do: spacing += text}
      - {match: [stray_opener, stray_closer], do: drop(spacing), peek: true, to: call}
      - {match: stop_token, do: drop(text)}
      - {input: text, match: [invoke_opener, repeated_wrapper, think_close], if: otherwise, peek: true, to: after_block}
      - {input: eof, do: release(); end_output(), to: done}

  value:
    about: Everything is content, but for the few tags that end it.
    parent: in_call
    attributes: {greedy: 'starts(held, closes)'}
    rows:
      - {input: text, if: not full(value), do: keep(text)}
      - {input: text, if: otherwise, do: overflow()}
      - {match: parameter_closer, do: close_value(); take_tag(), to: call}
      - match: next_parameter
        about: The value's closer was forgotten, unless this tag is only quoted.
        cases:
          - {if: value_quotes_call, do: refuse_quoted_call(), peek: true, to: call}
          - {if: 'not value_quotes_call and markers_differ(text, tag)', do: keep_tag()}
          - if: not value_quotes_call and not markers_differ(text, tag) and is_undeclared(tool, text)
            do: refuse(f'the value of {parameter} holds a parameter tag that {tool} does not declare'); keep_tag()
          - {if: otherwise, do: repaired(missing_parameter_closer); close_value(), peek: true, to: call}
      - match: named_closer
        cases:
          - {if: ends_shorthand, do: close_value(); take_tag(), to: call}
          - {if: 'shorthand and not ends_shorthand and matches(element, invoke_element)', do: refuse_quoted_call(), peek: true, to: call}
          - {if: otherwise, do: ['if matches(element, call_element): value_quotes_call = True', keep_tag()]}
      - {match: call_markup, do: value_quotes_call = True; keep_tag()}
      - {match: shorthand_opener, if: value_quotes_call, do: refuse_quoted_call(), peek: true, to: call}
      - {match: shorthand_opener, if: otherwise, do: keep_tag()}
      - {match: think_close, if: not rehearsing, do: keep_tag()}

  in_body:
    parent: in_call
    rows:
      - {input: text, if: not full(value), do: keep(text)}
      - {input: text, if: otherwise, do: overflow()}
      - {match: think_close, if: not rehearsing, do: keep_tag()}
  body:
    about: One JSON object in place of parameters.
    parent: in_body
    attributes: {greedy: 'starts(held, closes)'}
    rows:
      - {match: quote, do: keep_tag(), to: body_string}
      - {match: stop_token, do: drop(text)}
      - match: [invoke_closer, wrapper_closer, invoke_opener]
        if: is_object(value)
        do: arguments = object_of(value); end_value()
        peek: true
        to: call
      - {match: [invoke_closer, wrapper_closer, parameter_opener], if: otherwise, do: refuse_body(), peek: true, to: call}
      - match: invoke_opener
        about: It may be quoted in a string that broke across lines.
        if: otherwise
        do: refuse_body(); calls_blocked = True
        peek: true
        to: call
  body_string:
    about: Tags are content here. A line's end closes the string, so that a lost quote costs one call.
    parent: in_body
    rows:
      - {match: escape, do: keep_tag()}
      - {match: string_end, do: keep_tag(), to: body}

properties:
  no_text_is_lost:
    about: Every character reaches the answer, the thinking or an argument, unless a row drops it as markup.
    conserves: text
    into: [Text, Thinking, put_string, put_json, put_either, object_of]
    through: [spacing, value]
  nothing_runs_after_ambiguous_quoting:
    about: Once quoted calls cannot be told from real ones, no further call starts or is delivered.
    after: any
    if: calls_blocked and not rehearsing
    then: not emitted(CallStart) and not emitted(CallEnd)
