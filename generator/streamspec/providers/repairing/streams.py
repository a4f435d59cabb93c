"""Wrappers that are iterated, entered and closed like the stream that they repair."""

from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from streamspec.providers.failures import eventless
from streamspec.providers.repairing.bodies import BodyRelay
from streamspec.providers.repairing.objects import ObjectRelay
from streamspec.providers.repairing.reader import Options
from streamspec.providers.repairing.repairer import Repairer

_Chunk = TypeVar("_Chunk", covariant=True)


class _Wrapper:
    def __init__(self, stream: Any, options: Options, wire: type[Repairer] | None = None) -> None:
        self._stream = stream
        self._options = options
        self._wire = wire
        self._relay: BodyRelay | ObjectRelay | None = None

    @property
    def error(self) -> str | None:
        """Once the stream is read: why it failed or lost a call, if it did."""
        repairer = self._relay.repairer if self._relay else None
        if not repairer:
            return None
        return str(repairer.failure) if repairer.failure else repairer.loss

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _push(self, chunk: Any) -> list[Any]:
        if self._relay is None:
            relay = BodyRelay if isinstance(chunk, bytes | bytearray) else ObjectRelay
            self._relay = relay(self._options, self._wire)
        return self._relay.push(chunk)

    def _finish(self) -> Iterator[Any]:
        if self._relay:
            yield from self._relay.finish()
        elif not self._options.lenient:
            raise eventless("")


class Repaired(_Wrapper, Generic[_Chunk]):
    @cached_property
    def _chunks(self) -> Iterator[_Chunk]:
        for chunk in self._stream:
            yield from self._push(chunk)
        yield from self._finish()

    def __iter__(self) -> Iterator[_Chunk]:
        return self._chunks

    def __next__(self) -> _Chunk:
        return next(self._chunks)

    def __enter__(self) -> Self:
        self._stream.__enter__()
        return self

    def __exit__(self, *raised: object) -> Any:
        return self._stream.__exit__(*raised)


class AsyncRepaired(_Wrapper, Generic[_Chunk]):
    @cached_property
    async def _async_chunks(self) -> AsyncIterator[_Chunk]:
        async for chunk in self._stream:
            for repaired in self._push(chunk):
                yield repaired
        for repaired in self._finish():
            yield repaired

    def __aiter__(self) -> AsyncIterator[_Chunk]:
        return self._async_chunks

    async def __anext__(self) -> _Chunk:
        return await anext(self._async_chunks)

    async def __aenter__(self) -> Self:
        await self._stream.__aenter__()
        return self

    async def __aexit__(self, *raised: object) -> Any:
        return await self._stream.__aexit__(*raised)


class EitherRepaired(Repaired[_Chunk], AsyncRepaired[_Chunk]):
    """For a stream that can be read both ways, as a gateway library's can."""
