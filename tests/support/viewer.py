"""A real `view` process."""

import subprocess
from contextlib import contextmanager

from tests.support.cluster import COMMAND, ROOT


@contextmanager
def view_process(*options):
    command = [*COMMAND, "view", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as server:
        try:
            yield server
        finally:
            server.terminate()
    assert server.returncode == 0


def next_address(server):
    """First the page's, and then the WebSocket's."""
    return server.stdout.readline().split()[-1]


@contextmanager
def viewing(*options):
    """Gives the page's address."""
    with view_process(*options) as server:
        yield next_address(server)
