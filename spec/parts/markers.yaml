streamspec: 1
about: Spellings that the strict and the tolerant DSML formats share.
patterns:
  language: {regex: '[DS]SML', about: Models sometimes misspell the first letter.}
  blank: '[ \t\n\f\r]'
  gap: {regex: '{blank}{0,32}', about: A run of blanks inside a tag.}
  placeholder:
    about: What a model copies from its prompt in place of a real name.
    regex: '\$(?:TOOL_NAME|PARAMETER_NAME|PARAMETER_VALUE)'
  think_open: '<think>'
  think_close: '</think>'
