"""What the repairers of the three wires share: errors, the end of the stream, and the log."""

import logging
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from streamspec.providers.failures import report_in
from streamspec.providers.fields import Json
from streamspec.providers.repairing.reader import LostCall, Options, ReplyReader
from streamspec.reply.errors import ProviderError, Truncated

logger = logging.getLogger("streamspec.repair")


class Received(Json):
    """A frame with the object or the bytes that it came as. A changed copy is a plain dict."""

    __slots__ = ("origin",)
    origin: Any

    @classmethod
    def of(cls, frame: Json, origin: Any) -> Self:
        received = cls(frame)
        received.origin = origin
        return received


class Repairer(ABC):
    """Frames go in and frames come out. None is changed in place: a changed one is a copy."""

    WIRE: ClassVar[str]
    ENDS_AT_DONE: ClassVar[bool] = False
    """Gateways add `[DONE]` to the other wires too, even to a stream that was cut."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._readers: list[ReplyReader] = []
        self.failure: ProviderError | None = None
        """The error that was added to the stream, if one was."""

    @property
    def loss(self) -> str | None:
        return next(filter(None, (reader.loss for reader in self._readers)), None)

    @property
    def over(self) -> bool:
        return bool(self._readers) and all(reader.over for reader in self._readers)

    def push(self, frame: Json) -> list[Json]:
        if self._readers and self._readers[0].over:
            return [] if self.failure else [frame]
        if report_in(frame):
            return [*self._abort(None), frame]
        return self._repair(frame)

    def close(self, *, announced: bool = False) -> list[Json]:
        """The stream is over. Returns what was held back, and the error if one is due."""
        if self.over:
            return []
        frames = self._close(announced)
        self.failure = next(filter(None, (reader.failure for reader in self._readers)), None)
        self._log()
        return frames + self._error_frames()

    def fail(self, failure: ProviderError) -> list[Json]:
        """The stream cannot be read any further."""
        return [] if self.over else self._abort(failure) + self._error_frames()

    def whole(self, document: Json) -> Json:
        """Repair a response that was not streamed, or raise what a stream would end with."""
        repaired = self._whole(document)
        self.close(announced=True)
        if self.failure:
            raise self.failure
        return document if repaired == document else repaired

    @classmethod
    def error(cls, message: str, code: str) -> Json:
        """The wire's form of an error, as the body of a response."""
        return {"error": {"message": message, "type": "server_error", "param": None, "code": code}}

    @abstractmethod
    def _repair(self, frame: Json) -> list[Json]: ...

    @abstractmethod
    def _close(self, announced: bool) -> list[Json]: ...

    @abstractmethod
    def _give_up(self) -> list[Json]:
        """Abort each reply, and return what it held back."""

    @abstractmethod
    def _whole(self, document: Json) -> Json: ...

    def _new_reader(self) -> ReplyReader:
        self._readers.append(ReplyReader(self._options))
        return self._readers[-1]

    def _abort(self, failure: ProviderError | None) -> list[Json]:
        frames = self._give_up()
        self.failure = failure
        self._log()
        return frames

    def _error_frames(self) -> list[Json]:
        return [self.error(str(self.failure), code_of(self.failure))] if self.failure else []

    def _log(self) -> None:
        """Counts only: even a tool's name, or a fault's message, is the user's content."""
        calls = sum(len(reader.calls) for reader in self._readers)
        thinking = sum(reader.moved_thinking for reader in self._readers)
        if calls or thinking or self.failure:
            format = self._options.format
            logger.log(
                logging.WARNING if self.failure else logging.INFO,
                "wire=%s format=%s calls=%d thinking_characters=%d outcome=%s",
                self.WIRE,
                getattr(format, "__name__", format),
                calls,
                thinking,
                code_of(self.failure) if self.failure else "repaired",
            )


def code_of(failure: ProviderError) -> str:
    if isinstance(failure, LostCall):
        return "lost_tool_call"
    return "upstream_cut" if isinstance(failure, Truncated) else "upstream_failed"
