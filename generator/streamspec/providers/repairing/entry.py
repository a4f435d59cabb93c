"""`repair`, which takes a reply in any form and gives that form back."""

from collections.abc import AsyncIterable, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeVar, overload

from streamspec.providers.frames import is_chunk
from streamspec.providers.repairing import wires
from streamspec.providers.repairing.objects import whole_object
from streamspec.providers.repairing.reader import Options
from streamspec.providers.repairing.streams import AsyncRepaired, EitherRepaired, Repaired
from streamspec.text.formats import Format
from streamspec.text.schemas import Tool


class _Model(Protocol):
    def model_dump(self) -> Any: ...


_Whole = TypeVar("_Whole", bound=bytes | Mapping[str, Any] | _Model | list[Any] | tuple[Any, ...])
_Chunk = TypeVar("_Chunk")


@overload
def repair(
    source: _Whole,
    format: Format = ...,
    *,
    tools: Iterable[Tool] | None = ...,
    begin_in_think: bool = ...,
) -> _Whole: ...
@overload
def repair(
    source: Iterator[_Chunk],
    format: Format = ...,
    *,
    tools: Iterable[Tool] | None = ...,
    begin_in_think: bool = ...,
) -> Repaired[_Chunk]: ...
@overload
def repair(
    source: AsyncIterable[_Chunk],
    format: Format = ...,
    *,
    tools: Iterable[Tool] | None = ...,
    begin_in_think: bool = ...,
) -> AsyncRepaired[_Chunk]: ...
def repair(
    source: Any,
    format: Format = "dsml",
    *,
    tools: Iterable[Tool] | None = None,
    begin_in_think: bool = False,
) -> Any:
    """Give a reply back as it came, but with leaked markup as native calls and reasoning.

    `source` is a stream, sync or async, or a whole response of chat completions, Anthropic
    messages or Responses, as an SDK's objects, dicts or bytes. `tools` lets schemas type the
    values; with an empty list, no markup is a call. `begin_in_think` is for a prompt that opens
    thinking.

    A stream of dicts or bytes that was cut, or that lost a call, ends with its wire's error. A
    stream of an SDK's objects, and a whole response, raise a `ProviderError`.
    """
    options = Options(format, None if tools is None else list(tools), begin_in_think)
    options.check()
    if is_chunk(source):
        return whole_object(source, options)
    if isinstance(source, bytes | bytearray):
        return type(source)().join(Repaired([source], options))
    if type(source) in (list, tuple):
        return type(source)(Repaired(source, options))
    if ".lib.streaming" in type(source).__module__:
        # Its events hold snapshots of the text, which would keep their markup.
        raise wires.UnknownWire("an SDK's `stream()` helper, so use `create(stream=True)`")
    if isinstance(source, AsyncIterable):
        both = isinstance(source, Iterable)
        return (EitherRepaired if both else AsyncRepaired)(source, options)
    if isinstance(source, Iterable) and not isinstance(source, str):
        return Repaired(source, options)
    raise wires.UnknownWire(f"of type {type(source).__name__}")
