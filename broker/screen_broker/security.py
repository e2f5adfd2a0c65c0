"""Where the broker is, and the keys that guard the way to it."""

import errno
import ipaddress
import os
import socket as sockets
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import zmq

from screen_broker.errors import GraphError
from screen_broker.keys import HOLDERS, key_pair, own_keys, public_key
from screen_broker.wire import Role

DEFAULT_ADDRESS = "tcp://127.0.0.1:5570"

Keys = Path | Literal[False] | None
"""A folder of keys. On loopback and IPC, None stands for the user's own, and False for going without."""


@dataclass(frozen=True)
class Endpoint:
    address: str = DEFAULT_ADDRESS
    keys: Keys = None

    def __post_init__(self) -> None:
        scheme, _, place = self.address.partition("://")
        host, _, port = place.rpartition(":")
        has_port = port == "*" or (port.isdecimal() and int(port) < 1 << 16)
        if not ((scheme == "tcp" and host and has_port) or (scheme == "ipc" and place)):
            raise GraphError(f"{self.address!r} is no address; write tcp://HOST:PORT or ipc://PATH")
        if not self.keys and scheme == "tcp" and not is_loopback(host):
            raise GraphError(f"{self.address} is not loopback, so it needs keys: make them with `screen-slu keys`")

    def key_folder(self) -> Path | None:
        return own_keys() if self.keys is None else self.keys or None

    def connect(self, socket: zmq.Socket[Any], role: Role | None) -> None:
        """With no role, any key in the folder will do."""
        if folder := self.key_folder():
            secrets = [folder / f"{name}.key_secret" for name in ([role] if role else HOLDERS)]
            socket.curve_publickey, socket.curve_secretkey = key_pair(next(filter(Path.exists, secrets), secrets[0]))
            socket.curve_serverkey = public_key(folder / "broker.key")
        try:
            socket.connect(self._for(socket))
        except zmq.ZMQError as error:
            raise GraphError(f"cannot connect to {self.address}: {os.strerror(error.errno or 0)}") from None

    def listen(self, socket: zmq.Socket[Any]) -> None:
        if folder := self.key_folder():
            socket.curve_publickey, socket.curve_secretkey = key_pair(folder / "broker.key_secret")
            socket.curve_server = True
        if self.address.startswith("ipc://"):
            self._check_vacant(Path(self.address.removeprefix("ipc://")))
        try:
            socket.bind(self._for(socket))
        except zmq.ZMQError as error:
            raise GraphError(f"cannot listen on {self.address}: {os.strerror(error.errno or 0)}") from None

    def _check_vacant(self, path: Path) -> None:
        """ZeroMQ deletes whatever is at the path. Only the socket that a dead broker left may go."""
        if not os.path.lexists(path):
            return
        if not path.is_socket():
            raise GraphError(f"cannot listen on {self.address}: a file that is no socket is there")
        with sockets.socket(sockets.AF_UNIX) as probe:
            probe.settimeout(1)
            if probe.connect_ex(str(path)) != errno.ECONNREFUSED:
                raise GraphError(f"cannot listen on {self.address}: {os.strerror(errno.EADDRINUSE)}")

    def _for(self, socket: zmq.Socket[Any]) -> str:
        socket.ipv6 = "://[" in self.address
        return self.address.replace("://localhost:", "://127.0.0.1:")


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False
