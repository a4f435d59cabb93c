"""What a decode step returns."""

from __future__ import annotations

from typing import ClassVar, final


class Flow:
    """`Flow.More` to go on reading, or the `Flow.Ended` that a writer's `end` returned."""

    __slots__ = ()

    More: ClassVar[Flow]
    Ended: ClassVar[type[Ended]]

    def __init__(self, *_: object) -> None:
        raise TypeError("return Flow.More, or what out.end() returns")

    def __repr__(self) -> str:
        return "Flow.More" if self is Flow.More else "Flow.Ended"


@final
class Ended(Flow):
    __slots__ = ()


Flow.More = object.__new__(Flow)
Flow.Ended = Ended
