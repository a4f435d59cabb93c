"""The types of variables and fields."""

from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["bool", "enum", "range", "str", "fragment", "int", "object", "any", "record", "key"]


@dataclass(frozen=True, slots=True)
class Type:
    kind: Kind
    values: tuple[Any, ...] = ()
    """Every value, if the type is finite."""
    name: str = ""
    """The name of a record or of a named enum."""
    optional: bool = False

    def __str__(self) -> str:
        if self.kind == "range":
            return f"{self.values[0]}..{self.values[-1]}"
        if self.kind == "enum" and not self.name:
            return f"[{', '.join(self.values)}]"
        return (self.name or self.kind) + "?" * self.optional

    @property
    def is_text(self) -> bool:
        return self.kind in ("str", "fragment") and not self.optional

    @property
    def first(self) -> Any:
        """What a variable of this type starts as."""
        if self.values:
            return self.values[0]
        return None if self.optional else {"str": "", "int": 0, "object": {}}.get(self.kind)

    def accepts(self, given: "Type") -> bool:
        if self.kind == "any":
            return True
        if given.optional and not self.optional:
            return False
        match self.kind:
            case "enum":
                return given.kind == "enum" and set(given.values) <= set(self.values)
            case "str" | "fragment":
                return given.kind in ("str", "fragment", "enum")
            case "int":
                return given.kind in ("int", "range", "key")
            case "record":
                return given.name == self.name
        return given.kind == self.kind


BOOL = Type("bool", (False, True))
STR = Type("str")
READ_TEXT = Type("str", name="str")
"""What a scanner's row consumes, which is never empty."""
INT = Type("int")
OBJECT = Type("object")
ANY = Type("any")
KEY = Type("key")
OPTIONAL_KEY = Type("key", optional=True)
