"""Parses a model's output, as it streams or whole."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from streamspec.text.host import Host
from streamspec.text.result import ParseResult
from streamspec.text.schemas import Schemas, Tool
from streamspec_machines.dsml import Dsml, Output

if TYPE_CHECKING:
    from streamspec.text.strict.scanner import StrictScanner

Format = Literal["dsml", "dsml-strict"]


class Parser:
    """Splits one output into text, thinking and tool calls. Chunks may be cut anywhere.

    `begin_in_think` is for a prompt that ends with `<think>`. `thinking_tool_calls` makes calls
    inside thinking count. `tools` lets schemas decide the types of values. Without `keep_text`,
    text and thinking go to events only, and memory stays flat.
    """

    def __init__(
        self,
        format: Format = "dsml",
        *,
        begin_in_think: bool = False,
        thinking_tool_calls: bool = False,
        tools: Iterable[Tool] | None = None,
        keep_text: bool = True,
    ) -> None:
        self._host = Host(Schemas(tools or ()))
        self._scanner = (Dsml if format == "dsml" else _strict_scanner(format))(
            self._host,
            begin_in_think=begin_in_think,
            thinking_tool_calls=thinking_tool_calls,
            keep_text=keep_text,
        )
        # Bound directly, since a call in between would cost a tenth of the time for a token.
        self.push: Callable[[str], list[Output]] = self._scanner.push
        """Read the next chunk, and return the events that it settles."""

    def finish(self) -> list[Output]:
        """The output has ended. Returns the last events."""
        return self._scanner.finish()

    def result(self) -> ParseResult:
        """What has been settled so far. Only after `finish` does it tell of a cut."""
        scanner, host = self._scanner, self._host
        return ParseResult(
            scanner.answer,
            scanner.thoughts,
            host.calls.copy(),
            host.error,
            host.repairs.copy(),
            scanner.thinking,
        )


def _strict_scanner(format: str) -> "type[StrictScanner]":
    """Imported on demand, so that the default format does not pay for it."""
    if format != "dsml-strict":
        raise ValueError(f"no format {format!r}; expected 'dsml' or 'dsml-strict'")
    from streamspec.text.strict.scanner import StrictScanner

    return StrictScanner


def parse(text: str, format: Format = "dsml", **options: Any) -> ParseResult:
    """Parse a whole output, with the options of `Parser`."""
    parser = Parser(format, **options)
    parser.push(text)
    parser.finish()
    return parser.result()
