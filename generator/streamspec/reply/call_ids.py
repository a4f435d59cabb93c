"""The ids of one reply's tool calls."""

from collections import defaultdict
from collections.abc import Callable
from heapq import heappop, heappush
from uuid import uuid4


def random_id() -> str:
    return str(uuid4())


class CallIds:
    def __init__(self, issue: Callable[[], str]) -> None:
        self.issue = issue
        self.claimed: set[str] = set()
        """The ids of the calls that have ended."""
        self.of_open_calls: dict[int, str] = {}
        """By wire index."""
        self._holders: defaultdict[str, list[int]] = defaultdict(list)

    def assign(self, index: int, id: str) -> None:
        self.of_open_calls[index] = id
        heappush(self._holders[id], index)

    def holder(self, id: str) -> int | None:
        """The lowest index of an open call with this id."""
        indices = self._holders.get(id, [])
        while indices and self.of_open_calls.get(indices[0]) != id:
            heappop(indices)  # That call has ended since, or has changed its id.
        return indices[0] if indices else None
