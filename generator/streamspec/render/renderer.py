"""Shows a model's output as it arrives, with DSML turned into banners.

Every decision is a row of a spec. This module only carries one machine's outputs to the next:

    scanner -> detectors -> display -> banner  -> sink
                               '-----> verdict -> sink, calls, log

The scanner reads the format. The display knows what is thinking, and which blocks to show. The
verdict knows which calls count and which error to report, and can freeze the display.
"""

import copy
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from streamspec.render.banners import Banners, Part
from streamspec.render.calls import ToolCall
from streamspec.render.detectors import Detectors
from streamspec.render.sinks import RenderSink, Screen
from streamspec.render.tags import Tags
from streamspec_machines import display, dsml_strict, verdict

Sink = TypeVar("Sink", bound=RenderSink)
Preflight = Callable[[ToolCall], str | None]

_log = logging.getLogger("streamspec.render")
_log.addHandler(logging.NullHandler())


@dataclass(frozen=True, slots=True)
class Finished:
    """What a stream came to."""

    calls: list[ToolCall]
    """Those of the blocks that were completed and accepted. There may be some despite an error."""
    error: str | None
    """A message that is fit to send back to the model."""
    dsml_in_think: bool
    """A block opened, or a marker was written, inside thinking."""
    in_think_rejected: bool
    """A block inside thinking was ignored, or is open and will be unless thinking ends."""
    ended_in_think: bool


