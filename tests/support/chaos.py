"""Breaks a cluster in every way that it should survive, while streams talk to it."""

import asyncio
import signal
import time
from itertools import count
from random import Random

from tests.support.cluster import PARTS
from tests.support.speech import script

FAULTS = ("kill worker", "freeze worker", "drain worker", "kill broker", "freeze broker")


class Chaos:
    def __init__(self, cluster, stream_count, words_per_second, seed):
        self._cluster, self._random = cluster, Random(seed)
        self._pause = 1 / words_per_second
        self._talking = True
        self._answered = [0.0] * stream_count
        self.histories = [[] for _ in range(stream_count)]
        """For each stream, each call and the events that it gave."""
        self.recoveries = []
        """Each fault, and the seconds from its replacement being there until every stream had an answer again."""

    async def run(self, faults):
        await self._cluster.joined()
        async with self._cluster.connect(patience=60) as client, asyncio.TaskGroup() as tasks:
            for number in range(len(self.histories)):
                tasks.create_task(self._talk(client.stream(f"call-{number}"), number))
            for fault in faults:
                await asyncio.sleep(self._random.uniform(0.05, 0.5))
                await self._cause(fault)
                replaced = time.monotonic()
                async with asyncio.timeout(60):
                    while min(self._answered) < replaced:
                        await asyncio.sleep(0.01)
                self.recoveries.append((fault, time.monotonic() - replaced))
            self._talking = False

    def undisturbed(self, analyzer, number):
        stream = analyzer.stream(f"call-{number}")
        return [(call, getattr(stream, call[0])(*call[1])) for call, _ in self.histories[number]]

    async def _talk(self, stream, number):
        await asyncio.sleep(self._random.random() * self._pause)
        for call in (call for round_ in count() for call in script(400, f"{number} {round_}")):
            call = call if self._talking else ("end", ())
            self.histories[number].append((call, await getattr(stream, call[0])(*call[1])))
            self._answered[number] = time.monotonic()
            if call[0] == "end" and not self._talking:
                return
            await asyncio.sleep(self._pause)

    async def _cause(self, fault):
        """Returns once the replacement is there."""
        cluster = self._cluster
        if fault == "wait":
            await asyncio.sleep(10)
        elif fault == "kill broker":
            cluster.broker.kill()
            cluster.broker.wait()
            cluster.broker = await asyncio.to_thread(cluster.start_broker)
        elif fault == "freeze broker":
            cluster.broker.send_signal(signal.SIGSTOP)
            await asyncio.sleep(self._random.uniform(0.5, 3))
            cluster.broker.send_signal(signal.SIGCONT)
        else:
            part = self._random.choice(PARTS)
            old = cluster.workers[part]
            old.send_signal(
                {"kill": signal.SIGKILL, "freeze": signal.SIGSTOP, "drain": signal.SIGTERM}[fault.split()[0]]
            )
            cluster.workers[part] = cluster.start_worker(part)
            await cluster.joined(cluster.workers[part])
            asyncio.get_running_loop().call_later(3, old.kill)
