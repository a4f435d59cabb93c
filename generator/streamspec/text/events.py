"""What `Parser.push` and `Parser.finish` return. The classes are the scanners' own outputs."""

from typing import TypeAlias

from streamspec_machines._text_events import (
    Arguments,
    Call,
    CallEnd,
    CallStart,
    Fault,
    FaultKind,
    Repair,
    Text,
    Thinking,
)

ParseEvent: TypeAlias = Text | Thinking | CallStart | Arguments | CallEnd | Fault

__all__ = [
    "Arguments",
    "Call",
    "CallEnd",
    "CallStart",
    "Fault",
    "FaultKind",
    "ParseEvent",
    "Repair",
    "Text",
    "Thinking",
]
