"""A peer's connection to the broker, which is made anew whenever it fails."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import zmq
import zmq.asyncio

from screen_broker import wire
from screen_broker.errors import ProtocolError, UnavailableError
from screen_broker.security import Endpoint

CONNECT_SECONDS = 3.0
"""How long to wait for a broker that has never answered."""
_PROBES = 4


@contextmanager
def _connected(endpoint: Endpoint, role: wire.Role | None) -> Iterator[zmq.asyncio.Socket]:
    with zmq.asyncio.Context.instance().socket(zmq.DEALER) as socket:
        # The protocol's credits bound what is sent, so sending never has to wait.
        socket.linger, socket.sndhwm, socket.rcvhwm = 0, 0, 256
        endpoint.connect(socket, role)
        yield socket


def no_broker(endpoint: Endpoint) -> UnavailableError:
    hint = (
        "is it running, and does it admit these keys?"
        if endpoint.keys
        else "start one with `screen-slu up`, or give its keys"
    )
    return UnavailableError(f"no broker answers at {endpoint.address}; {hint}")


async def status(endpoint: Endpoint, timeout: float = CONNECT_SECONDS) -> wire.Status:
    with _connected(endpoint, None) as socket:
        await socket.send(wire.encode(wire.AskStatus()))
        if not await socket.poll(int(timeout * 1000)):
            raise no_broker(endpoint)
        _, answer = wire.decode(await socket.recv())
    if not isinstance(answer, wire.Status):
        raise ProtocolError(f"the broker answered {answer}")
    return answer


class Link:
    """Hands each message from the broker to `handle`, and None whenever the broker has forgotten this peer."""

    def __init__(self, endpoint: Endpoint, hello: wire.Hello, handle: Callable[[wire.FromBroker | None], None]) -> None:
        self.endpoint = endpoint
        self._hello, self._handle = hello, handle
        self._token = secrets.token_bytes(16)
        self._socket: zmq.asyncio.Socket | None = None

    def send(self, message: wire.ToBroker) -> None:
        if self._socket is not None:
            sent = asyncio.ensure_future(self._socket.send(wire.encode(message, self._token), zmq.DONTWAIT))
            # It fails only after a refused handshake. That socket stays silent, and so gets replaced.
            if sent.done():
                sent.exception()

    async def run(self, give_up: bool = False) -> None:
        """Runs until it is cancelled. With `give_up`, raises if the first attempts find no broker."""
        deadline = time.monotonic() + CONNECT_SECONDS
        while True:
            with _connected(self.endpoint, self._hello.role) as socket:
                self._socket = socket
                try:
                    give_up &= not await self._converse(socket)
                except asyncio.CancelledError:
                    self.send(wire.Bye())
                    socket.linger = 100
                    raise
                finally:
                    self._socket = None
            if not give_up:
                self._handle(None)
            elif time.monotonic() > deadline:
                raise no_broker(self.endpoint)

    async def _converse(self, socket: zmq.asyncio.Socket) -> bool:
        """Returns whether the broker ever answered."""
        self.send(self._hello)
        answered, silences = False, 0
        receiving = asyncio.ensure_future(socket.recv())
        while True:
            # A timeout that cancelled the receiving could lose a message that had just come.
            await asyncio.wait([receiving], timeout=wire.SILENCE_SECONDS / _PROBES)
            if not receiving.done():
                if (silences := silences + 1) == _PROBES:
                    return answered
                # If a new broker has taken the address, it answers at once that we are a stranger.
                self.send(wire.Pong())
                continue
            _, message = wire.decode(receiving.result())
            answered, silences, receiving = True, 0, asyncio.ensure_future(socket.recv())
            if isinstance(message, wire.Stranger):
                return True
            if isinstance(message, wire.Refusal):
                raise ProtocolError(f"the broker refuses this {self._hello.role}: {message.reason}")
            if isinstance(message, wire.Ping):
                self.send(wire.Pong())
            if isinstance(message, wire.FromBroker):
                self._handle(message)
