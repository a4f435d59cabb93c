"""What tool definitions say about the types of their parameters."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, TypeAlias

Tool: TypeAlias = object
"""A definition as OpenAI, Anthropic, Gemini or MCP has it: a dict, or an SDK's object."""
Schema: TypeAlias = Mapping[str, Any]

_SCHEMA_KEYS = (
    *("parameters", "input_schema", "inputSchema"),
    *("parameters_json_schema", "parametersJsonSchema"),
)
_LIST_KEYS = ("function_declarations", "functionDeclarations", "tools")
_UNION_KEYS = ("anyOf", "any_of", "oneOf", "allOf")
_INDIRECT_KEYS = frozenset([*_UNION_KEYS, "$ref", "ref", "nullable"])
_JSON_TYPES: dict[type, str] = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}
_PLAIN_TYPES = {name: frozenset([name]) for name in _JSON_TYPES.values()}
_PLAIN_TYPES["integer"] = _PLAIN_TYPES["number"]


def json_type(value: object) -> str:
    return _JSON_TYPES.get(type(value), "")


class Schemas:
    __slots__ = ("are_known", "by_tool")

    def __init__(self, tools: Iterable[Tool] | None) -> None:
        if isinstance(tools, str | bytes | Mapping) or hasattr(tools, "model_dump"):
            raise TypeError(f"tools= takes a list of definitions, not {tools!r:.80}")
        self.are_known = tools is not None
        self.by_tool: dict[str, Schema] = dict(
            one for tool in tools or () for one in _functions(tool)
        )
        """The schema of each tool's arguments."""

    @staticmethod
    def of(tools: "Iterable[Tool] | Schemas | None") -> "Schemas":
        return tools if isinstance(tools, Schemas) else Schemas(tools)

    def allows(self, tool: str) -> bool:
        """Any name will do if the tools are not known."""
        return not self.are_known or tool in self.by_tool

    def name_meant(self, written: str) -> str | None:
        """The one tool that has this name, but for its case or a prefix."""
        if written in self.by_tool:
            return written
        near = [
            name
            for name in self.by_tool
            if name.lower() == written.lower()
            or written == f"functions.{name}"
            or (written and name.endswith(f"__{written}"))
        ]
        return near[0] if len(near) == 1 else None

    def types(self, tool: str, *path: str) -> Set[str]:
        """The JSON types allowed, with integers as numbers. Empty if the schema does not say.

        The path has the keys that lead to the value, and an empty one for the items of a list.
        """
        if not (root := self._of(tool)):
            return set()
        if len(path) == 1 and (plain := _plain_type(root, path[0])):
            return plain
        schemas = [root]
        for key in path:
            schemas = [part for one in _variants(schemas, root) if (part := _member(one, key))]
        return _types(schemas, root)

    def lacks(self, tool: str, parameter: str) -> bool:
        """Whether the tool's schema lists its parameters, and this is not among them."""
        root = self._of(tool)
        lists = [_part(one, "properties") for one in _variants([root], root) if "properties" in one]
        return bool(lists) and not any(parameter in listed for listed in lists)

    def is_optional(self, tool: str, parameter: str) -> bool:
        """Whether the tool has a schema, and that does not require the parameter."""
        root = self._of(tool)
        required = (_listed(one.get("required")) for one in _variants([root], root))
        return bool(root) and not any(parameter in names for names in required)

    def _of(self, tool: str) -> Schema:
        return self.by_tool.get(self.name_meant(tool) or "", {})


def _functions(tool: Tool) -> Iterator[tuple[str, Schema]]:
    if isinstance(tool, str | bytes):
        raise TypeError(f"tools= takes a list of definitions, and {tool!r:.80} is none")
    fields = _as_mapping(tool)
    if not fields.keys().isdisjoint(_LIST_KEYS):
        for inner in (inner for key in _LIST_KEYS for inner in _listed(fields.get(key))):
            yield from _functions(inner)
        return
    function = _as_mapping(fields.get("function", {})) or fields
    if isinstance(name := function.get("name"), str):
        schemas = (_as_mapping(function[key]) for key in _SCHEMA_KEYS if key in function)
        schema = next(filter(None, schemas), {})
        if schema or not any(
            isinstance(part, Mapping) and "properties" in part for part in function.values()
        ):
            yield name, schema
            return
    elif _is_built_in(fields):
        return
    warnings.warn(f"ignoring a tool in a form that is not understood: {tool!r:.80}", stacklevel=5)


def _is_built_in(tool: Schema) -> bool:
    """Others give such a tool a type of its own. Gemini's is one key that holds its settings."""
    if "type" in tool:
        return tool["type"] not in ("function", "object")
    return bool(tool) and all(
        isinstance(one, Mapping) and "name" not in one for one in tool.values()
    )


def _as_mapping(thing: Any) -> Schema:
    if type(thing) is dict and None not in thing.values():
        return thing
    if hasattr(thing, "model_dump"):
        thing = thing.model_dump(mode="json", by_alias=True, exclude_none=True)
    fields = thing if isinstance(thing, Mapping) else getattr(thing, "__dict__", {})
    return {key: value for key, value in fields.items() if value is not None}


def _plain_type(root: Schema, key: str) -> Set[str] | None:
    """Most parameters simply name one type, and need no search."""
    try:
        member = root["properties"][key]
        is_plain = key and _INDIRECT_KEYS.isdisjoint(root) and _INDIRECT_KEYS.isdisjoint(member)
        return _PLAIN_TYPES[member["type"]] if is_plain else None
    except (KeyError, TypeError):
        return None


def _part(schema: object, key: str) -> Schema:
    part = schema.get(key) if isinstance(schema, Mapping) else None
    return part if isinstance(part, Mapping) else {}


def _member(schema: Schema, key: str) -> Schema:
    if not key:
        return _part(schema, "items")
    listed = _part(schema, "properties")
    return _part(listed, key) if key in listed else _part(schema, "additionalProperties")


def _variants(schemas: list[Schema], root: Schema) -> list[Schema]:
    """These, and all that their unions and references lead to."""
    found, seen = [*schemas], set(map(id, schemas))
    for one in found:
        if _INDIRECT_KEYS.isdisjoint(one):
            continue
        parts = [part for key in _UNION_KEYS for part in _listed(one.get(key))]
        for part in (*parts, _referred(one.get("$ref", one.get("ref")), root)):
            if isinstance(part, Mapping) and part and id(part) not in seen:
                seen.add(id(part))
                found.append(part)
    return found


def _types(schemas: list[Schema], root: Schema) -> set[str]:
    found: set[str] = set()
    for one in _variants(schemas, root):
        # Gemini writes types in capitals.
        named = [name.lower() for name in _listed(one.get("type")) if isinstance(name, str)]
        values = [one["const"]] if "const" in one else _listed(one.get("enum"))
        found.update(named or map(json_type, values), ["null"] * (one.get("nullable") is True))
    return {"number" if name == "integer" else name for name in found}


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _referred(reference: object, root: Schema) -> Schema | None:
    if not isinstance(reference, str) or not reference.startswith("#/"):
        return None
    for key in reference.split("/")[1:]:
        root = _part(root, key)
    return root
