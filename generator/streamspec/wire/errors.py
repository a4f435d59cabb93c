"""The error that crosses the wire."""

from enum import StrEnum, auto

from streamspec.errors import StreamspecError


class WireErrorKind(StrEnum):
    """The known kinds of `WireError`. Each is equal to its JSON string."""

    AUTH = auto()
    REQUEST = auto()
    RATE_LIMIT = auto()
    INVALID_REQUEST = auto()
    MODEL_NOT_AVAILABLE = auto()
    PROVIDER_NOT_CONFIGURED = auto()
    PROVIDER_NOT_ENABLED = auto()
    CAPABILITY_UNSUPPORTED = auto()
    CONTENT_FILTERED = auto()
    CONFIG = auto()
    SERIALIZATION = auto()
    HTTP = auto()
    STREAM = auto()
    TIMEOUT = auto()
    TOOL_PROVIDER_UNSUPPORTED = auto()
    TOOL_ARGUMENTS = auto()
    TOOL_NOT_FOUND = auto()
    TOOL_LOOP_LIMIT_EXCEEDED = auto()
    STRUCTURED_OUTPUT = auto()

    @property
    def retryable(self) -> bool:
        """Whether a sender should mark an error of this kind as worth retrying."""
        return self in (WireErrorKind.RATE_LIMIT, WireErrorKind.TIMEOUT, WireErrorKind.HTTP)


class WireError(StreamspecError):
    """A failure that a sender reported, or a stream that broke the protocol.

    It compares by value. `kind` is a `WireErrorKind`, or the sender's own word for it.
    """

    def __init__(
        self, kind: str, message: str, provider: str | None = None, retryable: bool = False
    ) -> None:
        self.kind = str(kind)
        self.message = message
        self.provider = provider
        self.retryable = retryable
        super().__init__(*self._fields())

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WireError):
            return NotImplemented
        return self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(self._fields())

    def _fields(self) -> tuple[str, str, str | None, bool]:
        return self.kind, self.message, self.provider, self.retryable


class UnknownEventType(StreamspecError, ValueError):
    """An event has a `type` that this version does not know, which a reader may choose to skip."""

    def __init__(self, tag: str) -> None:
        super().__init__(tag)
        self.tag = tag

    def __str__(self) -> str:
        return f"unknown wire event type {self.tag!r}"
