"""Seeded random small specs, and random claims about them."""

from dataclasses import dataclass, field
from random import Random

STATES = ["s0", "s1", "s2"]
OUTPUTS = ["A", "B", "C"]
# One character each, but for one that can be held and is never peeked at.
PLAIN_MARKERS = {"less": "<", "more": ">", "pair": "[]"}
# These wait for more text, hide inside one another and overlap.
AWKWARD_PATTERNS = {"less": "<<?", "more": "<?>;?", "pair": r"\[>\]"}
SEQUENCES = [
    "(X Y)*",
    "X* Y?",
    "X? Y* Z",
    "(X | Y Z)*",
    "X Y",
    "X Y* X",
    "X X",
    "X (Y | Z) X",
    "X* Y Z*",
]
LAMP = {
    "streamspec": 2,
    "machine": "lamp",
    "initial": "dark",
    "inputs": ["light", "douse"],
    "outputs": {"A": {}, "B": {}},
    "rejections": {"No": "No."},
    "states": {
        "dark": [{"input": "light", "do": "A()", "to": "lit"}, {"input": "douse"}],
        "lit": [{"input": "light", "reject": "No"}, {"input": "douse", "do": "B()", "to": "out"}],
        "out": {"final": True, "rows": [{"input": "any", "reject": "No"}]},
    },
}


@dataclass
class Author:
    """Writes an event machine. Subclasses write the other kinds."""

    chance: Random
    events: list[str] = field(default_factory=lambda: [*OUTPUTS, "go", "put", "No"])
    steps: tuple[str, ...] = ("go", "put", "stop")

    def one(self, *choices):
        return self.chance.choice(choices)

    def spec(self):
        states = self.chance.randint(2, 3)
        table = {name: self.rows(STATES[:states]) for name in STATES[:states]}
        return {
            "streamspec": 2,
            "initial": "s0",
            "options": {"loud": "bool"},
            "registers": {"a": "bool", "b": "bool"},
            "buffers": ["kept"],
            "outputs": {"A": {}, "B": {}, "C": {"text": "fragment"}},
            "rejections": {"No": "No."},
            "facts": {"busy": {}, "ready": {}},
            "functions": {"take": {}},
            "states": table | {"done": {"final": True, "rows": [{"input": "any", "reject": "No"}]}},
        } | self.head()

    def head(self):
        return {"machine": "toy", "inputs": {"go": {}, "put": {"words": "str"}, "stop": {}}}

    def rows(self, states):
        asked = "a = ready(); take(); b = ready()"
        return [
            *self.choice("go", lambda: self.result(states, self.one(asked, "", ""))),
            *self.choice("put", lambda: self.result(states, self.one("kept += words", "C(words)"))),
            self.one({"input": "stop", "reject": "No"}, {"input": "stop", "to": "done"}),
        ]

    def choice(self, input, result):
        head = {"match" if input in PLAIN_MARKERS else "input": input}
        if self.chance.random() < 0.65:
            return [head | result()]
        guard = self.one("busy()", "busy()", "loud", self.test())
        return [head | {"if": guard} | result(), head | {"if": "otherwise"} | result()]

    def result(self, states, first=""):
        statements = [first, *(self.statement() for _ in range(self.one(0, 1, 1, 2)))]
        row = {"do": [one for one in statements if one], "to": self.one(None, *states)}
        return {key: value for key, value in row.items() if value}

    def statement(self):
        plain = self.one("A()", "B()", "a = not a", "b = a", "b = True", "C(kept); kept = ''")
        return self.one(plain, plain, plain, f"if {self.one('loud', 'loud', 'a')}: {plain}")

    def test(self):
        return self.one("a", "b", "not a", "a == b", "empty(kept)", "not empty(kept)")

    def condition(self, *more):
        def atom():
            place = f"state {self.one('==', '!=')} {self.one('s0', 's1', 'done')}"
            return self.one(self.test(), place, *more)

        return self.one(atom(), f"{atom()} or {atom()}", f"{atom()} or {atom()} or {atom()}")

    def claim(self):
        sequence, output = self.one(*SEQUENCES), self.one(*OUTPUTS)
        for letter, event in zip("XYZ", self.chance.sample(self.events, 3), strict=True):
            sequence = sequence.replace(letter, event)
        emitted = (f"emitted({output})", f"not emitted({output})", "not emitted()", "refused")
        after = {"after": self.one(*self.steps), "then": self.condition(*emitted * 2)}
        return self.one(
            {"always": self.condition(f"seen({output})", f"not seen({output})")},
            {"order": sequence, "whole": self.one(True, False)},
            {"never": sequence},
            after,
            after | {"if": self.condition()},
        )


@dataclass
class ParentAuthor(Author):
    def head(self):
        return {
            "machine": "toy",
            "children": {"lamps": {"spec": "lamp.yaml", "explore": self.one(1, 2)}},
            "inputs": {"go": {"key": "key"}, "put": {"key": "key"}, "stop": {}},
            "registers": {"a": "bool", "b": "bool", "last": "key?"},
        }

    def rows(self, states):
        forget = "if lamps[key].state == out: del lamps[key]"
        put = ("lamps[key].douse()", "last = key", forget, "a = key == last")
        stop = self.result([*states, "done"], self.one("lamps.douse()", ""))
        return [
            *self.choice("go", lambda: self.result(states, "lamps[key].light()")),
            *self.choice("put", lambda: self.result(states, self.one(*put))),
            {"input": "stop"} | stop,
        ]

    def test(self):
        return self.one("a", "not b", "any_in(lamps, lit)", "not any_in(lamps, lit)")


@dataclass
class ScannerAuthor(Author):
    """Its scanners neither rescan nor leave part of a match, so the checker's image is exact."""

    events: list[str] = field(default_factory=lambda: [*OUTPUTS, "eof", "No"])
    steps: tuple[str, ...] = ("eof",)
    peeked = ("text", "less", "more")

    def head(self):
        return {"scanner": "toy", "markers": PLAIN_MARKERS}

    def rows(self, states):
        inputs = ["text", *self.chance.sample(sorted(PLAIN_MARKERS), self.one(1, 2))]
        rows = [r for input in inputs for r in self.choice(input, self.reading(states, input))]
        return [*rows, {"input": "eof"} | self.ending(states)]

    def reading(self, states, input):
        def result():
            if input in self.peeked and self.chance.random() < 0.25:
                return self.result(states) | {"peek": True, "to": self.one(*states[1:])}
            careful = ["kept += text", "C(text)"] * 8
            return self.result(states, self.one(*careful, "", "kept = text", "C(kept + text)"))

        return result

    def ending(self, states):
        last = self.one(*["C(kept + held); kept = ''"] * 6, "C(held)", "C(kept)")
        return self.result(states, last) | self.one({"to": "done"}, {"to": "done"}, {})


@dataclass
class AwkwardScannerAuthor(ScannerAuthor):
    steps: tuple[str, ...] = ("eof", "eof", "text", "less", "more", "pair")
    peeked = ("text", "less", "more", "pair")

    def head(self):
        patterns = AWKWARD_PATTERNS | {
            "less": {"regex": AWKWARD_PATTERNS["less"], "fallback_of": ["more"]}
        }
        return {"scanner": "toy", "patterns": patterns}

    def ending(self, states):
        again = {"do": "kept += held", "rescan": "kept"}, {"rescan": "held"}
        if self.chance.random() < 0.3:
            return self.one(*again) | {"to": self.one(*states[1:])}
        return super().ending(states)
