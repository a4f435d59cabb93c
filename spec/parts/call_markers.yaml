streamspec: 2
about: >-
  What a format spells, whatever its calls hold. It has an optional marker only if it spells that
  itself. The spellings here are stand-ins, for the family's own proofs and tests.
include: [blanks.yaml]

markers:
  think_open: <think>
  think_close: {text: </think>, fallback_of: [call_close, stop_token, frame]}
  stop: {text: [<stop>, <tool_stop>], optional: true, about: The token that ends a turn.}

  block_open: {text: <calls>, optional: true}
  block_close: {text: </calls>, optional: true}
  call_open: {text: <call>, optional: true, fallback_of: [stop_token, think_again, frame]}
  call_close: {text: </call>, optional: true}
  filler: {text: <filler>, optional: true, about: Markup in a call that says nothing.}
  spacer: {text: <spacer>, optional: true, about: Markup between calls that says nothing.}
  stray: {text: <stray>, optional: true, fallback_of: [all, opener], about: A tag that belongs inside a call.}

  frame: {text: <frame>, optional: true, fallback_of: [stop_token, last_frames, think_again, hidden_frame], about: Markup between messages.}
  think_again: {text: <again>, optional: true, about: It opens thinking anywhere.}
  hidden_frame: {text: <hidden>, optional: true, about: It opens a message for nobody.}
  first_hidden_frame: {text: <unseen>, optional: true, about: 'The same, if it began in the prompt.'}
  first_frame: {text: <answer>, optional: true, fallback_of: [think_open, first_hidden_frame], about: Markup at the start of the answer.}
  last_frame: {text: </answer>, optional: true, about: It is markup only after a first frame.}

  first_call: {text: <first>, optional: true, fallback_of: [think_open, first_frame], about: An opener that began in the prompt.}
  bare_call: {text: '{"call"', optional: true, about: 'The start of an unmarked call, as far as it commits.'}
  next_call: {text: ['{"next"', '{"call"', 'next!'], optional: true, about: The start of an unmarked call after another.}

patterns:
  tool_name: '[^ \t\n\f\r<>"''`=,()\[\]{}]{1,128}'
  name_start: '[A-Za-z_]'
  pad: '{blank}{0,4}'
  loose: {regex: '(?P<slack>{gap})', about: Blanks in a header that no template writes.}
  quoted_name: '(?:["'']{loose})?(?P<name>{tool_name})(?:{loose}["''])?{loose}>'
  stop_token: {regex: '{stop}{gap}{no_more}', fallback_of: [call_close]}
  opener: {regex: '{call_open}|{block_open}', fallback_of: all}
  lone_closer: {regex: '{call_close}|{block_close}', fallback_of: [block_close, stop_token, frame, think_close]}
  marked:
    about: The start of a tag that is too distinct to be prose.
    regex: '\]?<[^ \n]{0,20}(?:tool|TOOL|call|function|invoke|action|ACTION|\|>)|\[TOOL'