class StreamRenderer(Generic[Sink]):
    """Feed it with `push`, end the stream with `finish`, and read the calls from `finished`.

    Each keyword argument is explained at its setter, except for `exists`. That says whether a
    path names an existing file; the body of a `write` is previewed only if it does not.
    """

    def __init__(
        self,
        sink: Sink,
        format: Literal["dsml-strict", "dsml"] = "dsml-strict",
        *,
        begin_in_think: bool = False,
        show_thinking: bool = True,
        show_tool_calls: bool = True,
        thinking_tool_calls: bool = False,
        tool_names: Iterable[str] = (),
        replay: bool = False,
        freeze_on_error: bool = False,
        preflight: Preflight | None = None,
        exists: Callable[[str], bool] | None = None,
    ) -> None:
        self._sink = sink
        self._screen = Screen(sink)
        self._scanner = dsml_strict.DsmlStrict(Tags())
        self._detectors = Detectors(self._on_text, self._on_marker, self._on_pseudo_tool)
        self._display = display.Display(_DisplayHost(self._scanner))
        self._banners = Banners(self._screen, exists, self._on_selector)
        self._verdict = verdict.Verdict()
        self._withheld: list[Part] = []
        self._calls: list[ToolCall] = []
        self.set_show_thinking(show_thinking)
        self.set_show_tool_calls(show_tool_calls)
        self.set_thinking_tool_calls(thinking_tool_calls)
        self.set_tool_names(tool_names)
        self.set_replay(replay)
        self.set_freeze_on_error(freeze_on_error)
        self.set_preflight(preflight)
        if begin_in_think:
            self.begin_in_think()

    def begin_in_think(self) -> None:
        """Say, before the first `push`, that the prompt ended in `<think>`."""
        self._read(self._scanner.begin_in_think())

    def set_show_thinking(self, show: bool) -> None:
        """Whether thinking reaches the sink. Think tags work either way."""
        self._display.set_show_thinking(show)

    def set_show_tool_calls(self, show: bool) -> None:
        """Whether banners reach the sink. Calls, notices and previews remain either way."""
        self._banners.set_shown(show)

    def set_thinking_tool_calls(self, allow: bool) -> None:
        """Whether a block inside thinking counts. If not, it is ignored with a notice."""
        self._display.set_thinking_tool_calls(allow)

    def set_tool_names(self, names: Iterable[str]) -> None:
        """The tools for which a line that is only `<NAME>` is reported as a failed call."""
        self._detectors.set_tool_names(names)

    def set_replay(self, replay: bool) -> None:
        """Whether the text is stored. A replay logs nothing and reports no pseudo-tools."""
        self._verdict.set_replay(replay)

    def set_freeze_on_error(self, freeze: bool) -> None:
        """Whether the first invalid call ends all output. It is reported either way."""
        self._verdict.set_freeze_on_error(freeze)

    def set_preflight(self, hook: Preflight | None) -> None:
        """Check each `edit` as soon as its `old` closes, before the model spends time on `new`.

        The hook gets the call so far. It objects by returning a message or by raising.
        """
        self._preflight = hook

    def push(self, text: str) -> None:
        """Read the next chunk, and send the sink whatever it settles."""
        self._read(self._scanner.push(text))

    def finish(self) -> None:
        """End the stream: release held text, settle an open block and judge the last line."""
        self._read(self._scanner.finish())
        self._detectors.finish()
        self._display.end()

    def finished(self) -> Finished:
        """The result so far. An open block is judged as if the stream ended here."""
        outcome = copy.copy(self._verdict)
        if self._display.in_silent_block:
            outcome.ignored("", "")
        if self._display.in_block:
            outcome.interrupted()
        return Finished(
            calls=self._calls.copy(),
            error=outcome.error,
            dsml_in_think=self._display.dsml_in_think,
            in_think_rejected=outcome.in_think_rejected,
            ended_in_think=self._display.thinking,
        )

    def preflight_error(self) -> str | None:
        """The hook's first objection, worded for the model. The caller should stop generating."""
        return self._verdict.preflight_error

    def wants_greedy_sampling(self) -> bool:
        """The model is writing markup, so a sampler should take its likeliest token."""
        return self._display.greedy

    def sink(self) -> Sink:
        return self._sink

    sink_mut = into_sink = sink

    def _read(self, events: list[dsml_strict.Output]) -> None:
        for event in events:
            # Nearly every event is one of these two, and `match` is slow.
            if type(event) is dsml_strict.Value:
                self._show(self._display.part(event))
            elif type(event) is dsml_strict.Text:
                self._detectors.push(event.text)
            else:
                self._show(self._follow(event))

    def _follow(self, event: dsml_strict.Output) -> list[display.Output]:
        match event:
            case dsml_strict.ThinkStart():
                self._detectors.think_tag()
                return self._display.think_start()
            case dsml_strict.ThinkEnd():
                self._detectors.think_tag()
                return self._display.think_end()
            case dsml_strict.MaybeBlock():
                return self._display.maybe_block()
            case dsml_strict.BlockStart():
                self._withheld = []
                return self._display.block_start()
            case dsml_strict.BlockEnd(raw):
                return self._display.block_end(raw)
            case dsml_strict.Malformed(message, raw):
                return self._display.malformed(message, raw)
            case dsml_strict.Unfinished(raw):
                return self._display.unfinished(raw)
        return self._display.part(event)

    def _on_text(self, text: str) -> None:
        self._show(self._display.text(text))

    def _on_marker(self) -> None:
        self._show(self._display.loose_marker())

    def _on_pseudo_tool(self, line: str) -> None:
        self._show(self._display.pseudo_tool(line))

    def _show(self, outputs: list[display.Output]) -> None:
        for output in outputs:
            if type(output) is display.Draw:
                self._banners.draw(output.event)
            elif type(output) is display.Prose:
                self._screen.write(self._screen.visible, output.text)
            elif type(output) is display.Thought:
                # Thinking has a place of its own, so it leaves the line as it was.
                self._screen.think(output.text)
            else:
                self._arrange(output)

    def _arrange(self, output: display.Output) -> None:
        match output:
            case display.Withhold(part):
                self._withheld.append(part)
            case display.AnswerStart():
                self._detectors.start_line()
                self._screen.separate(self._screen.visible, "\n")
                self._screen.write(self._screen.visible, "\n")
            case display.BlockShown():
                self._banners.open_block()
            case display.CatchUp():
                for part in self._withheld:
                    self._banners.draw(part)
            case display.BlockOver():
                self._banners.close_block()
            case display.Completed():
                self._enact(self._verdict.completed())
            case display.Interrupted():
                self._enact(self._verdict.interrupted())
            case display.Ignored(reason, raw):
                self._enact(self._verdict.ignored(reason, raw))
            case display.Invalid(message, raw):
                self._enact(self._verdict.malformed(message, raw))
            case display.LooseMarker():
                self._enact(self._verdict.loose_marker())
            case display.PseudoTool(line):
                self._enact(self._verdict.pseudo_tool(line))

    def _enact(self, outputs: list[verdict.Output]) -> None:
        for output in outputs:
            match output:
                case verdict.Accept():
                    self._calls += self._banners.calls
                case verdict.Notice(text):
                    self._screen.separate(self._screen.visible, "\n")
                    self._screen.write(self._screen.error, f"[{text}]\n")
                case verdict.Log(message, raw):
                    with suppress(Exception):  # A broken handler must not break the stream.
                        _log.warning("[%d] %s\n---\n%s\n===\n", time.time(), message, raw)
                case verdict.Freeze():
                    self._display.freeze()

    def _on_selector(self, call: ToolCall) -> None:
        if self._preflight and self._verdict.selector_closed():
            try:
                objection = self._preflight(call.copy())
            except Exception as error:
                objection = str(error) or type(error).__name__
            if objection is not None:
                self._verdict.selector_refused(objection)


@dataclass(frozen=True, slots=True)
class _DisplayHost:
    scanner: dsml_strict.DsmlStrict

    def scanner_is_greedy(self) -> bool:
        return self.scanner.greedy

    def is_padding(self, words: str) -> bool:
        return not self.without_padding(words)

    def without_padding(self, words: str) -> str:
        return words.lstrip(" \t\r\n")
