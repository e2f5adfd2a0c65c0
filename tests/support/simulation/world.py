"""Callers talk to a graph while it is broken, scaled and upgraded. Every answer must be an undisturbed run's.

Each part answers with a checksum of its model and of all that it has seen of the turn. So an input that is lost,
doubled, changed, or given to a worker of another model, shows in the very next answer.
"""

import asyncio
import logging
from collections import Counter
from itertools import count
from random import Random
from unittest.mock import patch
from zlib import crc32

from screen_broker import wire
from screen_broker.client import BrokerClient
from screen_broker.routing import Router
from screen_broker.security import Endpoint
from screen_broker.worker import Worker
from tests.support.simulation.clock import Process, SimulatedLoop
from tests.support.simulation.network import Broker, Network

PARTS = ("first", "second", "third")
_CLIENTS, _STREAMS_A_CLIENT = 2, 3
_IDLE_SECONDS = 5.0
_PATIENCE_SECONDS = 120.0
"""The faults overlap, so the graph can be down for long. A call that takes longer than this is stuck."""


class Checksum:
    initial = b"start"

    def __init__(self, part, model):
        self.part, self.model = part, model

    def process(self, states, bodies):
        name = f"{self.part} {self.model}".encode()
        sums = [b"%x" % crc32(name + state + body) for state, body in zip(states, bodies, strict=True)]
        return list(zip(sums, sums, strict=True))

    save = load = staticmethod(bytes)


def simulate(fault_count, seed, router=Router):
    """Returns how often each thing happened, and raises if an answer is wrong or missing."""
    logging.disable()
    try:
        with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
            return runner.run(World(seed, router).run(fault_count))
    finally:
        logging.disable(logging.NOTSET)


