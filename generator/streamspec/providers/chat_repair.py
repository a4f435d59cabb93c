"""DSML recovery for code that reads an `openai` chat stream itself. `repair` does more."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from streamspec.providers.failures import mismatch
from streamspec.providers.frames import chunk_data, is_chunk
from streamspec.providers.repairing.chat import ChatRepairer
from streamspec.providers.repairing.reader import Options
from streamspec.providers.repairing.streams import EitherRepaired
from streamspec.text.schemas import Tool

logger = logging.getLogger(__name__)


def recover_dsml(
    stream: Any, *, tools: Iterable[Tool] | None = None, begin_in_think: bool = False
) -> "RepairedStream":
    """Wrap a chat stream, sync or async, so that leaked DSML arrives as `tool_calls`.

    Chunks keep their type, be it the client's or `dict`. `tools` lets schemas type the values,
    and `begin_in_think` says that the prompt opens thinking. Another wire is a `TypeError`.
    """
    return RepairedStream(stream, list(tools or ()), begin_in_think)


class RepairedStream(EitherRepaired[Any]):
    """It adds no error to the stream. A lost call is logged, and `error` tells of it."""

    def __init__(self, stream: Any, tools: Sequence[Tool], begin_in_think: bool = False) -> None:
        options = Options("dsml", tools or None, begin_in_think, lenient=True)
        super().__init__(stream, options, ChatRepairer)

    def _push(self, chunk: Any) -> list[Any]:
        is_first = self._relay is None and is_chunk(chunk)
        if is_first and (problem := mismatch(chunk_data(chunk), "openai_chat")):
            raise TypeError(f"recover_dsml reads only chat streams: {problem}. Use `repair`.")
        return super()._push(chunk)

    def _finish(self) -> Iterator[Any]:
        yield from super()._finish()
        if self.error:
            logger.warning("a tool call that leaked as DSML was lost: %s", self.error)
