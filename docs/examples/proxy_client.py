"""Posts the request on standard input to `proxy.py`, and rebuilds the reply from its events."""

import json
import sys
from typing import Any

import httpx

from streamspec import StreamAccumulator, WireError, WireStreamEvent
from streamspec.providers import SseReader
from streamspec.wire import Response


def ask(client: httpx.Client, url: str, body: dict[str, Any]) -> Response:
    """The whole response, or a `WireError` if the provider failed or the stream was cut."""
    accumulator, reader = StreamAccumulator(), SseReader()
    with client.stream("POST", url, json=body) as response:
        response.raise_for_status()
        # Not `iter_lines`, which also splits at a U+2028 in the model's text.
        for received in response.iter_bytes():
            for _, data in reader.push(received):
                accumulator.push(WireStreamEvent.from_json(data))
    return accumulator.finish()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: proxy_client.py URL < request.json")
    try:
        reply = ask(httpx.Client(timeout=300), sys.argv[1], json.load(sys.stdin))
    except (WireError, httpx.HTTPError, ValueError) as error:
        sys.exit(f"error: {error}")
    print(reply.text())
    for call in reply.messages[0].tool_calls:
        print(call.name, call.arguments)
