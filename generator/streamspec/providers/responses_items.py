"""The output items of OpenAI Responses: their text, and which one an event is about."""

from collections import defaultdict, deque

from streamspec.providers.fields import Json, index_at, object_at, objects_at, text_at
from streamspec.wire import encoding
from streamspec_machines.openai_responses import Kind

STREAMS: dict[str, tuple[Kind, str]] = {
    "response.output_text": ("text", "text"),
    "response.reasoning_summary_text": ("reasoning", "text"),
    "response.reasoning_text": ("reasoning", "text"),
    "response.function_call_arguments": ("call", "arguments"),
}
"""What has `.delta` and `.done` events: the kind of its item, and the done event's field."""

_TYPES: dict[Kind, str] = {"text": "message", "reasoning": "reasoning", "call": "function_call"}
_KINDS = {name: kind for kind, name in _TYPES.items()}


def kind_of(item: Json) -> Kind:
    return _KINDS.get(text_at(item, "type"), "other")


def bare_item(kind: Kind) -> Json:
    return {"type": _TYPES.get(kind)}


def text_of(item: Json) -> str:
    """An item's text, reasoning or arguments. A refusal has no `text`, so it is left out."""
    match kind_of(item):
        case "call":
            arguments = item.get("arguments") or ""
            return arguments if isinstance(arguments, str) else encoding.dumps(arguments)
        case "other":
            return ""
    parts = objects_at(item, "summary") + objects_at(item, "content")
    return "".join(text_at(part, "text") for part in parts)


def with_text(item: Json, text: str) -> Json:
    """The item, changed if need be so that it holds this text."""
    if text_of(item) == text:
        return item
    match kind_of(item):
        case "call":
            return item | {"arguments": text}
        case "text":
            part = {"type": "output_text", "text": text, "annotations": []}
            return item | {"role": "assistant", "content": [part]}
        case "reasoning":
            return item | {"summary": [{"type": "summary_text", "text": text}]}
    return item


class ChangedRows:
    """The index of each item that a stream has mentioned."""

    def __init__(self) -> None:
        self._kinds: dict[int, Kind] = {}
        self._by_id: dict[str, int] = {}
        self._latest_ids: dict[int, list[str]] = {}
        self._latest = 0
        self._unused = 0

    def of_event(self, event: Json, kind: Kind) -> int:
        """`output_index` decides. Ids, which some gateways rotate, count only in its absence."""
        index = index_at(event, "output_index")
        if index in self._kinds and "item" not in event:
            return index
        item = object_at(event, "item")
        ids = list(filter(None, (text_at(event, "item_id"), *_ids_of(item))))
        if index is None:
            is_new = ids or event.get("type") == "response.output_item.added"
            index = self._known(ids, self._unused if is_new else self._latest)
        self._kinds[index], self._latest_ids[index] = kind, ids
        self._by_id.update(dict.fromkeys(ids, index))
        self._latest, self._unused = index, max(self._unused, index + 1)
        return index

    def of_listed(self, listed: list[Json]) -> list[tuple[int, Json]]:
        """The index of each item in the closing event, which may leave out some that streamed.

        An item is recognised by its id, else by its position, else as the next of its kind.
        """
        items = [item for item in listed if not self._is_displaced(item)]
        unclaimed = dict(self._kinds)
        found: dict[int, int] = {}

        def claim(position: int, index: int) -> None:
            if position not in found and unclaimed.get(index) == kind_of(items[position]):
                found[position] = index
                del unclaimed[index]

        for position, item in enumerate(items):
            claim(position, self._known(_ids_of(item), -1))
        for position in range(len(items)):
            claim(position, position)
        spare: defaultdict[Kind, deque[int]] = defaultdict(deque)
        for index, kind in sorted(unclaimed.items()):
            spare[kind].append(index)
        beyond = max(self._unused, len(items))
        for position, item in enumerate(items):
            if position not in found:
                alike = spare[kind_of(item)]
                own = beyond + position if position in self._kinds else position
                found[position] = alike.popleft() if alike else own
        return [(found[position], item) for position, item in enumerate(items)]

    def _is_displaced(self, item: Json) -> bool:
        """Whether the item has streamed, and a later one has been given its index."""
        ids = _ids_of(item)
        index = self._known(ids, -1)
        return index >= 0 and not set(ids) & set(self._latest_ids[index])

    def _known(self, ids: list[str], default: int) -> int:
        return next((self._by_id[id] for id in ids if id in self._by_id), default)


def _ids_of(item: Json) -> list[str]:
    return [text_at(item, "call_id"), text_at(item, "id")]
