streamspec: 1
scanner: dsml_strict
about: >-
  A model's whole output in the strict DSML format: prose, think tags and any number of blocks. It
  reports what it reads. Whether a block counts, and how it looks, is decided downstream.
include: [../parts/strict_block.yaml]
initial: outside

patterns:
  wrapper: '{opens}tool_calls｜?>'
  bare_invoke: {regex: '{opens}invoke', about: The model left the wrapper out.}
  opener_so_far: '<[｜DS]'
  bracket: '<'

registers:
  thinking: bool
buffers:
  quote: {about: 'A wrapper in thinking and the blanks after it, as written.'}

inputs:
  begin_in_think: {about: The prompt ended in `<think>`.}
outputs:
  Text: {text: fragment, about: 'Prose or thinking, whichever the last think tag said.'}
  ThinkStart: {}
  ThinkEnd: {}
  MaybeBlock: {about: 'A wrapper in thinking. `BlockStart` follows, or the wrapper as `Text`.'}
  Unfinished: {raw: str, about: The stream ended inside a block.}

facts:
  holds_think_close: {raw: str, about: 'It contains `</think>`, which only a value can have kept.'}
functions:
  after_wrapper: {quote: str, gives: str, about: The blanks that end it.}

rejections:
  AfterEnd: The stream has been finished; make a new reader for the next one.
  TooLate: Thinking cannot begin inside a block or after the end.

actions:
  end_thinking(): thinking = False; ThinkEnd()

defaults:
  - {input: begin_in_think, reject: TooLate}
  - {input: eof, about: The stream ends between tags or inside one., do: raw += held, rescan: "''", to: cut}

groups:
  think_close_in_block:
    - {match: think_close, do: end_thinking()}
  value_cut_off:
    - {input: eof, if: 'starts(held, closes)', about: Half a closer never shows., do: raw += held, rescan: "''", to: cut}
    - {input: eof, if: otherwise, do: add_to_value(held), rescan: "''", to: cut}

states:
  outside:
    about: Prose or thinking.
    attributes: {greedy: 'starts(held, opener_so_far)'}
    rows:
      - {input: text, do: Text(text)}
      - {input: begin_in_think, match: think_open, do: thinking = True; ThinkStart()}
      - {match: think_close, do: end_thinking()}
      - {match: wrapper, if: not thinking, do: open_block(), to: between}
      - {match: wrapper, if: thinking, do: quote = text; MaybeBlock(), to: maybe_quoted}
      - {match: bare_invoke, do: open_block(); keep(text), to: in_tag}
      - {input: eof, do: Text(held), to: done}

  maybe_quoted:
    about: A model that thinks about the syntax may quote the wrapper. A real one is followed by a tag.
    attributes: {greedy: true}
    rows:
      - {match: blank, do: quote += text}
      - {match: bracket, do: "open_block(); raw += after_wrapper(quote); quote = ''", peek: true, to: between}
      - {input: text, do: "Text(quote); quote = ''", peek: true, to: outside}
      - {input: eof, do: "open_block(); quote = ''", rescan: "''", to: cut}

  between: [{use: think_close_in_block}]
  in_tag: [{use: think_close_in_block}]
  in_value: [{use: value_cut_off}]
  in_shorthand_value: [{use: value_cut_off}]

  failing:
    about: The block is broken, so a `</think>` in one of its values was meant after all.
    rows:
      - {input: text, if: thinking and holds_think_close(raw), do: 'end_thinking(); Malformed(problem, raw)', to: outside}
      - {input: text, if: otherwise, do: 'Malformed(problem, raw)', to: outside}

  cut:
    about: The same goes for a block that is cut off.
    rows:
      - {input: text, about: 'Never taken: the text has ended.'}
      - {input: eof, if: thinking and holds_think_close(raw), do: end_thinking(); Unfinished(raw), to: done}
      - {input: eof, if: otherwise, do: Unfinished(raw), to: done}

  done: {final: true, rows: [{input: text, reject: AfterEnd}, {input: eof}]}

