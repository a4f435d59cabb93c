"""Passes on pieces of text. It stands apart so that mypyc can compile it with the scanners."""

from json.encoder import encode_basestring
from typing import Final, TypeVar

_Output = TypeVar("_Output")

_LONG_FRAGMENT: Final = 2048
# The backslash comes first, since the other escapes hold one.
_ESCAPED_IN_JSON: Final = b'\\"' + bytes(range(32))


def _emit(out: list[_Output], output: _Output, fragment: str) -> None:
    if fragment:
        out.append(output)


def _escaped(text: str) -> str:
    """As it stands in a JSON string. On long text, `bytes.replace` is several times as fast."""
    if len(text) < _LONG_FRAGMENT:
        return encode_basestring(text)[1:-1]
    data = text.encode("utf-8", "surrogatepass")
    for code in _ESCAPED_IN_JSON:
        if code in data:
            data = data.replace(bytes([code]), _escaped(chr(code)).encode())
    return data.decode("utf-8", "surrogatepass")
