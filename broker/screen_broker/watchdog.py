"""Ends a process that is stuck, because a container that is only unhealthy is not restarted."""

import faulthandler
import sys
import time

STUCK_SECONDS = 20.0


class Watchdog:
    def __init__(self, seconds: float = STUCK_SECONDS) -> None:
        self._seconds, self._due = seconds, 0.0

    def postpone(self) -> None:
        """Unless this is called again in time, prints where the process is stuck and ends it, even inside C code."""
        # Each setting starts a thread, which an idle process should not do at every heartbeat.
        if (now := time.monotonic()) >= self._due:
            self._due = now + self._seconds / 4
            faulthandler.dump_traceback_later(self._seconds * 5 / 4, exit=True, file=sys.__stderr__ or 2)
