"""The streams of real providers, from bytes to one reply and back."""

from streamspec.providers.assembler import Assembler, assemble, assemble_async
from streamspec.providers.chat_repair import recover_dsml
from streamspec.providers.failures import ReportedError
from streamspec.providers.repairing.entry import repair
from streamspec.providers.sse import SseReader
from streamspec.providers.wires import assistant_messages, next_messages

__all__ = [
    "Assembler",
    "ReportedError",
    "SseReader",
    "assemble",
    "assemble_async",
    "assistant_messages",
    "next_messages",
    "recover_dsml",
    "repair",
]
