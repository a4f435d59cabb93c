"""Tells where Markdown code ends."""

_MOST_FENCE_INDENT = 3


class MarkdownHost:
    __slots__ = ()

    def same(self, one: str, other: str) -> bool:
        return one == other

    def closes_fence(self, run: str, margin: str, opener: str, opener_margin: str) -> bool:
        further = len(margin.expandtabs(4)) - len(opener_margin.expandtabs(4))
        return run.startswith(opener) and further <= _MOST_FENCE_INDENT
