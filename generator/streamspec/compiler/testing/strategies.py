"""Hypothesis strategies for arbitrary runs of a spec."""

from collections.abc import Mapping
from typing import Any

from hypothesis import strategies as st

from streamspec.compiler.model.spec import Spec, Step
from streamspec.compiler.model.types import Type
from streamspec.compiler.run.stubs import sample

Options = Mapping[str, Any]

_MOST_STEPS = 12


def runs(
    spec: Spec, starts: list[tuple[Options, list[Step]]]
) -> st.SearchStrategy[tuple[Options, list[Step]]]:
    options = {name: st.sampled_from(one.type.values) for name, one in spec.options.items()}
    return st.builds(
        lambda chosen, start, more: (chosen | dict(start[0]), start[1] + more),
        st.fixed_dictionaries({}, optional=options),
        st.sampled_from(starts),
        st.lists(_steps(spec), max_size=_MOST_STEPS),
    )


def _steps(spec: Spec) -> st.SearchStrategy[Step]:
    finite = {name: one.gives.values for name, one in spec.host_methods.items() if one.gives}
    answers = {name: st.sampled_from(values) for name, values in finite.items() if values}
    facts, texts = st.fixed_dictionaries(answers), _texts(spec)
    arguments = {
        name: st.tuples(*(_values(spec, type, texts) for type in one.fields.values()))
        for name, one in spec.inputs.items()
    }
    inputs = list(arguments)
    if spec.is_scanner:
        arguments |= {"text": st.tuples(texts), "eof": st.tuples()}
        inputs = ["text"] * _MOST_STEPS + ["eof", *inputs]
    by_input = {name: st.builds(Step, st.just(name), one, facts) for name, one in arguments.items()}
    return st.sampled_from(inputs).flatmap(by_input.__getitem__)


def _texts(spec: Spec) -> st.SearchStrategy[str]:
    """Matches of the patterns, their beginnings and ends, and other text, run together."""
    matches = [text for one in spec.machines for p in one.patterns.values() for text in p.samples]
    whole = st.sampled_from(matches or ["x"])
    cut = st.builds(
        lambda text, at, head: text[:at] if head else text[at:],
        whole,
        st.integers(1, 20),
        st.booleans(),
    )
    return st.lists(st.one_of(whole, cut, st.text(max_size=3)), max_size=4).map("".join)


def _values(spec: Spec, type: Type, texts: st.SearchStrategy[str]) -> st.SearchStrategy[Any]:
    if type.values:
        return st.sampled_from(type.values)
    if type.kind == "key":
        return st.sampled_from([0, 1, 2, *[None] * type.optional])
    values = texts.map(lambda text: sample(spec, type, text))
    return values | st.none() if type.optional else values
