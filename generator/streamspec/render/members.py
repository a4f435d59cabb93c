"""Shows arguments that a model writes as one JSON object as if they were separate parameters."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from streamspec.agent.live import LiveArguments
from streamspec.render.calls import ToolArg
from streamspec.text.strict.pipeline import Part
from streamspec_machines import dsml_strict as strict


class Members:
    """A string shows as it arrives, and any other value once the next one begins."""

    def __init__(self) -> None:
        self._live = LiveArguments()
        self._begun: set[str] = set()
        self._open: str | None = None
        self._shown = 0

    def push(self, json: str) -> Iterator[Part]:
        arguments = self._live.push(json)
        new = [*islice(reversed(arguments), len(arguments) - len(self._begun))]
        yield from self._begin(new[::-1], arguments)
        if self._open is not None and isinstance(text := arguments[self._open], str):
            yield from self._show(text)

    def finish(self, arguments: Mapping[str, Any]) -> Iterator[Part]:
        """The parser's own arguments supply whatever was not plain JSON."""
        known = {**self._live.value, **arguments}
        yield from self._begin([name for name in known if name not in self._begun], known)
        yield from self._end(known)

    def _begin(self, names: list[str], arguments: Mapping[str, Any]) -> Iterator[Part]:
        for name in names:
            yield from self._end(arguments)
            self._begun.add(name)
            self._open, self._shown = name, 0
            yield strict.ParameterStart(name, "")

    def _end(self, arguments: Mapping[str, Any]) -> Iterator[Part]:
        if self._open is not None:
            arg = ToolArg.of(self._open, arguments[self._open])
            yield from self._show(arg.value)
            yield strict.ParameterEnd(arg.name, arg.value, arg.is_string)

    def _show(self, text: str) -> Iterator[Part]:
        if more := text[self._shown :]:
            self._shown += len(more)
            yield strict.Value(more)
