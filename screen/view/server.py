"""Serves the page, the feed that it draws, and the WebSocket for programs."""

import asyncio
import base64
import hashlib
import io
import json
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from importlib.resources import files
from itertools import count
from string import Template

from aiohttp import WSCloseCode, WSMsgType, web

from screen.errors import InputError
from screen.formats import reading
from screen.formats.json_values import LONGEST_MESSAGE
from screen.graph.client import Client
from screen.pacing import Clock
from screen.records import Record
from screen.turns import Turn
from screen.view.access import Access
from screen.view.history import History, update
from screen_broker.errors import GraphError
from screen_broker.tap import Tapped

LARGEST_FILE = 50_000_000
_POLICY = (
    "default-src 'none'; script-src 'sha256-{}'; style-src 'sha256-{}'; connect-src 'self'; img-src data:; "
    "frame-ancestors 'none'"
)
_UPDATES_AT_ONCE = 200
_MOST_UNSENT = 20_000
"""A page that falls further behind is cut off, and starts anew."""


class Server:
    def __init__(self, history: History, client: Client | None, source: str, access: Access) -> None:
        """Without a `client` the page only shows the history. `source` tells the user what that is of."""
        self._history, self._client, self._source = history, client, source
        self._sockets: set[web.WebSocketResponse] = set()
        self._html, self._headers = _page()
        self._app = web.Application(middlewares=[access.guard], client_max_size=LARGEST_FILE)
        self._app.on_shutdown.append(self._close_sockets)
        self._app.add_routes(
            [web.get("/", self._page), web.get("/watch", self._watch), web.get("/decisions", self._decisions)]
        )
        if client:
            self._app.add_routes([web.get("/stream", self._stream), web.post("/play", self._play)])

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[int]:
        """Gives the port. There is no access log, because a token may stand in the address."""
        runner = web.AppRunner(self._app, access_log=None, handler_cancellation=True, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.TCPSite(runner, host, port).start()
            yield runner.addresses[0][1]
        finally:
            await runner.cleanup()

    async def _page(self, _: web.Request) -> web.Response:
        return web.Response(text=self._html, content_type="text/html", headers=self._headers)

    async def _stream(self, request: web.Request) -> web.WebSocketResponse:
        assert self._client
        try:
            session = self._client.session(language=request.query.get("language"))
        except InputError as error:
            raise web.HTTPBadRequest(text=f"{error}\n") from None
        numbers = count(1)
        async with self._socket(request) as socket:
            try:
                async for message in socket:
                    if message.type is WSMsgType.TEXT:
                        await _send(socket, await session.answer(next(numbers), message.data))
                    elif message.type is WSMsgType.BINARY:
                        await _send(socket, await session.answer(next(numbers), InputError("a message is text")))
            except GraphError as error:
                await socket.close(
                    code=WSCloseCode.TRY_AGAIN_LATER, message=str(error).encode("ascii", "replace")[:120]
                )
            finally:
                # The graph holds a turn's state until the turn ends.
                with suppress(GraphError):
                    await asyncio.shield(session.end())
        return socket

    async def _play(self, request: web.Request) -> web.Response:
        """Answers when the file has been played. It stops if the page gives up the request."""
        assert self._client
        try:
            turns = await asyncio.to_thread(_turns, await request.read(), request.query.get("stream", "file")[:200])
            async for _ in self._client.utterances(turns, Clock().pace):
                pass
        except (InputError, GraphError) as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        return web.Response(status=204)

    async def _watch(self, request: web.Request) -> web.WebSocketResponse:
        unsent: deque[Tapped] = deque(self._history.past())
        most, news = len(unsent) + _MOST_UNSENT, asyncio.Event()

        def listen(tapped: Tapped) -> None:
            if len(unsent) <= most:
                unsent.append(tapped)
            news.set()

        async def send(socket: web.WebSocketResponse) -> None:
            await socket.send_json([{"type": "hello", "source": self._source, "live": bool(self._client)}])
            while len(unsent) <= most:
                while not unsent:
                    news.clear()
                    await news.wait()
                await socket.send_json([update(unsent.popleft()) for _ in range(min(len(unsent), _UPDATES_AT_ONCE))])
                await asyncio.sleep(0)
            await socket.close(code=WSCloseCode.TRY_AGAIN_LATER)

        self._history.listeners.add(listen)
        try:
            async with self._socket(request) as socket:
                sending = asyncio.create_task(send(socket))
                try:
                    await socket.receive()
                finally:
                    sending.cancel()
                    await asyncio.gather(sending, return_exceptions=True)
        finally:
            self._history.listeners.remove(listen)
        return socket

    async def _decisions(self, request: web.Request) -> web.Response:
        if not (position := request.query.get("position", "")[:18]).isdecimal():
            raise web.HTTPBadRequest(text="give a turn and a position\n")
        found = self._history.decisions(request.query.get("turn", ""), int(position))
        return web.Response(
            text=json.dumps([one.to_dict() for one in found]), content_type="application/json", headers=self._headers
        )

    @asynccontextmanager
    async def _socket(self, request: web.Request) -> AsyncIterator[web.WebSocketResponse]:
        socket = web.WebSocketResponse(heartbeat=30, compress=False, max_msg_size=LONGEST_MESSAGE)
        await socket.prepare(request)
        self._sockets.add(socket)
        try:
            with suppress(ConnectionResetError):
                yield socket
        finally:
            self._sockets.remove(socket)

    async def _close_sockets(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._sockets))


async def _send(socket: web.WebSocketResponse, events: Sequence[Record]) -> None:
    for event in events:
        await socket.send_str(event.to_json())


def _turns(content: bytes, stream: str) -> list[Turn]:
    with reading.decoded(io.BufferedReader(io.BytesIO(content))) as lines:
        name, lines = reading.detect(lines)
        return [replace(turn, stream=stream) for turn in reading.READERS[name](lines)]


def _page() -> tuple[str, dict[str, str]]:
    """One document, whose own script and style are all that its browser will run or load."""
    folder = files(__package__)
    script = "\n".join(folder.joinpath(name).read_text("utf-8") for name in ("streams.js", "figure.js", "page.js"))
    style = folder.joinpath("page.css").read_text("utf-8")
    hashes = [base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in (script, style)]
    headers = {
        "Content-Security-Policy": _POLICY.format(*hashes),
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
    }
    return Template(folder.joinpath("page.html").read_text("utf-8")).substitute(script=script, style=style), headers
