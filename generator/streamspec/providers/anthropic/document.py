"""The message that Anthropic sends when it does not stream."""

from collections.abc import Callable

from streamspec.providers.fields import Json
from streamspec.providers.folding import overlay
from streamspec.reply.arguments import ToolFunction
from streamspec.reply.items import copied


class Document:
    """A block's place is its index in the writer, since a wire's index may be used again."""

    def __init__(self) -> None:
        self.head: Json = {"type": "message", "role": "assistant"}
        self.blocks: dict[int, Json] = {}
        self.places: dict[int, int] = {}
        """The place of the block that is open at each wire index."""
        self.set_aside: list[int] = []
        """The places of blank calls whose index another block has taken."""

    def begin(self, message: Json) -> None:
        self.head |= message

    def update(self, fields: Json) -> None:
        overlay(self.head, fields)

    def open(self, index: int, place: int, block: Json) -> None:
        self.places[index], self.blocks[place] = place, block.copy()

    def finish(self, index: int, body: str) -> int:
        place = self.places.pop(index)
        self.blocks[place] = with_body(self.blocks[place], body)
        return place

    def discard(self, index: int) -> int:
        place = self.places.pop(index)
        del self.blocks[place]
        return place

    def build(self, body_at: Callable[[int], str]) -> Json:
        unfinished = {
            place: with_body(self.blocks[place], body_at(index))
            for index, place in self.places.items()
        }
        document: Json = copied(self.head | {"content": [*(self.blocks | unfinished).values()]})
        return document


def with_body(block: Json, body: str) -> Json:
    """A block as its start stated it, completed with what was streamed."""
    if (name := block.get("type")) in ("text", "thinking"):
        return block | {name: body}
    return block | {"input": ToolFunction.parse("", body).arguments} if body else block
