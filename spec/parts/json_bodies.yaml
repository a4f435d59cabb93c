streamspec: 2
about: >-
  Calls written in JSON, alone or in a list: an envelope that holds the name and the arguments, or the
  arguments alone. The end is found by counting braces, so a tag inside a string is content.
include: [call_blocks.yaml]
needs:
  ends_with_body: A guard that holds if a call has no closer.
offers:
  [brace, closing_brace, quote, colon, name_member, head, committed_object, listed, depth, awaits_closer,
   open_json, outside_strings, json, json_string, closing]

markers:
  brace: {text: '{', fallback_of: all}
  closing_brace: '}'
  quote: '"'
  list_open: {text: '[', fallback_of: all}
  list_close: {text: ']', fallback_of: all}
  line_break: "\n"
patterns:
  next_in_list: ',{gap}(?![ \t\n\f\r"])'
  escape: '\\["\\]'
  object_start: '\{{gap}"'
  colon: '{pad}:{pad}'
  label:
    about: What an envelope may hold beside the name and the arguments.
    regex: '"(?:tool_call_)?id"{colon}(?:"(?P<given_id>[^"\\\n]{0,64})"|(?P<given_id>[0-9]{1,9})|null)|"type"{colon}"function"'
  name_member: '"(?:tool_)?name"{colon}"(?P<name>[^ "\\\n](?:[^"\\\n]{0,126}[^ "\\\n])?)"'
  head:
    about: An envelope up to its arguments, if its name comes first.
    regex: '\{{gap}(?:{label},{gap})?{name_member},{gap}(?:{label},{gap})?"(?:arguments|parameters|args)"{colon}\{'
  tail: '(?:,{gap}{label}{gap}){0,2}\}'
  committed_object: '\{{gap}"name"{colon}"[^"\n]{1,128}"{pad},{gap}(?:{label},{gap})?"(?:arguments|parameters)"'

registers:
  listed: {type: bool, about: The call stands in a list.}
  layer:
    about: >-
      What the open JSON is: the arguments, the arguments inside an envelope, a whole envelope, or the
      arguments as a string. The last two cannot stream.
    type: [bare, inner, envelope, quoted]
slots:
  depth: int
  inner_json: str
facts:
  envelope_form: {json: str, gives: [plain, stringed, flawed]}
functions:
  name_in: {json: str, gives: str}
  id_in: {json: str, gives: str}
  arguments_in: {json: str, gives: str, about: The JSON of an envelope's arguments.}
  unquoted: {json: str, gives: str, about: 'The text of a JSON string, or nothing.'}

guards:
  awaits_closer: listed or not ends_with_body
actions:
  keep_json(piece): |
    value += piece
    if live and layer in (bare, inner): Arguments(index, piece)
  open_json(kind): layer = kind; depth = 1; keep_json(text)
  take_inner_json(): value = ''; write(inner_json); take_arguments()
  take_envelope(): |
    if not live: drop(value)
    elif full(value) or envelope_form(value) == flawed:
      refuse('a tool call must be one valid JSON object, with only a name and arguments'); drop(value)
    else:
      if envelope_form(value) == stringed: repaired(arguments_as_string)
      inner_json = id_in(value); note_id(inner_json); name_call(name_in(value))
      inner_json = arguments_in(value); take_inner_json()

states:
  in_call: {exit: listed = False; layer = bare}
  before_name:
    - {match: head, do: "drop(text); note_id(given_id); name_call(name); layer = inner; depth = 1; write('{')", to: json}
    - {match: brace, do: open_json(envelope), to: json}
    - {match: list_open, if: not listed, do: drop(text); listed = True}
    - {match: list_close, if: listed, do: drop(text), to: block}
    - {match: [list_open, list_close], if: otherwise, do: "refuse('the brackets of a list of calls do not match')", peek: true, to: aside}
  aside:
    - {match: object_start, about: Its strings are still skipped as strings., do: drop(spacing); open_json(bare), to: json_string}

  outside_strings:
    parent: in_call
    rows:
      - {match: stop_token, do: drop(text)}
      - {match: call_close, do: "refuse(f'the arguments of {tool} are not closed'); drop(text)", to: block}
      - match: [opener, block_close]
        do: refuse(f'the arguments of {tool} are not closed')
        peek: true
        cases: [{if: ends_with_body, to: block}, {if: otherwise, to: broken}]
  json:
    parent: outside_strings
    rows:
      - {use: json_text}
      - {match: quote, do: keep_json(text), to: json_string}
      - {match: brace, do: keep_json(text); depth += 1}
      - {match: closing_brace, if: depth > 1, do: keep_json(text); depth -= 1}
      - {match: closing_brace, if: depth <= 1 and layer == inner, do: keep_json(text); take_arguments(); layer = bare, to: envelope_end}
      - match: closing_brace
        if: otherwise
        do: |
          keep_json(text)
          if layer == envelope: take_envelope()
          else: take_arguments()
          layer = bare
        cases: &body_ends
          - {if: awaits_closer, to: closing}
          - {if: otherwise, do: end_call(), to: block}
  json_string:
    parent: in_call
    rows:
      - {use: json_text}
      - {match: escape, do: keep_json(text)}
      - {match: quote, if: layer != quoted, do: keep_json(text), to: json}
      - match: quote
        if: otherwise
        do: keep_json(text); repaired(arguments_as_string); inner_json = unquoted(value); take_inner_json(); layer = bare
        cases: *body_ends
      - {match: line_break, do: "refuse(f'a string in the call to {tool} is not closed on its line'); drop(text)", to: broken}
  envelope_end:
    parent: in_markup
    rows:
      - {match: tail, do: drop(text); note_id(given_id), cases: *body_ends}
      - {match: [call_close, opener, block_close], do: "refuse(f'the call to {tool} lacks its last brace')", peek: true, to: aside}
      - input: text
        about: The rest of the envelope is still skipped as JSON.
        do: refuse(f'the call to {tool} holds more than a name and arguments')
        peek: true
        to: json
  broken:
    about: Strings can no longer be told from markup, so a call that opens here may only be quoted.
    parent: in_call
    rows:
      - {input: text, do: drop(text)}
      - {match: think_close, if: not rehearsing, do: drop(text)}
      - {match: opener, do: drop(text); calls_blocked = True}
      - {match: call_close, do: drop(text), to: block}
      - {match: block_close, do: drop(text); wrapper = none, to: block}

  closing:
    about: The arguments are whole. The call still needs its closer, or its list to go on or end.
    parent: in_markup
    rows:
      - {match: call_close, do: drop(text); end_call(), to: block}
      - {match: [opener, block_close], do: repaired(missing_invoke_closer); end_call(), peek: true, to: block}
      - {match: next_in_list, do: drop(text); end_call(); begin_call('a tool'), to: unmarked}
      - {match: list_close, if: listed, do: drop(text); end_call(), to: block}
      - {match: list_close, if: otherwise, do: "refuse('the brackets of a list of calls do not match')", peek: true, to: aside}
      - {match: head, do: end_call(); begin_call('a tool'), peek: true, to: unmarked}

groups:
  json_text:
    - {input: text, if: not full(value), do: keep_json(text)}
    - {input: text, if: otherwise, do: overflow()}
    - {match: think_close, if: not rehearsing, do: keep_json(text)}
