"""An event loop that never waits, and processes on it that can freeze."""

import asyncio
import selectors
from contextvars import ContextVar, copy_context

running_process = ContextVar("running_process", default=None)


class Process:
    def __init__(self):
        self.frozen_until = self.cut_off_until = 0.0
        self.is_dead = False
        self.connection = None
        self.context = copy_context()
        self.context.run(running_process.set, self)

    def start(self, work):
        self.task = asyncio.create_task(work, context=self.context.copy())
        return self.task

    def kill(self):
        self.is_dead = True
        self.task.cancel()


class _SkippingSelector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "everybody waits for somebody else"
        self.now += timeout
        return []


class SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _SkippingSelector()
        super().__init__(self._clock)

    def time(self):
        return self._clock.now

    def call_at(self, when, callback, *arguments, context=None):
        """Messages arrive by timers too, so a process whose timers wait does nothing at all."""
        process = context.get(running_process) if context else running_process.get()
        at = super().call_at

        def due():
            if process and process.frozen_until > self.time() + 1e-6:
                at(process.frozen_until, due, context=context)
            elif not timer.cancelled():
                callback(*arguments)

        timer = at(when, due, context=context)
        return timer
