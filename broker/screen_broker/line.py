"""A ZeroMQ socket on the asyncio event loop."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from select import select
from typing import Self, cast

import zmq

from screen_broker import wire
from screen_broker.security import Endpoint
from screen_broker.sockets import DONT_WAIT, has_message

_READS_AT_ONCE = 16
_WATCHING_SECONDS = 0.1


@contextmanager
def open_line(
    endpoint: Endpoint, role: wire.Role | None, take: Callable[[wire.FromBroker], object]
) -> Iterator["Line"]:
    context: zmq.Context[zmq.Socket[bytes]] = zmq.Context.instance()
    with context.socket(zmq.DEALER) as socket:
        # The protocol's credits bound what is sent, so sending never has to wait.
        socket.linger, socket.sndhwm, socket.rcvhwm = 0, 0, 256
        endpoint.connect(socket, role)
        with Line(socket, take) as line:
            yield line


class Line:
    """A callback takes the messages, which is far cheaper than a future for each."""

    def __init__(self, socket: zmq.Socket[bytes], take: Callable[[wire.FromBroker], object]) -> None:
        """`take` returns whether to go on."""
        self._socket, self._take, self._loop = socket, take, asyncio.get_running_loop()
        self._reading = False
        self._watching: asyncio.Task[None] | None = None
        self.has_heard = False
        self._over: asyncio.Future[None] = self._loop.create_future()

    def __enter__(self) -> Self:
        try:
            self._loop.add_reader(self._socket.fileno(), self._read)
        except NotImplementedError:
            self._watching = asyncio.create_task(self._watch_from_a_thread())
        return self

    def __exit__(self, *_: object) -> None:
        if self._watching:
            self._watching.cancel()
        else:
            self._loop.remove_reader(self._socket.fileno())
        self._over.cancel()

    async def _watch_from_a_thread(self) -> None:
        """The default loop of Windows cannot watch a socket, and a library does not get to choose the loop."""
        while not self._over.done():
            await asyncio.to_thread(select, [self._socket.fileno()], [], [], _WATCHING_SECONDS)
            self._read()

    def send(self, frame: bytes) -> None:
        try:
            self._socket.send(frame, DONT_WAIT)
        except zmq.Again:
            return  # Its handshake was refused. Such a socket stays silent, and so gets replaced.
        # A send can swallow the signal that a message has come.
        if not self._reading and has_message(self._socket):
            self._loop.call_soon(self._read)

    def linger(self) -> None:
        """Gives what has been sent a moment to leave after the line is closed."""
        self._socket.linger = 100

    async def end(self) -> None:
        """Waits until `take` has had enough, and raises whatever it raised."""
        await asyncio.shield(self._over)

    def _read(self) -> None:
        self._reading = True
        try:
            for _ in range(_READS_AT_ONCE):
                if self._over.done() or not has_message(self._socket):
                    return
                message = cast(wire.FromBroker, wire.decode(self._socket.recv(DONT_WAIT))[1])
                self.has_heard = True
                if not self._take(message):
                    self._over.set_result(None)
            self._loop.call_soon(self._read)
        except Exception as error:
            self._over.set_exception(error)
        finally:
            self._reading = False
