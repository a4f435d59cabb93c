streamspec: 2
about: Runs that every family shares, in the stand-in spellings.

examples:
  a stop token is dropped at the end, and is text elsewhere:
    - {text: 'a<stop> b<stop> ', expect: "Text('a<stop> b')"}
    - &end {send: eof(), expect: nothing, state: done}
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
    - text: 'Use <call>? No </think>.<stop>'
      expect: Text('Use '); Fault(malformed, 'the call to a tool holds text that is neither its name nor an argument')
      state: aside
    - {send: eof(), expect: "Text('? No </think>.')", state: done}
  stray text before the next call is prose:
    - {text: '<call>? No.<call>', expect: "Fault(malformed, _); Text('? No.')"}
  a lost call lists no repair:
    - {text: '<calls><call>?<stop>', expect: "Fault(malformed, _)"}
    - {send: eof(), expect: "Text('?')", effects: nothing}
  stray text that runs on is prose:
    - {text: '<call>?', expect: "Fault(malformed, _)"}
    - {text: ' No.', facts: {"full('spacing')": true}, expect: "Text('? No.')"}
  stray text keeps the start of a tag that the end cuts off:
    - {text: '<call>?<', expect: "Fault(malformed, _)"}
    - {send: eof(), expect: "Text('?<')"}
  stray text before a closer is markup:
    - {text: '<call>?!</call>', expect: "Fault(malformed, _)", state: block}
    - {text: 'Then.', expect: "Text('Then.')"}
  stray text before another tag of the call, or the block's closer, is markup too:
    - {text: '<calls><call>?<stray>', expect: "Fault(malformed, _)", state: aside, then: spacing == ''}
    - {text: '!</calls>', expect: nothing, state: block}
    - {send: eof(), expect: nothing, effects: nothing}
  the think closer does not close a call:
    options: {thinking_tool_calls: true}
    steps:
      - {text: '<think><call></think>b', expect: "Fault(malformed, 'the call to a tool is not closed'); Text('b')"}
      - {text: '<call></think>', expect: "Fault(malformed, _); Text('</think>')"}
  but it ends thinking after stray text:
    options: {thinking_tool_calls: true}
    steps: [{text: '<think><call>?</think>b', expect: "Fault(malformed, _); Thinking('?'); Text('b')"}]
  an opener that thinking only mentions:
    - {text: '<think>a<call>?', expect: "Thinking('a?')", state: thinking}
    - {text: '</think>', expect: nothing}
    - *end
  a call may begin in the prompt:
    options: {outline: true}
    steps:
      - {text: '<first>', expect: Markup, state: heading}
      - {send: eof(), expect: "Fault(incomplete, 'the output ended inside the call to a tool')"}
  a display learns where markup begins:
    options: {outline: true}
    steps:
      - {text: '<calls></calls>a', expect: "Markup; Text('a')"}
      - {text: '<call>', expect: Markup}
  a closer with no opener:
    - {text: 'a</call>b', expect: "Text('a'); Fault(malformed, '</call> closes nothing'); Text('b')"}
    - {text: '<stray>', expect: "Fault(malformed, '<stray> is not valid outside a tool call')", state: prose}
    - {text: '</calls>', expect: "Fault(malformed, '</calls> closes nothing')", state: prose}
  a block's closer, twice:
    - {text: '<calls> </calls></calls>a', expect: "Fault(malformed, '</calls> closes nothing'); Text('a')"}
  a missing block and a repeated opener are repairs:
    options: {wrapped: true}
    steps:
      - {text: '<call>', effects: repair(missing_wrapper), then: greedy}
      - {text: '<call>', effects: repair(repeated_tag), state: heading}
  a spacer takes the blanks before it:
    - {text: '<calls></calls> <spacer>', expect: nothing, state: block}
    - *end
  a block with no call:
    - {text: '<calls> <calls> ', expect: nothing, effects: repair(repeated_wrapper_tag)}
    - {send: eof(), expect: "Text(' '); Fault(incomplete, _)"}
  a cut in the name of an unmarked call:
    - {text: '<calls> nex', expect: nothing}
    - {send: eof(), expect: "Fault(incomplete, 'the output ended inside the name of a tool')", state: done}
  a cut in a tag after the blanks that follow a block:
    - {text: "<think><calls></calls> ", facts: {full: true}, state: after_block}
    - {text: '<tool_st', expect: nothing}
    - {send: eof(), expect: nothing}
  frames part the messages:
    - {text: '<think>a<frame>b', expect: "Thinking('a'); Text('b')"}
    - {text: '<again>c<again>d<hidden>e', expect: "Thinking('cd')", state: hidden}
    - {text: '<frame>f', expect: "Text('f')"}
  each message of thinking starts and ends once:
    options: {outline: true}
    steps:
      - {text: '<frame>a<again>b<frame><frame>', expect: "Text('a'); ThinkStart; Thinking('b'); ThinkEnd"}
      - {text: '<hidden>c<again>d<hidden>', expect: "ThinkStart; Thinking('d'); ThinkEnd"}
      - *end
  thinking goes on after a rehearsed block:
    - {text: '<think><calls></calls><again>a', expect: "Thinking('a')"}
  the last frames are dropped from code that is left open:
    - {text: '`a<frame><frame><stop>', expect: Text('`a')}
    - *end
  or from a fence, which they do not close:
    - {text: "~~~\n<call><frame>", state: fence}
    - {send: eof(), expect: "Fault(incomplete, _)"}
  a first message for nobody:
    - {text: '<unseen>a<frame>b', expect: "Text('b')"}
  a last frame needs a first:
    - {text: '<answer>', expect: nothing, state: line}
    - {text: '</answer>', expect: nothing, state: line}
    - {text: '</answer>', expect: "Text('</answer>')", state: prose}
  a last frame in mid-line starts no line:
    - {text: '<answer>a</answer>', expect: "Text('a')", state: prose}
  thinking that another parser reads:
    options: {think_tags: false}
    steps:
      - {text: "<think>a\n", expect: "Text('<think>a\\n')"}
      - {text: '<again>', expect: "Text('<again>')", state: prose}
  a stop token at the start of a line:
    - {text: "a\n<stop>", expect: "Text('a\\n')"}
    - *end
  a stop token after blanks that follow a block:
    - {text: '<think><calls></calls> ', facts: {full: true}, state: after_block}
    - {text: '<stop>', expect: nothing}
    - *end
  an unmarked call that is cut before it commits is text:
    - {text: '<think></think>{"ca', expect: nothing}
    - {send: eof(), expect: "Text('{\"ca')", state: done}
  a cut in a tag is a fault:
    - {text: '<call', expect: nothing}
    - {send: eof(), expect: "Fault(incomplete, 'the output ended inside a tag')"}
  unless too little of the tag is there:
    - {text: '<cal', expect: nothing}
    - {send: eof(), expect: "Text('<cal')"}
