"""Decides which keys get in, and reports those that do not."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zmq
from zmq.auth.thread import ThreadAuthenticator

from screen_broker.keys import HOLDERS, public_key
from screen_broker.sockets import has_message

_ZAP_DOMAIN = "screen-slu"


class Doorkeeper:
    """Admits only the public keys in the folder: client*.key, worker*.key and tap*.key, each in its role.

    The broker's own key can only ask for the status, which is what its health check does.
    """

    def __init__(self, socket: zmq.Socket[Any], keys: Path) -> None:
        self.roles = {public_key(path).decode(): role for role in HOLDERS for path in keys.glob(f"{role}*.key")}
        self._socket = socket
        self._unknown_keys: deque[str] = deque()
        # Without a domain, a libzmq that has ZAP_ENFORCE_DOMAIN on would never ask us, and admit any key.
        socket.zap_domain = _ZAP_DOMAIN.encode()
        self._failed_handshakes = socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL)
        self._authenticator = ThreadAuthenticator(socket.context)
        self._authenticator.start()
        self._authenticator.configure_curve_callback(_ZAP_DOMAIN, credentials_provider=self)

    def callback(self, domain: str, key: bytes) -> bool:
        """Runs in the authenticator's thread."""
        known = key.decode() in self.roles
        if not known:
            self._unknown_keys.append(key.decode())
        return known

    def refused(self) -> Iterator[str]:
        """Who has been refused since the last call."""
        while self._unknown_keys:
            yield f"the unknown key {self._unknown_keys.popleft()}"
        while has_message(self._failed_handshakes):
            self._failed_handshakes.recv_multipart()
            yield "a peer with no keys, or with those of another broker"

    def close(self) -> None:
        self._authenticator.stop()
        self._socket.disable_monitor()
        self._failed_handshakes.close(linger=0)
