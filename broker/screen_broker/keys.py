"""The files that hold CURVE keys."""

import os
from contextlib import suppress
from pathlib import Path
from typing import get_args

import zmq.auth

from screen_broker.errors import GraphError
from screen_broker.wire import Role

ROLES: tuple[Role, ...] = get_args(Role)
HOLDERS = (*ROLES, "broker")


def make_keys(folder: Path, names: tuple[str, ...] = HOLDERS) -> list[str]:
    """Makes the key pairs of which the folder has neither half, readable by their owner only. Returns their names."""
    missing = [
        name for name in names if not any((folder / f"{name}.{half}").exists() for half in ("key", "key_secret"))
    ]
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for name in missing:
        for half in ("key", "key_secret"):
            (folder / f"{name}.{half}").touch(0o600, exist_ok=False)
        zmq.auth.create_certificates(folder, name)
    return missing


def own_keys() -> Path:
    """The folder of this user's keys, which are made on first use."""
    try:
        folder = Path(os.environ.get("SCREEN_HOME") or Path.home() / ".screen-slu") / "keys"
        if not folder.exists():
            _make_at_once(folder)
    except (OSError, RuntimeError) as error:
        raise GraphError(f"cannot make your keys ({error}); set SCREEN_HOME to a folder of your own") from None
    return folder


def _make_at_once(folder: Path) -> None:
    """A broker and its workers may all start together. The first to finish wins, and the others use its keys."""
    from tempfile import TemporaryDirectory

    folder.parent.mkdir(0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        make_keys(Path(scratch, "keys"))
        with suppress(OSError):
            Path(scratch, "keys").rename(folder)


def public_key(path: Path) -> bytes:
    return _certificate(path)[0]


def key_pair(path: Path) -> tuple[bytes, bytes]:
    public, secret = _certificate(path)
    if secret is None:
        raise GraphError(f"{path}: holds no secret key")
    return public, secret


def _certificate(path: Path) -> tuple[bytes, bytes | None]:
    try:
        public, secret = zmq.auth.load_certificate(path)
    except (OSError, ValueError) as error:
        raise GraphError(f"cannot read a key: {error}") from None
    if any(key is not None and len(key) != 40 for key in (public, secret)):
        raise GraphError(f"{path}: the key is damaged")
    return public, secret
