"""CURVE keys, and the rule that only loopback and IPC go without them."""

import ipaddress
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import zmq
import zmq.auth
from zmq.auth.thread import ThreadAuthenticator

from screen_broker.errors import GraphError
from screen_broker.wire import Role

DEFAULT_ADDRESS = "tcp://127.0.0.1:5570"
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True)
class Endpoint:
    """Where the broker is, and the folder of keys to use there."""

    address: str = DEFAULT_ADDRESS
    keys: Path | None = None

    def __post_init__(self) -> None:
        scheme, _, place = self.address.partition("://")
        host, _, port = place.rpartition(":")
        has_port = port == "*" or (port.isdecimal() and int(port) < 1 << 16)
        if not ((scheme == "tcp" and host and has_port) or (scheme == "ipc" and place)):
            raise GraphError(f"{self.address!r} is no address; write tcp://HOST:PORT or ipc://PATH")
        if self.keys is None and scheme == "tcp" and not is_loopback(host):
            raise GraphError(f"{self.address} is not loopback, so it needs keys: make them with `screen-slu keys`")

    def connect(self, socket: zmq.Socket[Any], role: Role | None) -> None:
        """With no role, any key in the folder will do."""
        if self.keys:
            role = role or next((role for role in ROLES if (self.keys / f"{role}.key_secret").exists()), "client")
            socket.curve_publickey, socket.curve_secretkey = _key_pair(self.keys / f"{role}.key_secret")
            socket.curve_serverkey = _certificate(self.keys / "broker.key")[0]
        try:
            socket.connect(self._for(socket))
        except zmq.ZMQError as error:
            raise GraphError(f"cannot connect to {self.address}: {os.strerror(error.errno or 0)}") from None

    def listen(self, socket: zmq.Socket[Any]) -> None:
        if self.keys:
            socket.curve_publickey, socket.curve_secretkey = _key_pair(self.keys / "broker.key_secret")
            socket.curve_server = True
        try:
            socket.bind(self._for(socket))
        except zmq.ZMQError as error:
            raise GraphError(f"cannot listen on {self.address}: {os.strerror(error.errno or 0)}") from None

    def _for(self, socket: zmq.Socket[Any]) -> str:
        socket.ipv6 = "://[" in self.address
        return self.address.replace("://localhost:", "://127.0.0.1:")


class Doorkeeper:
    """Admits only the public keys in the folder: client*.key, worker*.key and tap*.key, each in its role."""

    def __init__(self, context: zmq.Context[Any], keys: Path) -> None:
        self.roles = {_certificate(path)[0].decode(): role for role in ROLES for path in keys.glob(f"{role}*.key")}
        self._authenticator = ThreadAuthenticator(context)
        self._authenticator.start()
        self._authenticator.configure_curve_callback(credentials_provider=self)

    def callback(self, domain: str, key: bytes) -> bool:
        return key.decode() in self.roles

    def close(self) -> None:
        self._authenticator.stop()


def make_keys(folder: Path, names: tuple[str, ...] = ("broker", *ROLES)) -> list[str]:
    """Makes the key pairs that the folder lacks, readable by their owner only, and returns their names."""
    missing = [name for name in names if not (folder / f"{name}.key").exists()]
    usual_mask = os.umask(0o077)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in missing:
            zmq.auth.create_certificates(folder, name)
    finally:
        os.umask(usual_mask)
    return missing


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _certificate(path: Path) -> tuple[bytes, bytes | None]:
    try:
        public, secret = zmq.auth.load_certificate(path)
    except (OSError, ValueError) as error:
        raise GraphError(f"cannot read a key: {error}") from None
    if any(key is not None and len(key) != 40 for key in (public, secret)):
        raise GraphError(f"{path}: the key is damaged")
    return public, secret


def _key_pair(path: Path) -> tuple[bytes, bytes]:
    public, secret = _certificate(path)
    if secret is None:
        raise GraphError(f"{path}: holds no secret key")
    return public, secret
