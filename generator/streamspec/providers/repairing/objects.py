"""Repairs dicts and an SDK's objects. A changed one is built again, in the class that came."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any, get_args

from streamspec.providers.fields import Json
from streamspec.providers.frames import FrameReader, is_chunk
from streamspec.providers.repairing import wires
from streamspec.providers.repairing.reader import Options
from streamspec.providers.repairing.repairer import Received, Repairer

# The wires whose events have a class each: where these live, and the name of their union.
_UNIONS = {
    "anthropic.types.beta": "BetaRawMessageStreamEvent",
    "anthropic.types": "RawMessageStreamEvent",
    "openai.types.responses": "ResponseStreamEvent",
}


class ObjectRelay:
    def __init__(self, options: Options, wire: type[Repairer] | None = None) -> None:
        self._options = options
        self._frames = FrameReader()
        self._latest: Any = None
        self.repairer = wire(options) if wire else None

    def push(self, chunk: Any) -> list[Any]:
        if not is_chunk(chunk):
            raise wires.UnknownWire(f"a stream of {type(chunk).__name__}")
        self._latest = chunk
        joins_halves = bool(self._frames.halves)
        frame = self._frames.adopt(chunk)
        if not (joins_halves or self._frames.halves):
            frame = Received.of(frame, chunk)
        self.repairer = self.repairer or wires.of_frame(frame)(self._options)
        return self._chunks(self.repairer.push(frame))

    def finish(self) -> Iterator[Any]:
        assert self.repairer
        yield from self._chunks(self.repairer.close())
        if self.repairer.failure and not isinstance(self._latest, Mapping):
            raise self.repairer.failure

    def _chunks(self, frames: list[Json]) -> list[Any]:
        # An SDK gives no error as a chunk. It raises, and so does `finish`.
        return [
            frame.origin if isinstance(frame, Received) else _like(self._latest, frame)
            for frame in frames
            if isinstance(frame, Received)
            or isinstance(self._latest, Mapping)
            or "error" not in frame
        ]


def whole_object(response: Any, options: Options) -> Any:
    document = FrameReader().adopt(response)
    repaired = wires.of_document(document)(options).whole(document)
    if repaired is document:
        return response
    rebuilt = _like(response, repaired)
    if hasattr(response, "_request_id"):
        rebuilt._request_id = response._request_id
    return rebuilt


def _like(sample: Any, data: Json) -> Any:
    if isinstance(sample, Mapping):
        return data
    model: Any = _event_classes(type(sample).__module__).get(data.get("type"), type(sample))
    # The SDKs' own `model_construct` builds nested models and refuses nothing. Pydantic's is flat.
    is_flat = model.model_construct.__module__.startswith("pydantic.")
    return model.model_validate(data) if is_flat else model.model_construct(**data)


@cache
def _event_classes(module: str) -> dict[object, type]:
    """By their `type`, the events of the wire whose class this module holds."""
    for package, name in _UNIONS.items():
        if module.startswith(f"{package}."):
            union, *_ = get_args(getattr(import_module(package), name))
            return {
                get_args(event.model_fields["type"].annotation)[0]: event
                for event in get_args(union)
            }
    return {}
