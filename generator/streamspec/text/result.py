"""What a parser has found in a model's output."""

from dataclasses import dataclass

from streamspec.text.events import Call, Fault, Repair


@dataclass(frozen=True, slots=True)
class ParseResult:
    text: str
    thinking: str
    calls: list[Call]
    """The calls that are safe to run."""
    error: Fault | None
    """The first fault."""
    repairs: list[Repair]
    """Each kind that was made, in order of first use."""
    ended_in_think: bool
