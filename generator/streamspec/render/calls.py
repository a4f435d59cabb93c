"""Tool calls as the strict format gives them: ordered arguments, with values as written."""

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

    def arg_value(self, name: str) -> str | None:
        """The value of the first argument of that name."""
        return next((arg.value for arg in self.args if arg.name == name), None)

    def copy(self) -> "ToolCall":
        return ToolCall(self.name, self.args.copy())
