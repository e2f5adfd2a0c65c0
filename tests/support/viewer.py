"""A real `view` process."""

import subprocess
from contextlib import contextmanager

from tests.support.cluster import COMMAND


@contextmanager
def viewing(*options):
    """Gives the page's address."""
    with subprocess.Popen(
        [*COMMAND, "view", "--port", "0", *map(str, options)], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()
    assert server.returncode == 0
