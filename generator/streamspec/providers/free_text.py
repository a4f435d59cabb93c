"""A custom tool takes free text, which a reply holds as the arguments `{"input": text}`.

The object is closed only when the provider completes the call, so a cut one is invalid.
"""

from streamspec.reply.content import Content
from streamspec.strict_json import compact

OPENER, CLOSER = '{"input":"', '"}'


def escaped(text: str) -> str:
    return compact(text)[1:-1]


def input_of(call: Content.ToolCall) -> str:
    return str(call.arguments.get("input", ""))
