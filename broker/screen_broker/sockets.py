"""pyzmq's flags as plain numbers, because arithmetic on its enums takes as long as a send."""

from typing import cast

import zmq

DONT_WAIT = int(zmq.DONTWAIT)
MORE_FOLLOWS = int(zmq.DONTWAIT | zmq.SNDMORE)
_EVENTS, _READABLE = int(zmq.EVENTS), int(zmq.POLLIN)


def has_message(socket: zmq.Socket[bytes]) -> bool:
    return bool(cast(int, socket.get(_EVENTS)) & _READABLE)
