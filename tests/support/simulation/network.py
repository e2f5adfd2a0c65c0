"""Stands in for ZeroMQ: each connection keeps its messages in order, however late they come."""

import asyncio
from collections import deque
from contextlib import contextmanager
from itertools import count

from screen_broker import wire
from tests.support.simulation.clock import Process, running_process

_USUAL_DELAY = 0.002
_RECONNECTING_SECONDS = 0.1


class Network:
    def __init__(self, random):
        self.random, self.loop = random, asyncio.get_running_loop()
        self.addresses = count()
        self.broker = None
        self.slow_until = 0.0

    def delay(self):
        return self.random.uniform(0, 0.8 if self.loop.time() < self.slow_until else _USUAL_DELAY)

    @contextmanager
    def open_line(self, endpoint, role, take):
        """In place of `screen_broker.line.open_line`."""
        line = Line(self, running_process.get(), take)
        try:
            yield line
        finally:
            line.close()


class Pipe:
    """One direction of a connection."""

    def __init__(self, network, peer, receiver, deliver):
        self._network, self._peer, self._receiver, self._deliver = network, peer, receiver, deliver
        self.under_way = deque()

    def send(self, frame):
        self.under_way.append(frame)
        self._arrive_at(self._network.loop.time() + self._network.delay())

    def _arrive_at(self, time):
        self._network.loop.call_at(time, self._arrive, context=self._receiver.context)

    def _arrive(self):
        if self._peer.cut_off_until > self._network.loop.time() + 1e-6:
            self._arrive_at(self._peer.cut_off_until)
        elif self.under_way and not self._receiver.is_dead:
            self._deliver(self.under_way.popleft())


class Connection:
    def __init__(self, network, peer, receive):
        self.broker, self.address = network.broker, b"%d" % next(network.addresses)
        self.up = Pipe(network, peer, self.broker, lambda frame: self.broker.receive(self.address, frame))
        self.down = Pipe(network, peer, peer, receive)
        self.broker.connected[self.address] = self

    @property
    def is_open(self):
        return self.address in self.broker.connected and not self.broker.is_dead

    def close(self):
        self.broker.connected.pop(self.address, None)

    def cut(self):
        """What is under way is lost."""
        self.close()
        self.up.under_way.clear()
        self.down.under_way.clear()


class Line:
    """A peer's socket. As ZeroMQ does, it connects again by itself, and the broker then sees a new address."""

    def __init__(self, network, process, take):
        self._network, self._process, self._take = network, process, take
        self._over = network.loop.create_future()
        self._connection = None
        self._unsent = deque()
        self.has_heard = False

    def send(self, frame):
        self._unsent.append(frame)
        self._flush()

    def _flush(self):
        if self._process.is_dead or not self._unsent:
            return
        if not (self._connection and self._connection.is_open):
            if self._over.done():
                return
            if self._network.broker.is_dead:
                self._network.loop.call_later(_RECONNECTING_SECONDS, self._flush)
                return
            self._connection = self._process.connection = Connection(self._network, self._process, self._receive)
        while self._unsent:
            self._connection.up.send(self._unsent.popleft())

    def _receive(self, frame):
        if not self._over.done():
            self.has_heard = True
            if not self._take(wire.decode(frame)[1]):
                self._over.set_result(None)

    def linger(self):
        pass

    async def end(self):
        await asyncio.shield(self._over)

    def close(self):
        self._over.cancel()
        if self._connection:
            self._connection.close()


class Broker(Process):
    """What `screen_broker.broker.Broker` does around the router."""

    def __init__(self, network, router):
        super().__init__()
        self._loop, self.router = network.loop, router
        self.connected = {}
        self.start(self._beat())

    def receive(self, address, frame):
        self.router.receive(address, *wire.decode(frame), self._loop.time())
        self._write()

    async def _beat(self):
        while True:
            await asyncio.sleep(wire.HEARTBEAT_SECONDS)
            self.router.beat(self._loop.time())
            self._write()

    def _write(self):
        for address, message in self.router.outgoing(self._loop.time()):
            if address in self.connected:
                self.connected[address].down.send(wire.encode(message))
            else:
                self.router.drop(address)
