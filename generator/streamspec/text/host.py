"""Computes data for the DSML scanner, and collects what it delivers."""

import json
from typing import Any

from streamspec import strict_json
from streamspec.text import tags
from streamspec.text.attributes import attribute
from streamspec.text.schemas import Schemas, json_type
from streamspec_machines.dsml import Call, Fault, FaultKind, Form, Repair

_MOST_FENCE_INDENT = 3


class Host:
    __slots__ = ("_last_decoded", "_schemas", "calls", "error", "repairs")

    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        self._last_decoded: tuple[str, Any] | None = None
        self.calls: list[Call] = []
        self.repairs: list[Repair] = []
        self.error: Fault | None = None

    def deliver(self, call: Call) -> None:
        self.calls.append(call)

    def report(self, kind: FaultKind, message: str) -> None:
        self.error = self.error or Fault(kind, message)

    def repair(self, kind: Repair) -> None:
        if kind not in self.repairs:
            self.repairs.append(kind)

    def inspect(self, tag: str) -> None:
        if not tags.is_standard(tag):
            self.repair("nonstandard_tag")

    def same(self, one: str, other: str) -> bool:
        return one == other

    def closes_fence(self, run: str, margin: str, opener: str, opener_margin: str) -> bool:
        further = len(margin.expandtabs(4)) - len(opener_margin.expandtabs(4))
        return run.startswith(opener) and further <= _MOST_FENCE_INDENT

    def has_name(self, tag: str) -> bool:
        return attribute(tag, "name") is not None

    def name_of(self, tag: str) -> str:
        name = attribute(tag, "name") or ""
        return "" if name.isspace() else name

    def has_flag(self, tag: str) -> bool:
        return attribute(tag, "string") in ("true", "false")

    def form_of(self, call: Call, parameter: str, tag: str) -> Form:
        return "repeat" if parameter in call.arguments else self._form(call, parameter, tag)

    def is_json(self, text: str) -> bool:
        try:
            self._decoded(text)
        except ValueError:
            return False
        return True

    def is_object(self, text: str) -> bool:
        if not self.is_json(text):
            return False
        pairs, first = json.loads(text, object_pairs_hook=tuple), dict[str, str]()
        return isinstance(pairs, tuple) and all(
            first.setdefault(key, repr(value)) == repr(value) for key, value in pairs
        )

    def object_of(self, text: str) -> dict[str, Any]:
        arguments: dict[str, Any] = strict_json.loads(text)
        return arguments

    def agrees(self, call: Call, parameter: str, tag: str, value: str) -> bool:
        form = self._form(call, parameter, tag)
        if form == "json" and not self.is_json(value):
            return False
        again = value if form == "string" else self._either(call, parameter, tag, value)
        # Compared as JSON, since Python takes 1 and True for equal.
        one, other = (json.dumps(x, sort_keys=True) for x in (call.arguments[parameter], again))
        return one == other

    def put_string(self, call: Call, parameter: str, value: str) -> None:
        call.arguments[parameter] = value

    def put_json(self, call: Call, parameter: str, value: str) -> None:
        call.arguments[parameter] = self._decoded(value)
        self._last_decoded = None

    def put_either(self, call: Call, parameter: str, tag: str, value: str) -> str:
        call.arguments[parameter] = self._either(call, parameter, tag, value)
        return json.dumps(call.arguments[parameter], ensure_ascii=False)

    def _decoded(self, text: str) -> Any:
        """A value is judged and then stored, but parsed only once."""
        if self._last_decoded is None or self._last_decoded[0] != text:
            self._last_decoded = text, strict_json.loads(text)
        return self._last_decoded[1]

    def _form(self, call: Call, parameter: str, tag: str) -> Form:
        if (flag := attribute(tag, "string")) == "true":
            return "string"
        allowed = self._schemas.types(call.name, parameter)
        if flag == "false":
            return "either" if "string" in allowed else "json"
        if allowed == {"string"}:
            return "string"
        return "either" if "string" in allowed or not allowed else "json"

    def _either(self, call: Call, parameter: str, tag: str, text: str) -> Any:
        """With no flag, text is JSON only if the schema allows what it would be."""
        try:
            value = strict_json.loads(text)
        except ValueError:
            return text
        allowed = set() if self.has_flag(tag) else self._schemas.types(call.name, parameter)
        return value if not allowed or json_type(value) in allowed - {"string"} else text
