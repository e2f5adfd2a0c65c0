"""The broker's socket loop."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from math import ceil
from threading import Event

import zmq

from screen_broker import wire
from screen_broker.doorkeeper import Doorkeeper
from screen_broker.errors import ProtocolError
from screen_broker.routing import Router
from screen_broker.security import Endpoint
from screen_broker.sockets import DONT_WAIT, MORE_FOLLOWS, has_message

_BACKLOG = 256
"""In messages, for each peer. One that falls further behind is dropped, and starts again."""
_READS_AT_ONCE = 64
_AWAKE_SECONDS = 0.0005
_give_way: Callable[[], None] = getattr(os, "sched_yield", lambda: None)

_log = logging.getLogger(__name__)


class Broker:
    def __init__(self, endpoint: Endpoint, router: Router) -> None:
        self._router = router
        with ExitStack() as stack:
            context = zmq.Context()
            # Unlike leaving a `with`, this lets the doorkeeper's thread close its own socket.
            stack.callback(context.term)
            self._socket = socket = stack.enter_context(context.socket(zmq.ROUTER))
            socket.linger, socket.router_mandatory = 0, True
            socket.sndhwm, socket.rcvhwm, socket.maxmsgsize = _BACKLOG, _BACKLOG, wire.LARGEST_MESSAGE
            keys = endpoint.key_folder()
            self._doorkeeper = stack.enter_context(closing(Doorkeeper(socket, keys))) if keys else None
            endpoint.listen(socket)
            self.address = socket.getsockopt_string(zmq.LAST_ENDPOINT)
            self._resources = stack.pop_all()

    def run(self, stop: Event, at_each_beat: Sequence[Callable[[], None]] = ()) -> None:
        """Serves until `stop` is set."""
        with self._resources:
            poller = zmq.Poller()
            poller.register(self._socket, zmq.POLLIN)
            next_beat = 0.0
            while not stop.is_set():
                if self._stays_awake_for_a_message() or poller.poll(ceil(max(next_beat - time.monotonic(), 0) * 1000)):
                    self._read()
                now = time.monotonic()
                if now >= next_beat:
                    self._router.beat(now)
                    self._report_refused_keys()
                    for chore in at_each_beat:
                        chore()
                    next_beat = now + wire.HEARTBEAT_SECONDS
                self._write(now)

    def _report_refused_keys(self) -> None:
        for who in self._doorkeeper.refused() if self._doorkeeper else ():
            _log.warning("refused %s", who)
            self._router.counts.refusals["key"] += 1

    def _stays_awake_for_a_message(self) -> bool:
        """While one word is under way, waking an idle core at each hop would take longer than all the work on it."""
        if self._router.awaits_one_job:
            until = time.monotonic() + _AWAKE_SECONDS
            while time.monotonic() < until:
                if has_message(self._socket):
                    return True
                _give_way()
        return False

    def _read(self) -> None:
        now = time.monotonic()
        for _ in range(_READS_AT_ONCE):
            address = self._socket.recv(DONT_WAIT)
            frame = self._socket.recv(copy=False)
            while frame.more:
                frame = self._socket.recv(copy=False)
            try:
                token, message = wire.decode(frame.bytes)
                if self._doorkeeper and isinstance(message, wire.Hello):
                    role = self._doorkeeper.roles[str(frame.get("User-Id"))]
                    if role != message.role:
                        raise ProtocolError(f"this is a {role}'s key, and not a {message.role}'s")
            except ProtocolError as error:
                self._router.refuse(address, str(error))
            else:
                self._router.receive(address, token, message, now)
            if not has_message(self._socket):
                return

    def _write(self, now: float) -> None:
        for address, message in self._router.outgoing(now):
            try:
                self._socket.send(address, MORE_FOLLOWS)
                self._socket.send(wire.encode(message), DONT_WAIT)
            except zmq.ZMQError as error:
                if error.errno not in (zmq.EAGAIN, zmq.EHOSTUNREACH):
                    raise
                self._router.drop(address)
