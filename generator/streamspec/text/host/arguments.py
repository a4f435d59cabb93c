"""Reads the JSON of a call: its arguments, or an envelope that holds them and the tool's name."""

import json
from typing import Any, Literal

from streamspec.text.host.results import ResultsHost

_NAME_KEYS = ("name", "tool_name")
_ARGUMENT_KEYS = ("arguments", "parameters", "args")
_ID_KEYS = ("id", "tool_call_id")
_ENVELOPE_KEYS = {*_NAME_KEYS, *_ARGUMENT_KEYS, *_ID_KEYS, "type"}


class ArgumentsHost(ResultsHost):
    __slots__ = ()

    def is_object(self, text: str) -> bool:
        try:
            members = self._decoded(text)
        except ValueError:
            return False
        if not isinstance(members, dict):
            return False
        pairs = self._repeats_a_key and _pairs(text, members)
        return not pairs or len({(key, repr(value)) for key, value in pairs}) == len(members)

    def object_of(self, text: str) -> dict[str, Any]:
        arguments: dict[str, Any] = self._taken(text)
        return arguments

    def is_flawed(self, json: str) -> bool:
        return not self.is_object(json)

    def arguments_of(self, json: str) -> dict[str, Any]:
        arguments: dict[str, Any] = self._taken(json)
        if self._repeats_a_key and _pairs(json, arguments):
            self.repair("repeated_parameter")
        return arguments

    def envelope_form(self, json: str) -> Literal["plain", "stringed", "flawed"]:
        if (
            not self.is_object(json)
            or not (envelope := self._decoded(json)).keys() <= _ENVELOPE_KEYS
        ):
            return "flawed"
        match _given(envelope, _NAME_KEYS), _given(envelope, _ARGUMENT_KEYS):
            case [str()], [str()]:
                return "stringed"
            case [str()], [] | [dict()]:
                return "plain"
        return "flawed"

    def name_in(self, json: str) -> str:
        name = str(*_given(self._decoded(json), _NAME_KEYS))
        if name != name.strip():
            self.repair("loose_blanks")
        return name.strip()

    def id_in(self, json: str) -> str:
        return str(*_given(self._decoded(json), _ID_KEYS)[:1])

    def arguments_in(self, json: str) -> str:
        """As they were written, so that a key that is given twice still shows."""
        import msgspec

        members = msgspec.json.decode(json, type=dict[str, msgspec.Raw])
        for key in _ARGUMENT_KEYS:
            if (arguments := self._decoded(json).get(key)) not in (None, ""):
                return arguments if isinstance(arguments, str) else str(members[key], "utf-8")
        return "{}"

    def unquoted(self, json: str) -> str:
        return str(self._taken(json)) if self.is_json(json) else ""


def _given(envelope: dict[str, Any], keys: tuple[str, ...]) -> list[Any]:
    return [envelope[key] for key in keys if envelope.get(key) is not None]


def _pairs(text: str, members: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    """The members as they were written, if a key is given twice."""
    pairs: tuple[tuple[str, Any], ...] = json.loads(text, object_pairs_hook=tuple)
    return pairs if len(pairs) > len(members) else ()
