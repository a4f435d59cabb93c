"""Writes JSON that a strict reader accepts, and gives `WireError` its JSON form."""

import json
from typing import Any

import msgspec

from streamspec.wire.errors import WireError


class _ErrorFields(msgspec.Struct, kw_only=True, omit_defaults=True):
    """Stands in for `WireError`, which cannot be both an exception and a struct."""

    kind: str
    message: str
    provider: str | None = None
    retryable: bool


def dumps(value: object) -> str:
    """One line of JSON, or ValueError with the cause."""
    try:
        return _encode(value)
    except RecursionError:
        raise ValueError("the value is nested too deeply to be written as JSON") from None
    except TypeError as error:
        raise ValueError(str(error)) from None


def read_error(_: type, value: Any) -> WireError:
    """The hook with which msgspec reads a `WireError`."""
    try:
        return WireError(**msgspec.structs.asdict(msgspec.convert(value, _ErrorFields)))
    except msgspec.ValidationError as error:
        # msgspec appends the position of the enclosing field to a plain ValueError.
        raise ValueError(str(error).replace(" - at `$.", " for `")) from None


def _encode(value: object) -> str:
    try:
        return msgspec.json.encode(value, enc_hook=_write_error).decode()
    except UnicodeEncodeError:
        # A trip through UTF-16 joins the halves of a pair and turns a lone half into U+FFFD.
        plain = msgspec.to_builtins(value, enc_hook=_write_error)
        text = json.dumps(plain, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _write_error(error: object) -> _ErrorFields:
    if not isinstance(error, WireError):
        raise TypeError(f"a value of type {type(error).__name__} cannot be written as JSON")
    return _ErrorFields(
        kind=error.kind, message=error.message, provider=error.provider, retryable=error.retryable
    )
