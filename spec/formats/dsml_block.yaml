streamspec: 1
scanner: dsml_block
about: >-
  One strict DSML block, found in other text. Think tags mean nothing here, and unfinished input is
  no error.
include: [../parts/strict_block.yaml]
initial: search

patterns:
  wrapper: '<｜{language}｜tool_calls｜?>'

defaults:
  - {input: eof, about: 'More may follow, so the end of the input decides nothing.'}

states:
  search:
    - {match: wrapper, do: open_block(), to: between}
    - {input: text}
  failing:
    - {input: text, do: 'Malformed(problem, raw); in_call = False', to: failed}
  outside: {final: true, rows: [{input: text}]}
  failed: {final: true, rows: [{input: text}]}

properties:
  one_well_formed_block:
    order: >-
      BlockStart (CallStart (ParameterStart Value* ParameterEnd)* CallEnd)*
      (BlockEnd | (CallStart (ParameterStart Value* ParameterEnd)* (ParameterStart Value*)?)? Malformed)
    whole: true
  done_means_closed: {always: (state == outside) == seen(BlockEnd)}
  no_call_stays_open: {always: 'not (in_call and state in (outside, failed))'}
  failed_means_reported: {always: (state == failed) == seen(Malformed)}

examples:
  text round the block is discarded:
    - {text: 'a <DSML｜tool_calls> <think>', expect: nothing, state: search}
    - {send: eof(), state: search}
    - {text: '<｜SSML｜tool_calls｜> ', expect: BlockStart, state: between}
    - {text: '</｜DSML｜tool_calls>b', expect: "BlockEnd('<｜DSML｜tool_calls> </｜DSML｜tool_calls>')", state: outside}
  a think tag is unexpected:
    - {text: '<｜DSML｜tool_calls></think> b', expect: "BlockStart; Malformed(_, '<｜DSML｜tool_calls></think>')", state: failed}
