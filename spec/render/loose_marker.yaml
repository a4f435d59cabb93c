streamspec: 1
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
    - {input: eof, about: A think tag ends a run of text. No marker spans one.}

properties:
  a_marker_is_read_before_it_is_reported: {order: (Read+ Found)* Read*}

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
