streamspec: 1
about: Every spelling of a DSML tag that the tolerant format reads.
include: [markers.yaml]

patterns:
  bars: '(?: ?[｜|‖]){1,2}'
  marker: {regex: '{bars}? ?{language}{bars} {0,4}', about: The first bars are sometimes dropped.}
  opens: '<{marker}'
  closes: '</{marker}'
  marked: '</?{marker}'
  word: '[A-Za-z0-9_]{1,64}'
  label: '[^ \t\n\f\r<>=]{1,64}'
  first_attribute: '{blank}{1,32}{label}{gap}='
  opener_end: '(?:{first_attribute}[^<>]{0,512}|{gap}/?)>'
  closer_end: '{gap}(?:{bars}{gap})?>'
  more: {regex: '(?=[\x00-\U0010ffff])', about: The input does not end here.}
  no_more: {regex: '(?![\x00-\U0010ffff])', about: The end of the input.}

  compound: '(?:tool|function)[_ -]?(?:calls?|use)'
  wrapper_name: '{compound}|calls|tool'
  wrapper_end: {regex: '{closer_end}|{bars}|(?=[^A-Za-z0-9_])', about: 'The `>` may be missing.'}
  wrapper_opener: '{opens}{wrapper_name}(?: {word}=[^<>]{0,512}>|{wrapper_end})'
  wrapper_closer:
    about: At the very end, only a name that cannot have been cut short makes a closer.
    regex: '{closes}(?:{wrapper_name}{wrapper_end}|(?:(?:tool|function)[_ -]?)?calls{gap}(?:{bars}{gap})?{no_more})'
  repeated_wrapper:
    about: Inside an invoke, `tool` and `calls` name parameters.
    regex: '{opens}{compound}{wrapper_end}'

  invoke_opener: '{opens}invoke{opener_end}'
  invoke_closer: '{closes}invoke{closer_end}'
  broken_invoke:
    about: It is clearly meant as a call, but is too long or lacks its `>`.
    regex: '{opens}invoke(?:{blank}{33}|{first_attribute}){more}'
    fallback_of: [invoke_opener]
  self_closing: '[^>]{1,999}/>'

  parameter_opener: '{opens}parameter{opener_end}'
  parameter_closer: '{closes}par(?:[^ \t\r\n<>]{0,64}{closer_end}|{word}?(?=[\r\n<]))'
  next_parameter: '(?:\r?\n)?{opens}parameter(?![A-Za-z0-9_])'
  call_markup:
    about: Inside a value, this shows that the model is quoting calls.
    regex: '{marked}(?:invoke|{wrapper_name})(?![A-Za-z0-9_])'
    fallback_of: [named_closer]

  shorthand_opener:
    about: The element is the name, of a tool outside an invoke and of a parameter inside one.
    regex: '{opens}(?P<element>{word}){opener_end}'
    fallback_of:
      [wrapper_opener, repeated_wrapper, invoke_opener, broken_invoke, parameter_opener, next_parameter, call_markup]
  named_closer:
    regex: '{closes}(?P<element>{word}){closer_end}'
    fallback_of: [wrapper_closer, invoke_closer, parameter_closer]
  call_element: 'invoke|{wrapper_name}'
  invoke_element: 'invoke'

  stray_end:
    about: A whole tag if it looks like one. Otherwise only the word after the marker is markup.
    regex: '{label}?(?:{opener_end}|(?: {label})?{closer_end})|{word}?{more}'
  stray_opener: {regex: '{opens}{stray_end}', fallback_of: all}
  stray_closer: {regex: '{closes}{stray_end}', fallback_of: all}
  sentence_end: '<｜end▁of▁sentence｜>'
  marker_so_far: '<[｜DS]'
