"""The writer that the decoder of a completion is given."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVarTuple, final

from streamspec.records import Fields, as_record
from streamspec.reply import blocks
from streamspec.reply.blocks import Block, CallFragment
from streamspec.reply.citations import WireCitation
from streamspec.reply.completion import FIRST_FRESH_INDEX, Completion
from streamspec.reply.errors import ProviderError, WriterRevoked
from streamspec.reply.events import Unknown
from streamspec.reply.flow import Flow
from streamspec.reply.items import copied
from streamspec.reply.response import Finish
from streamspec.reply.writer import Writer
from streamspec_machines import out_writer
from streamspec_machines.out_items import Editable, Form, Output, Refused

_REFUSALS = (Refused, out_writer.Refused)
_Rest = TypeVarTuple("_Rest")


@final
class Out(Writer[Completion]):
    """Where a decoder writes one completion, during one step.

    An `index` is the provider's number for an item, and an `item` is the provider's own JSON for
    it. A call that the item's state does not allow raises `ProviderError` and changes nothing.
    """

    __slots__ = ()

    def open(self, index: int, block: Block, item: Any = None) -> None:
        """Open a block at the next position. `item` is the base for later edits."""
        completion = self._write()
        _send(completion.items.open, _usable(completion, index), _form(block), block, copied(item))

    def push(self, index: int, fragment: str) -> None:
        """Append to an open block's text, reasoning, argument JSON or base64 data."""
        # This, `fragment` and `run` are called for each token, so they spell `_write` out.
        try:
            self._lease.write()
            self._state.items.push(index, fragment)
        except _REFUSALS as refusal:
            raise _error(refusal, index) from None

    def edit(self, index: int, fn: Callable[[Any], Any]) -> None:
        """Change an item, even one that has ended, if its block kept it.

        `fn(item)` changes the item in place and returns `None`, or returns its replacement.
        """
        for output in _send(self._write().items.edit, index):
            if isinstance(output, Editable):
                edited = fn(output.draft.item)
                if edited is not None and edited is not output.draft.item:
                    output.draft.item = copied(edited)

    def close(self, index: int) -> None:
        """End an item that was never declared complete. Neither it nor a later block replays."""
        _send(self._write().items.close_or_finish, index, False)

    def finish(self, index: int) -> None:
        """End an item that was declared complete. Its JSON becomes the block's native."""
        _send(self._write().items.close_or_finish, index, True)

    def abandon(self, index: int, keep: bool = True) -> None:
        """Close an item that is unfit for use: a call is then invalid whatever its text.

        Without `keep` the block is left out of the reply, and later blocks still replay.
        """
        _send(self._write().items.abandon, index, keep)

    def finish_open(self) -> None:
        """Finish every open item, for a wire whose end vouches for them."""
        self._write().items.finish_open()

    def whole(self, index: int, block: Block, item: Any = None, text: str = "") -> None:
        """Open a block, push `text` and finish it."""
        completion = self._write()
        _send(
            completion.items.whole,
            _usable(completion, index),
            _form(block),
            block,
            copied(item),
            text,
        )

    def order_by_index(self) -> None:
        """Sort the response by wire index. Call it before any item opens."""
        self._write().response.order_by_index()

    def lead(self, index: int) -> None:
        """Put an open block first in the response, unless another leads already."""
        _send(self._write().items.lead, index)

    def restate(self, index: int, text: str) -> None:
        """Replace an open block's whole text, reasoning or argument JSON. It is not streamed."""
        _send(self._write().items.restate, index, text)

    def fragment(self, index: int | None, fragment: CallFragment | Fields) -> None:
        """Write a piece of a tool call to the call that it belongs to, or open one for it."""
        completion = self._state
        try:
            self._lease.write()
            if not isinstance(fragment, CallFragment):
                fragment = as_record(CallFragment, fragment)
            id = "" if fragment.id == "null" else fragment.id or ""
            name, arguments = fragment.name or "", fragment.arguments or ""
            if index is None:
                completion.items.loose_fragment(completion.ids.holder(id), id, name, arguments)
            elif index < completion.next_fresh_index:
                completion.items.fragment(index, id, name, arguments)
            else:
                raise _reserved(index)
        except _REFUSALS as refusal:
            raise _error(refusal, index) from None

    def announce(self, index: int, value: Any) -> None:
        """Give an open call the arguments to use if it ends with no argument text."""
        _send(self._write().items.announce, index, copied(value))

    def fresh_index(self) -> int:
        """An index that no provider item uses. It opens nothing."""
        return self._write().fresh_index()

    def run(self, block: Block, fragment: str) -> int:
        """Continue the current run of text or reasoning, or finish it and begin a run of `block`.

        Returns the run's index, for `edit`.
        """
        items = self._state.items
        try:
            self._lease.write()
            items.run(_form(block), block, fragment)
        except _REFUSALS as refusal:
            raise _error(refusal, None) from None
        assert items.current is not None
        return items.current

    def end_run(self) -> None:
        """Finish the current run, if there is one."""
        self._write().items.end_run()

    def cite(self, index: int, citation: WireCitation | Fields) -> None:
        """Add a citation to a text, open or ended. One that does not fit is logged and dropped."""
        self._write().items.cite(index, [as_record(WireCitation, citation)], False)

    def set_citations(self, index: int, citations: Iterable[WireCitation | Fields]) -> None:
        """Replace all of a text's citations."""
        self._write().items.cite(index, [as_record(WireCitation, one) for one in citations], True)

    def unknown(self, payload: Any) -> None:
        """Pass JSON that the decoder does not model on to the consumer."""
        self._write().log.append(Unknown(copied(payload)))

    def end(self, finish: Finish | Fields | None = None, cut: bool = False) -> Flow:
        """End the reply: finish the run and close all else. The step must return the result.

        `cut` says that the provider stopped the reply early, as the reason `length` does.
        """
        self._write().end(Finish() if finish is None else as_record(Finish, finish), cut)
        return self._end()


def _form(block: Block) -> Form:
    if isinstance(block, blocks.Reasoning):
        return "single" if block.redacted else "thought"
    if isinstance(block, blocks.Text):
        return "prose"
    match block:
        case Block.Image():
            return "single" if block.image.source == "base64" else "fixed"
        case Block.Call():
            return "named_call"
        case Block.Opaque():
            return "fixed"
    raise TypeError(f"expected a block such as Block.Text(), not {block!r:.80}")


def _usable(completion: Completion, index: int) -> int:
    if index >= completion.next_fresh_index:
        raise _reserved(index)
    return index


def _reserved(index: int) -> ProviderError:
    return ProviderError(f"index {index}: A provider's index must be below {FIRST_FRESH_INDEX}.")


def _send(
    input: Callable[[int, *_Rest], list[Output]], index: int, *fields: *_Rest
) -> list[Output]:
    try:
        return input(index, *fields)
    except Refused as refusal:
        raise _error(refusal, index) from None


def _error(refusal: Exception, index: int | None) -> ProviderError | WriterRevoked:
    if isinstance(refusal, out_writer.Refused):
        return WriterRevoked(str(refusal))
    return ProviderError(str(refusal) if index is None else f"index {index}: {refusal}")
