streamspec: 2
about: Think tags, and the words that the strict and the tolerant DSML formats share.
include: [blanks.yaml]
patterns:
  language: {regex: '[DS]SML', about: Models sometimes misspell the first letter.}
  placeholder:
    about: What a model copies from its prompt in place of a real name.
    regex: '\$(?:TOOL_NAME|PARAMETER_NAME|PARAMETER_VALUE)'
markers:
  think_open: <think>
  think_close: </think>
