"""What the writers of all operations share: each is good for one decode step of one reply."""

from typing import Any, Generic, Never, NoReturn, Self, TypeVar

from streamspec.reply.errors import WriterRevoked
from streamspec.reply.flow import Ended, Flow
from streamspec_machines import out_writer

StateT = TypeVar("StateT")


class Writer(Generic[StateT]):
    """A handle on a reply's state, which outlives it. Only a driver makes one."""

    __slots__ = ("_ended", "_lease", "_state")

    _state: StateT
    _lease: out_writer.OutWriter
    _ended: Flow | None

    def __new__(cls, *_: object) -> Self:
        raise TypeError("a writer cannot be constructed: the driver passes one to each step")

    def __init__(self, _: Never) -> None:
        """No value has this type, so a type checker refuses construction too."""

    def __reduce_ex__(self, protocol: Any) -> NoReturn:
        raise TypeError("a writer cannot be copied or pickled")

    def _write(self) -> StateT:
        try:
            self._lease.write()
        except out_writer.Refused as refusal:
            raise WriterRevoked(str(refusal)) from None
        return self._state

    def _end(self) -> Flow:
        self._lease.end()
        self._ended = object.__new__(Ended)
        return self._ended
