"""Mends a call that one change makes valid."""

import dataclasses
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

from streamspec import strict_json
from streamspec.agent.calls import Call, sound_arguments
from streamspec.text.schemas import Schemas, Tool, json_type

AnyCall = TypeVar("AnyCall", bound=Call)
Path = tuple[str | int, ...]
_JSON_STARTS = frozenset("-0123456789[{tfTF")


def mend_call(call: AnyCall, tools: Iterable[Tool] | Schemas) -> AnyCall:
    """The call that was meant, if one change makes an invalid call valid. Otherwise `call` itself.

    The change is to the tool's name, to the types of values, or takes off a needless `arguments`.
    """
    schemas = Schemas.of(tools)
    arguments = sound_arguments(call)
    if arguments is None or (name := schemas.name_meant(call.name)) is None:
        return call

    def faulty(arguments: dict[str, Any]) -> set[Path]:
        from streamspec.agent.validation import violations  # A well-typed call never needs it.

        return {tuple(error.path) for error in violations(name, schemas.by_tool[name], arguments)}

    with suppress(ValueError):  # Nothing can be proved valid under a schema that is wrong.
        if name != call.name:
            return call if faulty(arguments) else _with(call, name, arguments)
        retyped = partial(_retyped, arguments, (), cache(partial(schemas.types, name)))
        inner = _unwrapped(name, arguments, schemas)
        if (inner is not None or retyped({()}) is not arguments) and (places := faulty(arguments)):
            meant = retyped(places) if inner is None else inner
            return call if faulty(meant) else _with(call, name, meant)
    return call


def _unwrapped(tool: str, arguments: dict[str, Any], schemas: Schemas) -> dict[str, Any] | None:
    if arguments.keys() != {"arguments"} or not schemas.lacks(tool, "arguments"):
        return None
    inner = arguments["arguments"]
    inner = _decoded(inner) if isinstance(inner, str) else inner
    return inner if isinstance(inner, dict) else None


def _retyped(value: Any, path: Path, types: Callable[..., Any], places: set[Path]) -> Any:
    """With the schema's types at and under these places. The same object if it has them."""
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        changes = [
            (key, meant)
            for key, member in members
            if (meant := _retyped(member, (*path, key), types, places)) is not member
        ]
        value = value.copy() if changes else value
        for key, meant in changes:
            value[key] = meant
    elif type(value) is int or (isinstance(value, str) and value.lstrip()[:1] in _JSON_STARTS):
        allowed = types(*["" if isinstance(key, int) else key for key in path])
        if allowed and json_type(value) not in allowed:
            meant = _decoded(value) if isinstance(value, str) else str(value)
            is_faulty = any(path[:length] in places for length in range(len(path) + 1))
            return meant if is_faulty and json_type(meant) in allowed else value
    return value


def _decoded(text: str) -> Any:
    try:
        spelled = text.lower() if text in ("True", "False") else text
        return strict_json.loads(spelled, strict_json.UNIQUE_KEYS)
    except ValueError:
        return text


def _with(call: Any, name: str, arguments: dict[str, Any]) -> Any:
    text = strict_json.compact(arguments)
    if hasattr(call, "function"):
        return call.__replace__(function=_with(call.function, name, arguments), argument_text=text)
    replace: Any = dataclasses.replace if dataclasses.is_dataclass(call) else type(call).__replace__
    return replace(
        call, name=name, arguments=text if isinstance(call.arguments, str) else arguments
    )
