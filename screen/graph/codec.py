"""The parts' messages and states as the bytes that the broker carries."""

from typing import Any, TypeVar

import msgpack
import numpy as np

from screen_broker.errors import ProtocolError
from screen_modules.messages import Message

AnyMessage = TypeVar("AnyMessage", bound=Message)

_TABLE = 1


class DamagedError(ProtocolError):
    """One body cannot be read. The connection that carried it is sound."""


def pack(message: Message) -> bytes:
    return msgpack.packb(message, default=vars)


def unpack(body: bytes, kind: type[AnyMessage]) -> AnyMessage:
    try:
        return kind.model_validate(msgpack.unpackb(body))
    except ValueError:
        raise DamagedError(f"a {kind.__name__} message is damaged") from None


def pack_state(state: object) -> bytes:
    return msgpack.packb(state, default=_pack_table)


def unpack_state(saved: bytes) -> Any:
    """Plain lists and arrays, which the caller validates into its own types."""
    return msgpack.unpackb(saved, ext_hook=_unpack_table)


def _pack_table(table: np.ndarray[Any, Any]) -> msgpack.ExtType:
    return msgpack.ExtType(_TABLE, msgpack.packb((table.shape, table.astype("<f4").tobytes())))


def _unpack_table(code: int, packed: bytes) -> np.ndarray[Any, Any]:
    shape, values = msgpack.unpackb(packed)
    return np.frombuffer(values, "<f4").reshape(shape)