class World:
    def __init__(self, seed, router):
        self._random, self._router = Random(seed), router
        self._models = (f"model-{number}" for number in count())
        self._model = next(self._models)
        self._workers, self._clients = [], []
        self._is_upgrading, self._is_over = False, False
        self._happened = Counter()

    async def run(self, fault_count):
        self._network = Network(self._random)
        self._now = self._network.loop.time
        with patch("screen_broker.link.open_line", self._network.open_line):
            self._start_broker()
            self._start_workers()
            async with asyncio.TaskGroup() as self._tasks:
                for _ in range(_CLIENTS):
                    self._clients.append(Process())
                    self._tasks.create_task(self._call(), context=self._clients[-1].context.copy())
                await asyncio.sleep(1)
                while sum(self._happened[fault.__name__] for fault in FAULTS) < fault_count:
                    (fault,) = self._random.choices(list(FAULTS), list(FAULTS.values()))
                    if fault(self) is not False:
                        self._happened[fault.__name__] += 1
                        await asyncio.sleep(self._random.expovariate(1 / 1.5))
                self._is_over = True
            tasks = [process.task for process in (*self._workers, self._network.broker)]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        return self._happened + Counter(seconds=round(self._now()))

    # The callers

    async def _call(self):
        async with BrokerClient(Endpoint(), _PATIENCE_SECONDS) as client, asyncio.TaskGroup() as streams:
            for _ in range(_STREAMS_A_CLIENT):
                streams.create_task(self._talk(client))

    async def _talk(self, client):
        while not self._is_over:
            turn, states = client.turn("call"), [Checksum.initial] * len(PARTS)
            for remaining in reversed(range(self._random.randint(1, 30))):
                said = self._random.randbytes(4)
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    answer = await turn.exchange(said, checkpoint=self._random.random() < 0.15, last=not remaining)
                for index, part in enumerate(PARTS):
                    ((states[index], said),) = Checksum(part, turn.model).process([states[index]], [said])
                assert answer == said, f"an answer differs from an undisturbed run's, at {self._now():.3f} s"
                self._happened["answers"] += 1
                is_silent = self._random.random() < 0.01
                await asyncio.sleep(self._random.uniform(0, 2 * _IDLE_SECONDS if is_silent else 0.4))

    # The processes

    def _start_broker(self):
        self._network.broker = Broker(self._network, self._router(PARTS, _IDLE_SECONDS))

    def _start_workers(self):
        for part in PARTS:
            self._start_worker(part, self._model)

    def _start_worker(self, part, model):
        worker = Process()
        worker.part, worker.model = part, model
        worker.start(Worker(Endpoint(), Checksum(part, model)).run())
        self._workers.append(worker)

    def _end_a_worker(self, end):
        """As a restart policy would, this starts another a little later."""
        worker = self._a_worker()
        if worker.task.done():
            return False

        async def restart():
            await asyncio.sleep(self._random.uniform(0, 2))
            if worker in self._workers:
                self._workers.remove(worker)
                self._start_worker(worker.part, worker.model)

        end(worker)
        self._tasks.create_task(restart())
        return True

    def _a_worker(self):
        return self._random.choice(self._workers)

    def _a_peer(self):
        return self._random.choice(self._random.choice([self._workers, self._clients]))

    def _soon(self):
        """On either side of the two seconds after which a silent process is taken for dead."""
        return self._now() + self._random.uniform(0.2, 4)

    # The faults. One that cannot happen now returns False.

    def kill_worker(self):
        return self._end_a_worker(Process.kill)

    def stop_worker(self):
        return self._end_a_worker(lambda worker: worker.task.cancel())

    def freeze_worker(self):
        self._a_worker().frozen_until = self._soon()

    def freeze_client(self):
        self._random.choice(self._clients).frozen_until = self._soon()

    def freeze_broker(self):
        self._network.broker.frozen_until = self._soon()

    def kill_broker(self):
        if self._network.broker.is_dead:
            return False
        self._network.broker.kill()
        self._network.loop.call_later(self._random.uniform(0, 3), self._start_broker)
        return True

    def partition(self):
        until = self._soon()
        for _ in range(self._random.randint(1, 3)):
            self._a_peer().cut_off_until = until

    def cut_connection(self):
        connection = self._a_peer().connection
        if not (connection and connection.is_open):
            return False
        connection.cut()
        return True

    def delay_messages(self):
        self._network.slow_until = self._soon()

    def repeat_stale_input(self):
        """The broker gets an input of an epoch that is over."""
        connection = self._random.choice(self._clients).connection
        client = connection.is_open and connection.broker.router._peers.get(connection.address)
        routes = [route for route in client.routes.values() if route.epoch > 1] if client else []
        if not routes:
            return False
        route = self._random.choice(routes)
        stale = wire.Input(route.turn, route.epoch - 1, 0, b"stale")
        connection.up.send(wire.encode(wire.Inputs(inputs=[stale]), client.token))
        return True

    def scale(self):
        part = self._random.choice(PARTS)
        replicas = [worker for worker in self._workers if (worker.part, worker.model) == (part, self._model)]
        if len(replicas) < self._random.randint(2, 3):
            self._start_worker(part, self._model)
        else:
            self._remove(self._random.choice(replicas))

    def change_model(self):
        if self._is_upgrading:
            return False
        self._is_upgrading = True
        old, self._model = self._model, next(self._models)
        self._start_workers()
        self._tasks.create_task(self._stop_when_drained(old))
        return True

    async def _stop_when_drained(self, model):
        """As the manual says: every client is there, and the status has said `drained` for a few seconds."""
        seconds = 0
        while seconds < 3 and not self._is_over:
            await asyncio.sleep(1)
            broker = self._network.broker
            answers = not broker.is_dead and broker.frozen_until < self._now()
            status = broker.router.status()
            is_drained = any((one.model, one.state) == (model, "drained") for one in status.models)
            seconds = seconds + 1 if answers and is_drained and status.clients == _CLIENTS else 0
        if not self._is_over:
            for worker in [worker for worker in self._workers if worker.model == model]:
                self._remove(worker)
            self._happened["models drained"] += 1
        self._is_upgrading = False

    def _remove(self, worker):
        self._workers.remove(worker)
        worker.task.cancel()


FAULTS = {
    World.kill_worker: 4,
    World.stop_worker: 2,
    World.freeze_worker: 3,
    World.freeze_client: 1,
    World.freeze_broker: 1,
    World.kill_broker: 1,
    World.partition: 3,
    World.cut_connection: 2,
    World.delay_messages: 1,
    World.repeat_stale_input: 3,
    World.scale: 2,
    World.change_model: 2,
}
"""With their weights."""
