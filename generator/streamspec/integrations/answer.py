"""Reads the answer for an inference server's tool parser, once its thinking has been taken out.

`spec/integrations/served_answer.yaml` decides what is sent, and when.
"""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from streamspec.providers.repairing.ids import CallIds, ids_in
from streamspec.text.events import CallEnd, Fault, ParseEvent, Text
from streamspec.text.formats import Format
from streamspec.text.handover import Handover
from streamspec.text.parser import Parser
from streamspec_machines._served_answer import Content, Numbered, ServedAnswer

__all__ = ["Answer", "Content", "Numbered", "Part", "calls_in", "text_in"]

logger = logging.getLogger("streamspec.plugin")

Part: TypeAlias = Content | Numbered


class Answer:
    """`tools` are the server's pydantic objects. With none, a call's markup stays text."""

    def __init__(self, format: Format, tools: Iterable[Any] | None, history: object = None) -> None:
        offered = [tool if isinstance(tool, Mapping) else tool.model_dump() for tool in tools or ()]
        self._reader: Parser | Handover = (
            Parser(format, tools=offered, thinking=False, keep_text=False)
            if offered
            else Handover(format, reads_answer=True, thinking=False)
        )
        self._machine = ServedAnswer()
        self._ids = CallIds(ids_in(history))
        self.fault: Fault | None = None
        """Why the first call that was lost was lost."""

    def push(self, chunk: str) -> list[Part]:
        return self._follow(self._reader.push(chunk))

    def finish(self) -> list[Part]:
        return self._follow(self._reader.finish()) + self._machine.end()

    def whole(self, answer: str) -> list[Part]:
        return self.push(answer) + self.finish()

    def _follow(self, events: Iterable[ParseEvent]) -> list[Part]:
        parts: list[Part] = []
        for event in events:
            if type(event) is Text:
                words = event.text.rstrip()
                parts += self._machine.text(words, event.text[len(words) :])
            elif type(event) is CallEnd:
                parts += self._machine.call(replace(event.call, id=self._ids.of(event.call)))
            elif type(event) is Fault:
                self.fault = self.fault or event
                # Its message may quote the user's content. Under vLLM a warning would not show.
                logger.error("a tool call was lost, since it was %s", event.kind)
        return parts


def text_in(parts: list[Part]) -> str:
    return "".join([part.text for part in parts if type(part) is Content])


def calls_in(parts: list[Part]) -> list[Numbered]:
    return [part for part in parts if type(part) is Numbered]
