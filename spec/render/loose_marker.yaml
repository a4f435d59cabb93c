streamspec: 2
scanner: loose_marker
about: >-
  Watches text that is already known to be outside any block for a DSML marker. The caller shows the
  text without waiting for it, and uses `Read` to tell where a marker ended.
include: [../parts/markers.yaml]
initial: watching

patterns:
  marker: '｜{language}｜|\|{language}\||</?{language}｜'

outputs:
  Read: {text: fragment}
  Found: {about: What was last read is a marker.}

states:
  watching:
    - {input: text, do: Read(text)}
    - {match: marker, do: Read(text); Found()}
    - {input: eof, about: A think tag ends a run of text. No marker spans one., do: drop(held)}

properties:
  a_marker_is_read_before_it_is_reported:
    about: Each finding follows the text that it is about.
    order: (Read+ Found)* Read*
  nothing_is_lost:
    about: All text is reported as read, but for half a marker at the end, which the caller has shown already.
    conserves: text
    into: [Read]

examples:
  every spelling is found:
    - {text: 'a ｜DSML｜', expect: "Read('a ｜DSML｜'); Found"}
    - {text: '|SSML|', expect: "Read('|SSML|'); Found"}
    - {text: '<DSML｜', expect: "Read('<DSML｜'); Found"}
    - {text: '</SSML｜ b', expect: "Read('</SSML｜'); Found; Read(' b')"}
  mixed bars and a bare name are not markers:
    - {text: '|DSML｜. DSML.', expect: "Read('|DSML｜. DSML.')"}
  a marker does not span a think tag:
    - {text: '|DS', expect: nothing}
    - {send: eof(), expect: nothing}
    - {text: 'ML|.', expect: "Read('ML|.')"}
