"""Parses a model's output, as it streams or whole."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from streamspec.text.events import ParseEvent
from streamspec.text.formats import AUTO, Auto, Format
from streamspec.text.reading import Options, Reading
from streamspec.text.result import ParseResult
from streamspec.text.schemas import Schemas, Tool

if TYPE_CHECKING:
    from streamspec.text.auto.reading import AutoReading


class Parser:
    """Splits one output into text, thinking and tool calls. Chunks may be cut anywhere.

    `format` is `auto`, one of `formats()`, or the class of a format's spec. `begin_in_think`
    says whether the prompt opened thinking, if that is known. `thinking_tool_calls` makes calls
    inside thinking count. Without `thinking`, think tags are text, since another parser has read
    them, and without `calls` so are the tags of calls. `tools` lets schemas decide the types of
    values. `eager` delivers a call at its closer, though later text might have disproved it.
    Without `keep_text`, text and thinking go to events only, and memory stays flat.
    """

    def __init__(
        self,
        format: Format | Auto = "dsml",
        *,
        begin_in_think: bool | None = None,
        thinking_tool_calls: bool = False,
        tools: Iterable[Tool] | Schemas | None = None,
        keep_text: bool = True,
        thinking: bool = True,
        calls: bool = True,
        eager: bool = False,
    ) -> None:
        options = Options(begin_in_think, thinking_tool_calls, keep_text, thinking, calls, eager)
        format, schemas = Auto() if format == AUTO else format, Schemas.of(tools)
        self._reading = (
            _auto(format, schemas, options)
            if isinstance(format, Auto)
            else Reading(format, schemas, options)
        )
        # Bound directly, since a call in between would cost a tenth of the time for a token.
        self.push: Callable[[str], list[ParseEvent]] = self._reading.push
        """Read the next chunk, and return the events that it settles."""

    def finish(self, complete: bool = False) -> list[ParseEvent]:
        """The output has ended. Returns the last events, with a `CallEnd` for each call.

        `complete` says that the model stopped by itself, and was not cut off.
        """
        return self._reading.finish("complete" if complete else "cut")

    def finish_thinking(self) -> list[ParseEvent]:
        """`finish`, where the thinking is known to have ended: a call at its end is a rehearsal."""
        return self._reading.finish("thoughts_only")

    def result(self) -> ParseResult:
        """What has been settled so far. Calls, and word of a cut, come only with `finish`."""
        return self._reading.result()

    def __copy__(self) -> "Parser":
        """A parser is all state, so a copy that shared any would be of no use."""
        return deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "push"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, push=state["_reading"].push)


def _auto(auto: Auto, schemas: Schemas, options: Options) -> "AutoReading":
    """Imported on demand, so that the other formats do not pay for it."""
    from streamspec.text.auto.reading import AutoReading

    return AutoReading(auto, schemas, options)


def parse(
    text: str, format: Format = "dsml", *, complete: bool = False, **options: Any
) -> ParseResult:
    """Parse a whole output, with the options of `Parser` and of its `finish`."""
    parser = Parser(format, **options)
    parser.push(text)
    parser.finish(complete)
    return parser.result()
