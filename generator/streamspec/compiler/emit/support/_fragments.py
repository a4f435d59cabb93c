"""Passes on and keeps pieces of text."""

from json.encoder import encode_basestring
from typing import Final, TypeVar

_Output = TypeVar("_Output")

_LONG_FRAGMENT: Final = 2048
_LOOSE_PIECES: Final = 64
_CHARACTERS_A_LOOSE_PIECE: Final = 128
# The backslash comes first, since the other escapes hold one.
_ESCAPED_IN_JSON: Final = b'\\"' + bytes(range(32))


def _emit(out: list[_Output], output: _Output, fragment: str) -> None:
    if fragment:
        out.append(output)


def _append(pieces: list[str], piece: str) -> None:
    pieces.append(piece)
    if len(pieces) > _LOOSE_PIECES:
        _compact(pieces)


def _compact(pieces: list[str]) -> None:
    """Many small strings waste memory. A longer text is joined more rarely, to stay linear."""
    if len(pieces) > _LOOSE_PIECES and len(pieces) > len(pieces[0]) // _CHARACTERS_A_LOOSE_PIECE:
        pieces[:] = ["".join(pieces)]


def _escaped(text: str) -> str:
    """As it stands in a JSON string. On long text, `bytes.replace` is several times as fast."""
    if len(text) < _LONG_FRAGMENT:
        return encode_basestring(text)[1:-1]
    data = text.encode("utf-8", "surrogatepass")
    for code in _ESCAPED_IN_JSON:
        if code in data:
            data = data.replace(bytes([code]), encode_basestring(chr(code))[1:-1].encode())
    return data.decode("utf-8", "surrogatepass")
