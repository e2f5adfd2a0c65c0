"""Ends a process that is stuck, because a container that is only unhealthy is not restarted."""

import faulthandler
import sys

STUCK_SECONDS = 20.0


def postpone(seconds: float = STUCK_SECONDS) -> None:
    """Unless this is called again in time, prints where the process is stuck and ends it, even inside C code."""
    faulthandler.dump_traceback_later(seconds, exit=True, file=sys.__stderr__ or 2)
