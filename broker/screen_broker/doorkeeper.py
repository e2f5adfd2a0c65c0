"""Decides which keys get in, and reports those that do not."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import zmq
from zmq.utils import z85

from screen_broker.keys import HOLDERS, public_key
from screen_broker.sockets import has_message

_ZAP_ADDRESS = "inproc://zeromq.zap.01"
"""Where libzmq asks whether to admit a peer, by the protocol ZAP."""


class Doorkeeper:
    """Admits only the public keys in the folder: client*.key, worker*.key and tap*.key, each in its role.

    The broker's own key can only ask for the status, which is what its health check does.
    pyzmq's authenticator is not used, because it does not run on the default event loop of Windows.
    """

    def __init__(self, socket: zmq.Socket[Any], keys: Path) -> None:
        self.roles = {public_key(path).decode(): role for role in HOLDERS for path in keys.glob(f"{role}*.key")}
        self._socket = socket
        self._unknown: deque[str] = deque()
        # Without a domain, a libzmq that has ZAP_ENFORCE_DOMAIN on would never ask us, and admit any key.
        socket.zap_domain = b"screen-slu"
        self._failed_handshakes = socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL)
        questions = socket.context.socket(zmq.REP)
        questions.linger = 0
        questions.bind(_ZAP_ADDRESS)
        Thread(target=self._answer, args=[questions], daemon=True).start()

    def _answer(self, questions: zmq.Socket[bytes]) -> None:
        """Runs until the socket's context ends."""
        with questions, suppress(zmq.ContextTerminated):
            while True:
                version, request, _domain, address, _identity, _mechanism, binary_key = questions.recv_multipart()
                key = z85.encode(binary_key)
                if key.decode() in self.roles:
                    questions.send_multipart([version, request, b"200", b"OK", key, b""])
                else:
                    self._unknown.append(f"the unknown key {key.decode()} from {address.decode() or 'this machine'}")
                    questions.send_multipart([version, request, b"400", b"Unknown key", b"", b""])

    def refused(self) -> Iterator[str]:
        """Who has been refused since the last call."""
        while self._unknown:
            yield self._unknown.popleft()
        while has_message(self._failed_handshakes):
            self._failed_handshakes.recv_multipart()
            yield "a peer with no keys, or with those of another broker"

    def close(self) -> None:
        self._socket.disable_monitor()
        self._failed_handshakes.close(linger=0)
