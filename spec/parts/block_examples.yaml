streamspec: 2
about: Runs that every family shares, in the stand-in spellings.

examples:
  a stop token is dropped at the end, and is text elsewhere:
    - {text: 'a<stop> b<stop> ', expect: "Text('a<stop> b')"}
    - &end {send: eof(), expect: nothing}
  a stop token in thinking:
    - {text: '<think>a<stop>', expect: Thinking('a')}
    - *end
  a stop token in a span:
    - {text: '`a<stop>', expect: Text('`a')}
    - *end
  a stop token after a fence:
    - {text: "```\na\n```<stop>", facts: {closes_fence: true}, expect: "Text('```\\na\\n```')"}
    - *end
  a stop token after an empty block:
    - {text: '<calls></calls><stop>', expect: nothing}
    - *end
  a stop token does not close a call:
    - {text: '<call><stop>', expect: nothing}
    - {send: eof(), expect: "Fault(incomplete, 'the output ended inside the call to a tool')"}
  a call in a fence is text:
    - {text: "```\n<call>\n```\n", facts: {closes_fence: true}, expect: "Text('```\\n<call>\\n```\\n')", state: line}
    - *end
  a fence that holds a call and is never closed:
    - {text: "~~~\n<calls>.<stop>", expect: "Text('~~~\\n<calls>.')"}
    - {send: eof(), expect: "Fault(incomplete, _)"}
  an opener that prose only mentions:
    - {text: 'Use <call>? No.<stop>', expect: "Text('Use '); Fault(malformed, _)", state: aside}
    - {send: eof(), expect: "Text('? No.')"}
  stray text before a closer is markup:
    - {text: '<call>?!</call>Then.', expect: "Fault(malformed, _); Text('Then.')"}
  an opener that thinking only mentions:
    - {text: '<think>a<call>?</think>b', expect: "Thinking('a?'); Text('b')"}
  a closer with no opener:
    - {text: 'a</call>b', expect: "Text('a'); Fault(malformed, '</call> closes nothing'); Text('b')"}
    - {text: '<stray>', expect: "Fault(malformed, '<stray> is not valid outside a tool call')"}
  a block with no call:
    - {text: '<calls><calls> ', expect: nothing, effects: repair(repeated_wrapper_tag)}
    - {send: eof(), expect: "Text(' '); Fault(incomplete, _)"}
  a cut in the name of an unmarked call:
    - {text: '<calls> nex', expect: nothing}
    - {send: eof(), expect: "Fault(incomplete, 'the output ended inside the name of a tool')"}
  a cut in a tag after the blanks that follow a block:
    - {text: "<think><calls></calls> ", facts: {full: true}, state: after_block}
    - {text: '<tool_st', expect: nothing}
    - {send: eof(), expect: nothing}
  frames part the messages:
    - {text: '<think>a<frame>b', expect: "Thinking('a'); Text('b')"}
    - {text: '<again>c<again>d<hidden>e', expect: "Thinking('cd')", state: hidden}
    - {text: '<frame>f', expect: "Text('f')"}
  the last frames are dropped from code that is left open:
    - {text: '`a<frame><frame><stop>', expect: Text('`a')}
    - *end
  or from a fence:
    - {text: "~~~\na<frame>", state: fence}
    - *end
  a first message for nobody:
    - {text: '<unseen>a<frame>b', expect: "Text('b')"}
  a last frame needs a first:
    - {text: '<answer>a</answer>b</answer>', expect: "Text('ab</answer>')"}
  thinking that another parser reads:
    options: {think_tags: false}
    steps: [{text: '<think>a<again>b', expect: "Text('<think>a<again>b')"}]
  a stop token at the start of a line:
    - {text: "a\n<stop>", expect: "Text('a\\n')"}
    - *end
  a stop token after blanks that follow a block:
    - {text: '<think><calls></calls> ', facts: {full: true}, state: after_block}
    - {text: '<stop>', expect: nothing}
    - *end
