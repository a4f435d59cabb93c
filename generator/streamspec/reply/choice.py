"""The blocks of a response, ranked and included as the machine `out_response` directs."""

import math
from collections.abc import Iterable

from streamspec.reply.content import AnyContent
from streamspec.reply.drafts import Draft


class Choice:
    def __init__(self) -> None:
        self._ranks: dict[Draft, float] = {}
        self._replayable: dict[Draft, bool] = {}

    def rank_by_index(self, draft: Draft) -> None:
        self._ranks[draft] = draft.index

    def rank_first(self, draft: Draft) -> None:
        self._ranks[draft] = -math.inf

    def include(self, draft: Draft, replayable: bool) -> None:
        self._replayable[draft] = replayable

    def blocks(self) -> list[AnyContent]:
        """Those of an ended reply."""
        included = self.in_order(self._replayable)
        return [draft.completed(self._replayable[draft]) for draft in included]

    def in_order(self, drafts: Iterable[Draft]) -> list[Draft]:
        """Lowest rank first, then those with none. Position breaks a tie."""
        return sorted(drafts, key=lambda draft: (self._ranks.get(draft, math.inf), draft.part))
