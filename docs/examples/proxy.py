"""A proxy that forwards any provider's stream as wire events.

It needs starlette, uvicorn and httpx. The client posts the provider's own request body:

    python docs/examples/proxy.py WIRE URL --header "Authorization: Bearer $API_KEY"
    python docs/examples/proxy_client.py http://127.0.0.1:8000/ < request.json
"""

import argparse
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from streamspec import Assembler


def create_app(wire: str, url: str, upstream: httpx.AsyncClient) -> Starlette:
    async def provider_bytes(body: dict[str, Any]) -> AsyncGenerator[bytes]:
        # The status needs no check, since the assembler reads an error body too.
        async with upstream.stream("POST", url, json=body) as response:
            async for data in response.aiter_bytes():
                yield data

    async def sse(body: dict[str, Any]) -> AsyncIterator[str]:
        assembler = Assembler(wire, recover_dsml=True)
        async with aclosing(provider_bytes(body)) as source:
            async for event in assembler.wire_events(source, model=str(body.get("model", ""))):
                yield f"data: {event.to_json()}\n\n"

    async def forward(request: Request) -> Response:
        try:
            body = dict(await request.json())
        except (ValueError, TypeError):
            return PlainTextResponse("the body must be a JSON object", status_code=400)
        return StreamingResponse(sse(body), media_type="text/event-stream")

    return Starlette(routes=[Route("/", forward, methods=["POST"])])


def main() -> None:
    options = argparse.ArgumentParser(description="Forward a provider's stream as wire events.")
    options.add_argument("wire", choices=["openai_chat", "openai_responses", "anthropic", "gemini"])
    options.add_argument("url", help="the provider's streaming endpoint")
    options.add_argument("--header", action="append", default=[], metavar="'NAME: VALUE'")
    options.add_argument("--port", type=int, default=8000)
    given = options.parse_args()
    headers = [(name, value.strip()) for name, _, value in (h.partition(":") for h in given.header)]
    upstream = httpx.AsyncClient(headers=headers, timeout=300)
    uvicorn.run(create_app(given.wire, given.url, upstream), port=given.port)


if __name__ == "__main__":
    main()
