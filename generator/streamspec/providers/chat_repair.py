"""DSML recovery for code that reads an `openai` chat stream itself. `repair` does more."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from streamspec.providers.repairing.chat import ChatRepairer
from streamspec.providers.repairing.mender import Options
from streamspec.providers.repairing.streams import EitherRepaired
from streamspec.text.schemas import Tool

logger = logging.getLogger(__name__)


def recover_dsml(stream: Any, *, tools: Iterable[Tool] | None = None) -> "RepairedStream":
    """Wrap a chat stream, sync or async, so that leaked DSML arrives as `tool_calls`.

    Chunks keep their type, be it the client's or `dict`. `tools` lets schemas type the values.
    """
    return RepairedStream(stream, list(tools or ()))


class RepairedStream(EitherRepaired[Any]):
    """It adds no error to the stream. A lost call is logged, and `error` tells of it."""

    def __init__(self, stream: Any, tools: Sequence[Tool]) -> None:
        super().__init__(stream, Options("dsml", tools or None, lenient=True), ChatRepairer)

    def _finish(self) -> Iterator[Any]:
        yield from super()._finish()
        if self.error:
            logger.warning("a tool call that leaked as DSML was lost: %s", self.error)
