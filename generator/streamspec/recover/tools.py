"""The tools that a request offers, by each name under which a model may call them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from streamspec.agent.mending import mend_call
from streamspec.providers.fields import Json
from streamspec.providers.openai_responses.items import CUSTOM_CALL
from streamspec.text.events import Call
from streamspec.text.schemas import Schemas, Tool
from streamspec.wire import encoding

_FREE_TEXT = {"type": "object", "properties": {"input": {"type": "string"}}}


class OfferedTools:
    """`None` says that they are not known. If there are none, no markup is a call."""

    def __init__(self, tools: Iterable[Tool] | None) -> None:
        self._items: dict[str, Json] = {}
        """The start of the Responses item, for a tool that is custom or in a namespace."""
        listed = None if tools is None else _listed(tools)
        self.takes_calls = listed != []
        self.schemas = Schemas(None if listed is None else list(self._spelt_out(listed)))

    def meant(self, call: Call) -> tuple[Call, Json | None]:
        """The call as its tool was declared, and its item if that says more than the call."""
        call = mend_call(call, self.schemas)
        if (item := self._items.get(call.name)) is None:
            return call, None
        call = replace(call, name=item["name"])
        if item["type"] != CUSTOM_CALL:
            return call, item
        match list(call.arguments.values()):
            case [str(text)]:
                pass
            case _:
                text = encoding.dumps(call.arguments)
        return replace(call, arguments={"input": text}), item | {"input": text}

    def item_of(self, name: str) -> Json | None:
        return self._items.get(name)

    def is_plain(self, name: str) -> bool:
        """Whether a call to it keeps its name and its JSON."""
        return self.schemas.allows(name) and self._items.get(name, {}).get("type") != CUSTOM_CALL

    def _spelt_out(self, tools: list[Any]) -> Iterator[Tool]:
        spaced: dict[str, list[tuple[str, Mapping[str, Any]]]] = {}
        for tool in tools:
            match tool:
                case {"type": "namespace", "name": str(namespace), "tools": list(members)}:
                    for member in members:
                        if isinstance(member, Mapping) and isinstance(member.get("name"), str):
                            spaced.setdefault(member["name"], []).append((namespace, member))
                case {"type": "custom", "custom": {"name": str(name)}} | {"name": str(name)} if (
                    _is_custom(tool)
                ):
                    yield self._alias(name, {"type": "custom", "name": name}, None)
                case _:
                    yield tool
        outside = Schemas([tool for tool in tools if spaced and not _is_namespace(tool)]).by_tool
        for name, holders in spaced.items():
            for namespace, member in holders:
                aliases = [f"{namespace}.{name}", f"{namespace}__{name}"]
                # Codex ends the name of a namespace with the two underscores.
                aliases += [namespace + name] * namespace.endswith("__")
                aliases += [name] * (len(holders) == 1 and name not in outside)
                yield from (self._alias(alias, member, namespace) for alias in aliases)

    def _alias(self, alias: str, tool: Mapping[str, Any], namespace: str | None) -> Tool:
        item = {"type": CUSTOM_CALL if _is_custom(tool) else "function_call", "name": tool["name"]}
        self._items[alias] = item | ({"namespace": namespace} if namespace else {})
        schema = _FREE_TEXT if _is_custom(tool) else tool.get("parameters")
        return {"name": alias, "parameters": schema if isinstance(schema, Mapping) else {}}


def _listed(tools: Iterable[Tool]) -> list[Tool]:
    if isinstance(tools, str | bytes | Mapping) or hasattr(tools, "model_dump"):
        Schemas(tools)  # It says what is wrong.
    return list(tools)


def _is_custom(tool: Mapping[str, Any]) -> bool:
    """Anthropic gives this type to an ordinary tool."""
    return tool.get("type") == "custom" and "input_schema" not in tool


def _is_namespace(tool: Tool) -> bool:
    return isinstance(tool, Mapping) and tool.get("type") == "namespace"
