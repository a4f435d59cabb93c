"""Random runs of a spec."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from streamspec.compiler.model.spec import Spec, Step
from streamspec.compiler.model.types import Type
from streamspec.compiler.run.stubs import sample

Options = Mapping[str, Any]

_MOST_STEPS = 12
_ODD_TEXT = ' \n\t\r"\\<>{}[],:x0é\0\U0001f600'


class RandomRuns:
    def __init__(self, spec: Spec, starts: Sequence[tuple[Options, list[Step]]]) -> None:
        self._spec, self._starts = spec, starts
        patterns = (p for state in spec.states.values() for p in state.patterns)
        tested = (p for one in spec.machines if not one.is_scanner for p in one.patterns.values())
        self._matches = [
            text
            for p in dict.fromkeys([*patterns, *tested])
            for text in p.samples[:: len(p.samples) // 3 + 1]
        ]
        self._inputs = [*spec.required_inputs, *["text"] * 2 * _MOST_STEPS * spec.is_scanner]
        gives = {name: one.gives for name, one in spec.host_methods.items()}
        self._answers = {name: type.values for name, type in gives.items() if type and type.values}

    def one(self, chance: Random) -> tuple[Options, list[Step]]:
        options = self._spec.options.items()
        chosen = {n: chance.choice(one.type.values) for n, one in options if chance.random() < 0.3}
        given, steps = chance.choice(self._starts)
        more = [self._step(chance) for _ in range(chance.randint(1, _MOST_STEPS))]
        # A case often ends where nothing more can happen.
        return chosen | dict(given), steps[: chance.choice([None, -1])] + more

    def _step(self, chance: Random) -> Step:
        input = chance.choice(self._inputs)
        facts = {name: chance.choice(values) for name, values in self._answers.items()}
        if input in self._spec.inputs:
            types = self._spec.inputs[input].fields.values()
            return Step(input, tuple(self._value(type, chance) for type in types), facts)
        return Step(input, (self._text(chance),) if input == "text" else (), facts)

    def _text(self, chance: Random) -> str:
        """Matches of the patterns, their beginnings and ends, and other text, run together."""
        pieces = []
        for _ in range(chance.randint(0, 4)):
            match = chance.choice(self._matches or ["x"])
            cut, odd = chance.randint(0, len(match)), "".join(chance.choices(_ODD_TEXT, k=2))
            pieces.append(chance.choice([match, match, match, match[:cut], match[cut:], odd]))
        return "".join(pieces)

    def _value(self, type: Type, chance: Random) -> Any:
        if type.values:
            return chance.choice(type.values)
        if type.optional and chance.random() < 0.25:
            return None
        if type.kind == "key":
            return chance.randrange(3)
        return sample(self._spec, type, self._text(chance))
