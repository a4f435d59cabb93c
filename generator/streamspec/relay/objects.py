"""Gives frames back as dicts or an SDK's objects. A changed one is built in the class that came."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any, get_args

from streamspec.providers.fields import Json
from streamspec.providers.frames import FrameReader, is_chunk
from streamspec.relay import wires
from streamspec.relay.errors import UnknownWire
from streamspec.relay.options import Options
from streamspec.relay.relay import Relay
from streamspec.relay.rewriter import Received

# The wires whose events have a class each: where these live, and the name of their union.
_UNIONS = {
    "anthropic.types.beta": "BetaRawMessageStreamEvent",
    "anthropic.types": "RawMessageStreamEvent",
    "openai.types.responses": "ResponseStreamEvent",
}


class ObjectRelay(Relay):
    def chunks(self, chunk: Any) -> Iterator[Any]:
        if not is_chunk(chunk):
            raise UnknownWire(f"a stream of {type(chunk).__name__}")
        self._latest = chunk
        return self._rebuilt(self._read(self._intake.push(chunk)))

    def last_chunks(self) -> Iterator[Any]:
        return self._rebuilt(self._read(self._intake.finish()))

    def _rebuilt(self, frames: list[Json]) -> Iterator[Any]:
        # An SDK gives no error as a chunk, but raises it.
        raises = self._rewriter.has_added_error and not isinstance(self._latest, Mapping)
        for frame in frames:
            if type(frame) is Received and frame.origin is not None:
                yield frame.origin
            elif frame and not (raises and "error" in frame):
                yield _like(self._latest, dict(frame))
        if raises and self.failure:
            raise self.failure


def whole_object(response: Any, options: Options) -> Any:
    document = FrameReader().adopt(response)
    repaired = Relay(options, wires.of_document(document)).repaired(document)
    if repaired is document or repaired is None:
        return response
    rebuilt = _like(response, repaired)
    if hasattr(response, "_request_id"):
        rebuilt._request_id = response._request_id
    return rebuilt


def _like(sample: Any, data: Json) -> Any:
    if isinstance(sample, Mapping):
        return data
    model: Any = _event_classes(type(sample).__module__).get(data.get("type"), type(sample))
    if model.model_construct.__module__.startswith("pydantic."):
        return model.model_validate(data)  # Pydantic's `model_construct` builds no nested models.
    try:
        return model.model_validate(data, strict=True)
    except ValueError:
        # The SDK's own way refuses nothing, but takes several times as long.
        return model.model_construct(**data)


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
