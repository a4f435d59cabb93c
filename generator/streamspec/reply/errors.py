"""The stream's faults are `ProviderError`s. A decoder's own mistakes are not."""

from streamspec.errors import StreamspecError
from streamspec.reply.response import Reply


class ProviderError(StreamspecError):
    """The provider reported a failure, or sent something that cannot be part of a reply."""

    def __init__(self, message: str, *, retryable: bool = False) -> None:
        super().__init__(message)
        self.message = message
        self.retryable = retryable
        """Whether sending the same request again may help."""
        self.partial: Reply | None = None
        """What had arrived before the failure. The driver sets it."""


class Truncated(ProviderError):
    """The frames ran out before the provider ended the reply."""

    def __init__(
        self,
        message: str = "the stream stopped before the provider ended the reply",
        *,
        retryable: bool = True,
    ) -> None:
        super().__init__(message, retryable=retryable)


class WriterRevoked(StreamspecError, RuntimeError):
    """A writer was used after `end`, or after the step that it was given to."""
