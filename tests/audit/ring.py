def ring(size):
    """A spec with that many states, each leading to the next."""
    states = (f"  s{n}: [{{input: step, to: s{(n + 1) % size}}}]\n" for n in range(size))
    return (
        "streamspec: 2\nmachine: ring\ninitial: s0\ninputs: {step: {}}\n"
        f"states:\n{''.join(states)}"
        f"examples:\n  a lap: [{', '.join(['{send: step()}'] * size)}]\n"
    )
