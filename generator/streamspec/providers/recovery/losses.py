"""Finds the markup of the calls that were lost, so that the model can be shown what it wrote."""

from streamspec.text.events import CallEnd, CallStart, Fault, ParseEvent, Text, Thinking
from streamspec.text.parser import Parser

_REACH = 1024
"""How far behind the parser the prose that it releases is looked for."""


def lost_markup(text: str, parser: Parser) -> str:
    """The stretches of the text that hold a fault, and neither prose nor a whole call.

    Events carry no offsets, so the text is read again, a character at a time.
    """
    stretches = []
    settled, fault_at = 0, None
    for at in range(1, len(text) + 2):
        events: list[ParseEvent] = parser.push(text[at - 1]) if at <= len(text) else parser.finish()
        for event in events:
            if isinstance(event, Fault):
                fault_at = at
            elif isinstance(event, Text | Thinking | CallStart | CallEnd):
                start = end = at
                if isinstance(event, Text | Thinking):
                    # It was held back for a while, and may have been joined across markup.
                    found = text.rfind(event.text, max(settled, at - _REACH - len(event.text)), at)
                    start, end = (found, found + len(event.text)) if found >= 0 else (at, at)
                elif isinstance(event, CallStart):
                    start = end = fault_at or settled
                if fault_at is not None:
                    stretches.append(text[settled:start])
                settled, fault_at = end, None
    return "".join(stretches) + ("" if fault_at is None else text[settled:])
