streamspec: 2
format: bracketed
family: calls.yaml
about: Calls in square brackets.
models: ['*parrot*']
confirmed: false
markers: {opener: '[C]', closer: '[/C]', note: []}
examples:
  a call: [{text: '[C]f[/C]', expect: Call}]