properties:
  blocks_nest:
    order: >-
      (Text | ThinkStart | BlockStart (CallStart (ParameterStart Value* ParameterEnd)* CallEnd)*
      (BlockEnd | (CallStart (ParameterStart Value* ParameterEnd)* (ParameterStart Value*)?)?
      (Malformed | Unfinished)))*
    whole: true
  nothing_follows_a_cut: {never: Unfinished .}
  never_greedy_after_the_end: {always: not (seen(eof) and greedy)}
  a_wrapper_in_thinking_is_greedy: {always: greedy or state != maybe_quoted}
  a_block_starts_afresh: {after: [wrapper, bare_invoke, bracket], then: not emitted(BlockStart) or (empty(value) and not in_call)}
  can_always_end: {can_reach: state == done}

examples:
  think tags are removed:
    - {text: 'a<think> b <th', expect: "Text('a'); ThinkStart; Text(' b ')", then: thinking}
    - {text: "</think> < 5", expect: "Text('<th'); ThinkEnd; Text(' < 5')", then: not thinking}
    - {text: '<', expect: nothing, then: not greedy}
    - {text: '｜DS', expect: nothing, then: greedy}
    - {send: eof(), expect: Text('<｜DS'), state: done}
    - {text: a, refused: AfterEnd}
  the prompt may have begun the thinking:
    - {send: begin_in_think(), expect: ThinkStart, state: outside, then: thinking}
    - {text: '<DSML｜invoke'}
    - {send: begin_in_think(), refused: TooLate}
  a wrapper may be left out:
    - text: '<DSML｜invoke name="f"></DSML｜tool_calls>a'
      expect: >-
        BlockStart; CallStart('name_of(<DSML｜invoke name="f">)'); CallEnd;
        BlockEnd('<｜DSML｜tool_calls><DSML｜invoke name="f"></DSML｜tool_calls>'); Text('a')
  a wrapper quoted in thinking is text:
    - {text: '<think><DSML｜tool_calls> ', expect: ThinkStart; MaybeBlock}
    - {text: 'to', expect: "Text('<DSML｜tool_calls> to')", state: outside, then: empty(quote)}
  thinking may end between tags or inside one:
    - {text: '<think><DSML｜tool_calls> </think>', expect: ThinkStart; MaybeBlock; BlockStart; ThinkEnd, state: between}
    - {text: '<a</think>', expect: ThinkEnd, state: in_tag, then: not thinking and empty(quote)}
    - {text: '</th', expect: nothing}
    - {send: eof(), expect: "Unfinished('<｜DSML｜tool_calls>after_wrapper(<DSML｜tool_calls> )<a</th')", state: done}
  a wrapper that ends the stream is a block:
    - {text: '<think><DSML｜tool_calls>'}
    - {send: eof(), expect: "BlockStart; Unfinished('<｜DSML｜tool_calls>')", state: done, then: thinking}
  a cut value keeps a short tail:
    - {text: '<DSML｜tool_calls><DSML｜f><DSML｜parameter>cat <', expect: BlockStart; CallStart; ParameterStart; Value('cat ')}
    - {send: eof(), expect: "Value('<'); Unfinished('<｜DSML｜tool_calls><DSML｜f><DSML｜parameter>cat <')", state: done}
  a cut value drops half a closer:
    - {text: '<DSML｜tool_calls><DSML｜f><DSML｜x></DSML｜p', expect: BlockStart; CallStart; ParameterStart}
    - {send: eof(), expect: "Unfinished('<｜DSML｜tool_calls><DSML｜f><DSML｜x></DSML｜p')", state: done}
  a think closer in a value is real if the block is cut off:
    - {text: '<think><DSML｜invoke><DSML｜x></think>', expect: ThinkStart; BlockStart; CallStart; ParameterStart; Value('</think>')}
    - {send: eof(), facts: {holds_think_close: true}, expect: ThinkEnd; Unfinished, state: done, then: not thinking}
  or if it is broken:
    - {text: '<think><DSML｜invoke><DSML｜x></think></DSML｜parameter>'}
    - {text: '<b> a', facts: {holds_think_close: true}, expect: ThinkEnd; Malformed; Text(' a'), then: not thinking}
  a broken block leaves nothing behind:
    - {text: '<DSML｜invoke><b> a', expect: BlockStart; CallStart; Malformed; Text(' a')}
    - text: '<DSML｜tool_calls></DSML｜tool_calls>'
      expect: BlockStart; BlockEnd('<｜DSML｜tool_calls></DSML｜tool_calls>')
    - {text: '<DSML｜invoke><b>', expect: BlockStart; CallStart; Malformed}
    - {text: '<think><DSML｜tool_calls><DSML｜f>', expect: ThinkStart; MaybeBlock; BlockStart; CallStart}
