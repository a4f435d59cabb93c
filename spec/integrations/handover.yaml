streamspec: 2
machine: handover
private: true
about: >-
  Takes the thinking out of a model's output and leaves its calls as they were written. A parser
  reads each piece first, and this machine follows what it finds. From the point of handover the
  output passes unread: to a server's tool parser, or to a client that offered no tools.
initial: listening

options:
  reads_answer:
    type: bool
    about: No tool parser follows, so the answer is read too, as far as its first call.
buffers: [unsettled]

inputs:
  read: {about: A piece of the output as it was written., piece: str}
  thought: {about: The parser found thinking., words: str}
  prose: {about: The parser found text of the answer., words: str}
  call: {about: "The parser found a call, whole or not."}
  think_start: {}
  think_end: {about: "The closer, and what the parser has read past it.", past: str}
  end: {}

outputs:
  Thought: {text: fragment}
  Answer: {text: fragment}

facts:
  blank: {text: str}
functions:
  after: {about: What follows these words in the text as written., written: str, words: str, gives: str}

attributes:
  unread: The parser need not see any more.

actions:
  hand_over: Answer(unsettled); unsettled = ''

groups:
  reading:
    - {input: read, do: unsettled += piece}
    - {input: thought, do: [Thought(words), 'if not blank(words): unsettled = after(unsettled, words)']}
    - {input: call, do: hand_over(), to: handed_over}
    - {input: think_start, to: thinking}
    - {input: think_end, about: Some formats may think again., do: unsettled = past, to: listening}

states:
  listening:
    about: Outside thinking.
    rows:
      - use: reading
      - {input: prose, if: reads_answer, do: "Answer(words); unsettled = after(unsettled, words)"}
      - {input: prose, about: Thinking may still open., if: not reads_answer and blank(words)}
      - {input: prose, if: otherwise, do: hand_over(), to: handed_over}
      - {input: end, do: 'if not reads_answer: hand_over()', to: handed_over}
  thinking:
    about: A call found here is one whose thinking the model forgot to close.
    rows:
      - use: reading
      - {input: prose, do: Answer(words)}
      - {input: end, to: handed_over}
  handed_over:
    final: true
    attributes: {unread: true}
    rows:
      - {input: read, do: Answer(piece)}
      - {input: [thought, prose, call, think_start, think_end, end]}

properties:
  calls_are_never_read:
    about: Nothing that follows a call's opener depends on the parser.
    after: call
    then: unread
  no_thinking_after_the_handover:
    about: A think tag in the answer stays text.
    after: any
    if: unread
    then: not emitted(Thought)
  the_end_leaves_nothing_to_read:
    about: A server that flushes twice gets nothing twice.
    after: end
    then: unread

examples:
  the answer passes unread once it has begun:
    - {send: read(' ')}
    - {send: prose(' '), facts: {blank: true}, expect: nothing}
    - {send: read('<think>'), expect: nothing}
    - {send: think_start(), state: thinking}
    - {send: read('Hm')}
    - {send: thought('Hm'), expect: Thought('Hm')}
    - {send: read('</think><')}
    - {send: think_end('<'), expect: nothing, state: listening}
    - {send: read('call>')}
    - {send: call(), expect: Answer('<call>'), state: handed_over, then: empty(unsettled)}
    - {send: read('f'), expect: Answer('f')}
    - {send: end(), expect: nothing}
  an answer with no thinking is handed over as it was written:
    - {send: read('<final>Hi')}
    - {send: prose('Hi'), expect: Answer('<final>Hi'), state: handed_over, then: empty(unsettled)}
  what is undecided at the end is the answer:
    - {send: read('<thi')}
    - {send: end(), expect: Answer('<thi')}
  a call that ends unclosed thinking is handed over:
    - {send: think_start()}
    - {send: read('<call/> ')}
    - {send: thought(' '), facts: {blank: true}, expect: Thought(' ')}
    - {send: call(), expect: Answer('<call/> ')}
  a rehearsal that the output ends in is not:
    - {send: think_start()}
    - {send: read('<call')}
    - {send: end(), expect: nothing}
  text that the parser finds before the closer is kept:
    - {send: think_start()}
    - {send: prose('Hi'), expect: Answer('Hi'), state: thinking}
  with no tool parser behind it the answer loses its frame:
    options: {reads_answer: true}
    steps:
      - {send: think_start()}
      - {send: read('</think>')}
      - {send: think_end(''), state: listening, then: empty(unsettled)}
      - {send: read('<final>Hi')}
      - {send: prose('Hi'), expect: Answer('Hi'), state: listening, then: "unsettled != '<final>Hi'"}
      - {send: read('<stop>')}
      - {send: end(), expect: nothing}
  a thought is taken off the text that is still unsettled:
    - {send: read('Hm')}
    - {send: thought('Hm')}
    - {send: call(), expect: "Answer('after(Hm, Hm)')"}
  so is an answer that the parser reads:
    options: {reads_answer: true}
    steps:
      - {send: read('<final>Hi')}
      - {send: prose('Hi')}
      - {send: call(), expect: "Answer('after(<final>Hi, Hi)')"}
  a thought alone does not open thinking:
    - {send: thought('words')}
    - {send: prose('words'), expect: "Answer('after(, words)')"}
  blank prose does not open thinking:
    - {send: prose('words'), facts: {blank: true}}
    - {send: prose('words'), expect: nothing}
  a thought does not end thinking:
    - {send: think_start()}
    - {send: thought('words')}
    - {send: prose('words'), expect: Answer('words')}
