import socket

import pytest


@pytest.fixture
def dead_address():
    """A port of our own, at which nobody answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"tcp://127.0.0.1:{server.getsockname()[1]}"
