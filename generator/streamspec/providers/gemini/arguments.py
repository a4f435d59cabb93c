"""A call's arguments, which Gemini may stream as `partialArgs`: values addressed by JSON path."""

import re
from itertools import pairwise
from typing import Any, TypeAlias

from streamspec.providers.fields import Json, text_at
from streamspec.reply.errors import ProviderError
from streamspec.strict_json import MAX_DEPTH, compact

Path: TypeAlias = tuple[str | int, ...]

_STEP = re.compile(r"""\.([^.\[]+)|\[(\d{1,9})\]|\['((?:[^'\\]|\\.)*)'\]|\["((?:[^"\\]|\\.)*)"\]""")
_ESCAPE = re.compile(r"\\(.)")


class StreamedArguments:
    """Builds the object, and beside it the JSON text, which is right if paths come in order."""

    def __init__(self) -> None:
        self._value: Json = {}
        self._path: Path = ()
        """Of the latest value."""
        self._string: list[str] | None = None
        """The pieces of the latest value, if it is a string that more pieces may extend."""
        self._texts: list[str] = []

    def update(self, whole: Json) -> None:
        """Take arguments that came whole."""
        self._value |= whole

    def add(self, piece: Json) -> str:
        """Take one of `partialArgs`, and return the JSON text that it adds."""
        path, value = _path_of(text_at(piece, "jsonPath")), _value_of(piece)
        if self._string is not None and path == self._path and isinstance(value, str):
            self._string.append(value)
            text = compact(value)[1:-1]
        else:
            text = self._leave_string()
            earlier = _put(self._value, path, value)
            text += self._move_to(path) + compact(value)
            if isinstance(value, str):
                self._string = [earlier if isinstance(earlier, str) else "", value]
                text = text[:-1]
        self._texts.append(text)
        return text

    def close(self) -> str:
        """The text that ends the arguments."""
        text = self._leave_string() + _closers(self._path) if self._path else compact(self._value)
        self._texts.append(text)
        return text

    def text(self) -> str:
        return "".join(self._texts)

    def value(self) -> Json:
        if self._string is not None:
            _put(self._value, self._path, "".join(self._string))
        return self._value

    def _leave_string(self) -> str:
        self.value()
        was_open, self._string = self._string is not None, None
        return '"' if was_open else ""

    def _move_to(self, path: Path) -> str:
        before, self._path = self._path, path
        depth = 0
        while depth < min(len(before), len(path)) - 1 and before[depth] == path[depth]:
            depth += 1
        text = _closers(before[depth + 1 :]) + "," if before else "{"
        for at, step in enumerate(path[depth:]):
            opener = "[" if isinstance(step, int) else "{"
            text += (opener if at else "") + ("" if isinstance(step, int) else f"{compact(step)}:")
        return text


def _closers(path: Path) -> str:
    return "".join("]" if isinstance(step, int) else "}" for step in reversed(path))


def _path_of(text: str) -> Path:
    steps: list[str | int] = []
    at = 1
    while len(steps) < MAX_DEPTH // 2 and (step := _STEP.match(text, at)):
        name, number, quoted = step[1], step[2], step[3] or step[4] or ""
        steps.append(name or (int(number) if number else _ESCAPE.sub(r"\1", quoted)))
        at = step.end()
    if not (text.startswith("$") and steps and at == len(text)):
        raise ProviderError(f"a streamed argument has a path that cannot be read: {text!r:.80}")
    return tuple(steps)


def _value_of(piece: Json) -> Any:
    if piece.get("stringValue") is not None:
        return text_at(piece, "stringValue")
    if isinstance(number := piece.get("numberValue"), int | float):
        # The client reads every number as a float.
        return int(number) if isinstance(number, float) and number.is_integer() else number
    if isinstance(flag := piece.get("boolValue"), bool):
        return flag
    return None if "nullValue" in piece else ""


def _put(target: Any, path: Path, value: Any) -> Any:
    """Set the value at the path, and return the one that was there."""
    for step, following in pairwise(path):
        if _slot(target, step) is None:
            target[step] = [] if isinstance(following, int) else {}
        target = target[step]
    earlier = _slot(target, path[-1])
    target[path[-1]] = value
    return earlier


def _slot(target: Any, step: str | int) -> Any:
    """The value at one step, for which room is made if it is new."""
    if isinstance(target, dict) and isinstance(step, str):
        return target.setdefault(step, None)
    if not (isinstance(target, list) and isinstance(step, int) and step <= len(target)):
        raise ProviderError(f"a streamed argument does not fit those before it, at {step!r:.80}")
    if step == len(target):
        target.append(None)
    return target[step]
