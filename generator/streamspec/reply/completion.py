"""The data of one completion: its drafts and the events written so far.

`out_items` decides which draft a decoder's call reaches, and whether it may. This is its host, and
decides neither. `out_response` decides what the drafts add up to.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Literal

from msgspec import structs

from streamspec.reply import events
from streamspec.reply.blocks import Block
from streamspec.reply.call_ids import CallIds
from streamspec.reply.choice import Choice
from streamspec.reply.citations import WireCitation
from streamspec.reply.content import AnyContent
from streamspec.reply.drafts import CallDraft, Draft, Log, PartDraft, logger
from streamspec.reply.response import Finish
from streamspec_machines._out_response import OutResponse
from streamspec_machines.out_items import Lapse, OutItems

FIRST_FRESH_INDEX = 1 << 30
MAX_OPEN_ITEMS = 1 << 16


class Completion:
    def __init__(
        self, issue_id: Callable[[], str], has_id_slot: bool, states_finish_reasons: bool
    ) -> None:
        self.items = OutItems(self)
        self.choice = Choice()
        self.response = OutResponse(self.choice, states_finish_reasons=states_finish_reasons)
        self.log: Log = []
        self.ids = CallIds(issue_id)
        self.next_fresh_index = FIRST_FRESH_INDEX
        self.finish = Finish()
        self._has_id_slot = has_id_slot
        self._drafts: list[Draft] = []
        self._open = 0
        self._shown = 0
        """How much of the log `partial_choice` has gathered. A caller may ask at each event."""
        self._shown_ends: set[Draft] = set()
        self._shown_fragments = defaultdict[Draft, list[str]](list)

    def end(self, finish: Finish, cut: bool) -> None:
        if finish.reason == "content_filter":
            self.items.cut_short()
        outputs = self.items.end(cut or finish.reason == "length")
        lapse = next((output.problem for output in outputs if isinstance(output, Lapse)), "")
        for doubt in self.response.end(finish.error is not None, finish.reason or "", lapse):
            finish = structs.replace(finish, error=doubt.problem)
        self.finish = finish
        for draft in self._drafts:
            self.response.review(draft, draft.machine.is_kept, draft.machine.is_broken)

    def partial_choice(self, taken: int) -> list[AnyContent]:
        """The blocks as far as the first `taken` events show them. That number only grows."""
        ended, fragments = self._shown_ends, self._shown_fragments
        unseen, self._shown = self.log[self._shown : taken], taken
        for entry in unseen:
            if isinstance(entry, Draft):
                ended.add(entry)
            elif isinstance(entry, events.Text | events.Reasoning):
                fragments[self._drafts[entry.part]].append(entry.text)
        choice = []
        for draft in self.choice.in_order({*ended, *fragments}):
            if draft.machine.is_unwanted:
                continue
            if draft not in ended and isinstance(draft, PartDraft):
                fragments[draft] = ["".join(fragments[draft])]
                choice.append(draft.holding(fragments[draft][0], replayable=False))
            elif draft.machine.is_kept:
                choice.append(draft.completed(replayable=False))
        return choice

    def call_id(self, part: int) -> str:
        draft = self._drafts[part]
        return draft.id if isinstance(draft, CallDraft) else ""

    def is_withdrawn(self, part: int) -> bool:
        return self._drafts[part].machine.is_unwanted

    def is_full(self) -> bool:
        return self._open >= MAX_OPEN_ITEMS

    def has_item(self, draft: Draft) -> bool:
        return draft.keeps_item()

    def has_other_id(self, draft: CallDraft, id: str) -> bool:
        return bool(id and draft.id) and id != draft.id

    def progress(self, draft: CallDraft) -> Literal["partial", "blank", "complete"]:
        if draft.machine.is_overflowed:
            return "partial"
        return "blank" if draft.is_blank() else "complete" if draft.text.is_object() else "partial"

    def fresh_index(self) -> int:
        self.next_fresh_index += 1
        return self.next_fresh_index - 1

    def new_draft(self, at: int, block: Block, item: Any) -> Draft:
        if isinstance(block, Block.Call):
            call = self.new_call(at, item)
            call.identify(block.id)
            call.machine.name(block.name)
            return call
        draft = PartDraft(self.log, len(self._drafts), at, item, block)
        self._enter(draft)
        return draft

    def new_call(self, at: int, item: Any = None) -> CallDraft:
        call = CallDraft(self.log, len(self._drafts), at, item, self.ids, self._has_id_slot)
        self._enter(call)
        return call

    def _enter(self, draft: Draft) -> None:
        self._drafts.append(draft)
        self._open += 1
        self.response.opened(draft)

    def absorb(self, draft: CallDraft, id: str, name: str, arguments: str) -> None:
        if id and id != draft.id:
            draft.identify(id)
        draft.machine.push(arguments)
        if name:
            draft.machine.name(name)

    def append(self, draft: Draft, text: str) -> None:
        draft.machine.push(text)

    def replace(self, draft: Draft, text: str) -> None:
        draft.machine.restate(text)

    def set_fallback(self, draft: CallDraft, value: Any) -> None:
        draft.fallback = value

    def nominate(self, draft: Draft) -> None:
        self.response.lead(draft)

    def attach(self, draft: Draft, citations: list[WireCitation], replacing: bool) -> None:
        draft.machine.cite(citations, replacing)

    def drop_citations(self) -> None:
        logger.warning("dropped a citation: no item has opened at its index")

    def cut_off(self, draft: CallDraft) -> None:
        draft.machine.cut_off()

    def mark_abandoned(self, draft: Draft, keep: bool) -> None:
        draft.machine.abandon(keep)

    def seal(self, draft: Draft, complete: bool) -> None:
        self._open -= 1
        self.ids.of_open_calls.pop(draft.index, None)
        draft.machine.close_or_finish(complete)
