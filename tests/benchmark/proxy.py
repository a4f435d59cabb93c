"""Holds 200 streams open through the proxy, and through a bare pass-through on the same server."""

import asyncio
import json
import multiprocessing
import resource
import sys
import time

import aiohttp

from streamspec.relay.proxy.exchange import Settings
from streamspec.relay.proxy.server import Proxy
from streamspec.relay.proxy.upstream import upstream_url
from tests.integrations import replies
from tests.integrations.loopback import Handling, begun, running
from tests.providers.bodies import invoke, markup, sse

STREAMS = 200
SECONDS_A_TOKEN = 0.05
PROSE = "The sky is blue, as far as I can see from here. "
TEXT = f"<think>{PROSE * 6}</think>{PROSE * 12}{markup(invoke(value=PROSE * 6))}"


class Bare(Handling):
    def __init__(self, settings):
        self.upstream, self.session = str(settings.upstream), None

    async def handle(self, request):
        self.session = self.session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0)
        )
        body = await request.content.read()
        async with self.session.post(self.upstream + request.path, data=body) as response:
            answer = await begun(request)
            while data := await response.content.readany():
                await answer.write(self.passed(data))
        return answer

    passed = staticmethod(bytes)


class Recoding(Bare):
    """Does nothing but decode and encode each event."""

    @staticmethod
    def passed(data):
        return b"".join([sse(json.loads(event[6:])) for event in data.split(b"\n\n")[:-1]])


def host(app, upstream, pipe):
    """In a process of its own, tells its CPU seconds and its peak megabytes when asked."""
    with running(app(Settings(upstream_url(upstream)))) as url:
        pipe.send(url)
        while pipe.recv():
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            pipe.send((time.process_time(), peak / (1e6 if sys.platform == "darwin" else 1e3)))


async def measure(app, wire, tools):
    """CPU seconds for an event, and megabytes a fifth of the way and at the end."""
    events = [sse(frame) for frame in replies.frames(wire, TEXT)]
    request = {"model": "deepseek-v4", "stream": True, "tools": tools}

    async def upstream(reader, writer):
        await reader.readuntil(json.dumps(request).encode())
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n")
        for event in events:
            await asyncio.sleep(pause)
            writer.write(event)
        writer.close()

    async def read(number):
        await asyncio.sleep(SECONDS_A_TOKEN * number / STREAMS)
        async with session.post(url + replies.PATHS[wire], json=request) as response:
            body = await response.read()
        assert b'"error"' not in body
        assert (b"DSML" in body) == (app is not Proxy or not tools)

    def usage():
        ours.send(True)
        return ours.recv()

    async with (
        await asyncio.start_server(upstream, "127.0.0.1", 0, backlog=STREAMS) as server,
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session,
    ):
        # A spawned process would inherit this one's peak memory, which would hide its own.
        context = multiprocessing.get_context("forkserver")
        ours, theirs = context.Pipe()
        address = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        process = context.Process(target=host, args=(app, address, theirs), daemon=True)
        process.start()
        url = ours.recv()
        # The first reply pays for imports and for building the lexer.
        pause = 0.0
        await read(0)
        pause = SECONDS_A_TOKEN
        await asyncio.sleep(1)
        began, _ = usage()
        reading = asyncio.gather(*map(read, range(STREAMS)))
        await asyncio.sleep(SECONDS_A_TOKEN * len(events) / 5)
        _, early = usage()
        await reading
        ended, late = usage()
        ours.send(False)
        await asyncio.to_thread(process.join)
    return (ended - began) / (STREAMS * len(events)), early, late


async def side_by_side(app, wire, tools):
    """Both run at once, so that a busy machine slows them alike."""
    return await asyncio.gather(measure(Bare, wire, tools), measure(app, wire, tools))


def _over_bare(app, wire, tools):
    (bare, *_), (cost, early, late) = asyncio.run(side_by_side(app, wire, tools))
    return (
        f"{cost * 1e6:.0f} µs an event, {cost / bare:.2f} times a bare {bare * 1e6:.0f}; "
        f"{early:.1f} MB early, {late:.1f} MB at the end"
    )


def proxy():
    for name, app in ("the proxy", Proxy), ("a pass-through that uses json", Recoding):
        yield name, _over_bare(app, "openai_chat", replies.TOOLS["openai_chat"])


def wires():
    for wire, tools in [*replies.TOOLS.items(), ("openai_chat", [])]:
        yield wire if tools else f"{wire}, no tools", _over_bare(Proxy, wire, tools)
