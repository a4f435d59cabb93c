"""Tool calls as the strict format gives them: ordered arguments, with values as written."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class ToolArg:
    name: str
    value: str
    is_string: bool
    """The tag said `string="true"`. Otherwise the value is meant to be JSON."""


@dataclass(slots=True)
class ToolCall:
    name: str
    args: list[ToolArg] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, arguments: Mapping[str, object]) -> "ToolCall":
        """The call that DSML would spell these decoded arguments as."""
        args = [
            ToolArg(key, value, True)
            if isinstance(value, str)
            else ToolArg(key, json.dumps(value, ensure_ascii=False), False)
            for key, value in arguments.items()
        ]
        return cls(name, args)

    def arg_value(self, name: str) -> str | None:
        """The value of the first argument of that name."""
        return next((arg.value for arg in self.args if arg.name == name), None)

    def copy(self) -> "ToolCall":
        return ToolCall(self.name, self.args.copy())
