"""The data from which `spec/providers/responses_routing.yaml` tells which item an event is about.

An item's key is its `output_index` if that is free, so that keys give the order of the reply.
"""

from collections import defaultdict, deque
from typing import Literal

from streamspec.providers.fields import INDEX_RANGE, Json, index_at, text_at
from streamspec.providers.openai_responses.items import kind_of, text_of
from streamspec.strict_json import as_object
from streamspec_machines._responses_routing import ResponsesRouting


class Router:
    def __init__(self) -> None:
        self._machine = ResponsesRouting(self)
        self._stated: dict[int, Json] = {}
        """The latest statement of each item."""
        self._types: dict[int, str] = {}
        self._keys: dict[tuple[int | None, str, str], int] = {}
        """By index, type and id. With no index or no id, the latest item that has the rest."""
        self._calls: dict[tuple[str, str], int] = {}
        """By call id and item id."""
        self._next_key = 0

    def of_content(self, event: Json, type: str) -> int:
        """The key of the item, of this type, to which a delta or a part belongs."""
        try:
            return self._keys[event["output_index"], type, event["item_id"]]
        except (KeyError, TypeError):  # The item is new, or a field is missing or odd.
            pass
        index, id = index_at(event, "output_index"), text_at(event, "item_id")
        key = self._keys.get((index, type, id))
        if key is None and index is not None:
            key = self._keys.get((index, type, ""))
        if key is None:
            self._machine.content(index)
            key = self._machine.chosen
            assert key is not None
            self._enter(key, index, type, id)
        return key

    def of_item(self, event: Json, item: Json, is_done: bool) -> int | None:
        """The key of an item that is added or done, or None if the event is to be skipped."""
        index, type = index_at(event, "output_index"), text_at(item, "type")
        held = self._owner(index, item)
        if held is None and (index is not None or not (item.get("id") or item.get("call_id"))):
            held = self._keys.get((index, type, ""))
        if is_done:
            self._machine.done(held, item, kind_of(item) == "call", index)
        elif self._machine.added(held, item, index) and held is not None:
            self._keys[index, type, ""] = held
            return None
        return self._stating(index, item)

    def of_listed(self, items: list[Json]) -> list[tuple[int, Json]]:
        """The key of each item in the closing event, which may leave out some that streamed.

        Ids are matched first. Any other item is offered the one at its position, or else the next
        of its type.
        """
        keys: dict[int, int] = {}
        for position, item in enumerate(items):
            if (owner := self._owner(None, item)) is not None:
                keys[position] = self._listed(owner, position, item)
        spare: defaultdict[str, deque[int]] = defaultdict(deque)
        unclaimed = self._types.keys() - keys.values()
        for key in sorted(unclaimed):
            spare[self._types[key]].append(key)
        for position, item in enumerate(items):
            if position not in keys:
                alike = spare[text_at(item, "type")]
                while alike and alike[0] not in unclaimed:
                    alike.popleft()
                fits = position in unclaimed and self._types[position] == item.get("type")
                offered = position if fits else next(iter(alike), None)
                keys[position] = self._listed(offered, position, item)
                unclaimed -= {keys[position]}
        return [(key, items[at]) for at, key in sorted(keys.items())]

    def _listed(self, candidate: int | None, position: int, item: Json) -> int:
        self._machine.listed(candidate, item, position)
        return self._stating(None, item)

    def _owner(self, index: int | None, item: Json) -> int | None:
        """The item that has one of these ids at this index, or both of them at any."""
        type, ids = text_at(item, "type"), (text_at(item, "call_id"), text_at(item, "id"))
        owner = self._calls.get(ids)
        for id in ids:
            if owner is None and id:
                owner = self._keys.get((index, type, id))
        return owner

    def _stating(self, index: int | None, item: Json) -> int:
        key = self._machine.chosen
        assert key is not None
        call_id, id = text_at(item, "call_id"), text_at(item, "id")
        self._enter(key, index, text_at(item, "type"), id, call_id)
        self._stated[key] = item
        if call_id and kind_of(item) == "call":
            self._calls[call_id, id] = key
        return key

    def _enter(self, key: int, index: int | None, type: str, *ids: str) -> None:
        is_new, self._types[key] = key not in self._types, type
        for id in (*ids, ""):
            if id or is_new:
                self._keys[index, type, id] = self._keys[None, type, id] = key

    def new_key(self, index: int | None) -> int:
        key = self._next_key if index is None or index in self._types else index
        while key in self._types:
            key = (key + 1) % INDEX_RANGE
        self._next_key = max(self._next_key, (key + 1) % INDEX_RANGE)
        return key

    def ids(self, held: int | None, item: Json) -> Literal["missing", "same", "rotated", "other"]:
        before = self._statement(held)
        if before.get("call_id") and item.get("call_id"):
            return "same" if before["call_id"] == item["call_id"] else "other"
        if before.get("id") and item.get("id"):
            return "same" if before["id"] == item["id"] else "rotated"
        return "missing"

    def agrees(self, held: int | None, item: Json) -> bool:
        before = self._statement(held)
        if before.get("name") and before["name"] != item.get("name"):
            return False
        old, new = text_of(before), text_of(item)
        return old == new or not (old and new) or (as_object(old) or old) == (as_object(new) or new)

    def _statement(self, held: int | None) -> Json:
        return {} if held is None else self._stated.get(held, {})
