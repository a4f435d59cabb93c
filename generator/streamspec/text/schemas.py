"""What tool definitions say about the types of their parameters."""

from collections.abc import Iterable, Mapping
from typing import Any

Tool = Mapping[str, Any]

_JSON_TYPES: dict[type, str] = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}


def json_type(value: object) -> str:
    return _JSON_TYPES.get(type(value), "")


class Schemas:
    """Takes tools as OpenAI (chat or Responses) or Anthropic define them."""

    __slots__ = ("_by_tool",)

    def __init__(self, tools: Iterable[Tool]) -> None:
        self._by_tool: dict[object, Tool] = {}
        for tool in tools:
            if not isinstance(tool, Mapping):
                raise TypeError(f"tools= takes a list of definitions (dicts), not {tool!r:.80}")
            function = _part(tool, "function") or tool
            schema = _part(function, "parameters") or _part(function, "input_schema")
            self._by_tool[function.get("name")] = schema

    def types(self, tool: str, parameter: str) -> set[str]:
        """The JSON types allowed, with integers as numbers. None if the schema does not say."""
        root = self._by_tool.get(tool)
        return _types(_part(_part(root, "properties"), parameter), root) if root else set()


def _part(schema: object, key: str) -> Tool:
    part = schema.get(key) if isinstance(schema, Mapping) else None
    return part if isinstance(part, Mapping) else {}


def _types(schema: Tool, root: Tool) -> set[str]:
    found: set[str] = set()
    level, seen = [schema], {id(schema)}
    for one in level:
        named = one.get("type")
        found.update(name for name in _listed(named) if isinstance(name, str))
        if named is None:
            found.update(
                map(json_type, [one["const"]] if "const" in one else _listed(one.get("enum")))
            )
            parts = [part for key in ("anyOf", "oneOf", "allOf") for part in _listed(one.get(key))]
            for part in [*parts, _referred(one.get("$ref"), root)]:
                if isinstance(part, Mapping) and id(part) not in seen:
                    seen.add(id(part))
                    level.append(part)
    return {"number" if name == "integer" else name for name in found}


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _referred(reference: object, root: Tool) -> Tool | None:
    if not isinstance(reference, str) or not reference.startswith("#/"):
        return None
    for key in reference.split("/")[1:]:
        root = _part(root, key)
    return root
