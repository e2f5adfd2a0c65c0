"""The broker's decisions, with no I/O: who gets which message, and who has to start again.

A turn's first input opens a *route*: one worker for each part, all with the same model. Those workers hold the turn's
states, so every later input takes the same route. A route carries one input at a time. Each worker's result is the next
worker's job, and the last result is the client's reply. While a worker is busy, its jobs wait and make its next batch.

The router repairs nothing. When a worker is lost, or a turn has long been silent, it closes the route and tells the
client. The client has a checkpoint and the inputs since then, and sends them again under a higher *epoch*, which opens
a new route. An input of any other epoch than its route's is not taken, so a delayed message cannot add a word twice.

The caller hands in each message with `receive`, calls `beat` on a timer, and sends what `outgoing` gives. That is why
the simulation can drive the same code with a clock and a network of its own.
"""

import hashlib
import logging
import secrets
import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal

from screen_broker import roster, wire
from screen_broker.counts import Counts
from screen_broker.peers import ClientPeer, Peer, Route, TapPeer, WorkerPeer
from screen_broker.wire import FromBroker, Input, Reply

IDLE_SECONDS = 60.0
"""The parts forget a turn that has been silent for this long. Its client can still go on, from its checkpoint."""
MOST_TURNS = 20_000
"""How many open turns the parts remember for one client. Past that, they forget the one that was used longest ago."""

_log = logging.getLogger(__name__)


class Router:
    def __init__(self, parts: Sequence[str], idle_seconds: float = IDLE_SECONDS) -> None:
        self._parts = list(parts)
        self._idle_seconds = idle_seconds
        self._identity = secrets.token_hex(8)
        self._peers: dict[bytes, Peer] = {}
        self._workers: list[WorkerPeer] = []
        self._taps: list[TapPeer] = []
        self._route_numbers = count()
        self._hop_count = 0
        self.counts = Counts(parts)
        self._outbox: deque[tuple[bytes, FromBroker]] = deque()
        self._due: dict[Peer, None] = {}
        """The peers for which something may be waiting."""

    @property
    def awaits_one_job(self) -> bool:
        return sum([len(worker.batch) for worker in self._workers]) == 1

    def receive(self, address: bytes, token: bytes, message: wire.ToBroker | FromBroker, now: float) -> None:
        peer = self._peers.get(address)
        if isinstance(message, wire.AskStatus):
            self._outbox.append((address, self.status()))
        elif peer is None and isinstance(message, wire.Hello):
            self._admit(address, token, message, now)
        elif peer is None or peer.token != token:
            self._outbox.append((address, wire.Stranger()))
        else:
            peer.heard = now
            match peer, message:
                case ClientPeer(), wire.Inputs():
                    for given in message.inputs:
                        self._accept(peer, given, now)
                case WorkerPeer(), wire.Results():
                    self._pass_on(peer, message.results, now)
                case ClientPeer(), wire.Pong():
                    peer.open_turns = message.open_turns
                    self.counts.add_words(message.words)
                case _, wire.Bye():
                    self.drop(address, "left")
                case _, wire.Pong():
                    pass
                case _:
                    self.refuse(address, f"a {peer.hello.role} does not send {message.kind!r}")

    def refuse(self, address: bytes, reason: str) -> None:
        # What follows a colon may quote the message, and so the speaker.
        _log.warning("refused a peer: %s", reason.partition(":")[0])
        self.counts.refusals["message"] += 1
        self.drop(address, "was refused")
        self._outbox.append((address, wire.Refusal(reason=reason)))

    def drop(self, address: bytes, why: str = "is lost") -> None:
        """Forgets a peer. Whatever it was a part of starts again from the client's checkpoint."""
        peer = self._peers.pop(address, None)
        if peer is None:
            return
        if isinstance(peer, TapPeer):
            self._taps.remove(peer)
        if isinstance(peer, WorkerPeer):
            _log.info("%s %s; open turns: %d", peer, why, len(peer.routes))
            self._workers.remove(peer)
            self._ping_all()
        held = set(peer.batch) if isinstance(peer, WorkerPeer) else set()
        for route in list(peer.routes.values()):
            self._close(route, "lost" if route in held else "reset")

    def beat(self, now: float) -> None:
        for peer in list(self._peers.values()):
            if now - peer.heard > wire.SILENCE_SECONDS:
                self.drop(peer.address)
            elif isinstance(peer, ClientPeer):
                while peer.routes and now - (oldest := next(iter(peer.routes.values()))).used > self._idle_seconds:
                    self._close(oldest, "reset")
        self._ping_all()

    def outgoing(self, now: float) -> Iterator[tuple[bytes, FromBroker]]:
        """Everything that is due, with one message for all that a peer has waiting. The caller may drop peers."""
        while self._outbox or self._due:
            if self._outbox:
                yield self._outbox.popleft()
                continue
            peer, _ = self._due.popitem()
            if self._peers.get(peer.address) is peer and (message := self._collect(peer, now)):
                yield peer.address, message

    def status(self) -> wire.Status:
        clients = [peer for peer in self._peers.values() if isinstance(peer, ClientPeer)]
        return roster.status(self._parts, self._workers, clients)

    def _collect(self, peer: Peer, now: float) -> FromBroker | None:
        if isinstance(peer, ClientPeer) and peer.replies:
            replies, peer.replies = peer.replies, []
            return wire.Replies(replies=replies)
        if isinstance(peer, TapPeer) and peer.hops:
            hops, peer.hops = peer.hops, []
            return wire.Hops(first=self._hop_count - len(hops), hops=hops)
        if isinstance(peer, WorkerPeer) and not peer.batch and (peer.take_batch() or peer.closed):
            closed, peer.closed, peer.sent = peer.closed, [], now
            return wire.Jobs(jobs=[_job(route) for route in peer.batch], closed=closed)
        return None

    def _admit(self, address: bytes, token: bytes, hello: wire.Hello, now: float) -> None:
        if hello.role == "worker" and hello.part not in self._parts:
            self.refuse(address, f"this graph has no part {hello.part!r}; it has {', '.join(self._parts)}")
            return
        kind = {"client": ClientPeer, "worker": WorkerPeer, "tap": TapPeer}[hello.role]
        peer = kind(address, token, hello, heard=now, started=now - hello.uptime)
        self._peers[address] = peer
        if isinstance(peer, TapPeer):
            self._taps.append(peer)
        if isinstance(peer, WorkerPeer):
            _log.info("%s joined", peer)
            self._workers.append(peer)
            self._ping_all()
        else:
            self._outbox.append((address, self._ping()))

    def _accept(self, client: ClientPeer, given: Input, now: float) -> None:
        if given.size > wire.LARGEST_INPUT:
            return self._reply(
                client, given, "failed", f"an input has {given.size:,} bytes; the limit is {wire.LARGEST_INPUT:,}"
            )
        if client.unanswered >= wire.MOST_INPUTS:
            return self._reply(client, given, "failed", f"more than {wire.MOST_INPUTS} inputs are unanswered")
        if given.opening and len(given.opening.states) not in (0, len(self._parts)):
            return self._reply(client, given, "failed", "the checkpoint is of a graph with other parts")
        route = self._open(client, given, given.opening) if given.opening else client.routes.get(given.turn)
        if route is None or route.epoch != given.epoch:
            return self._reply(client, given, "reset")
        if route.input:
            return self._reply(client, given, "failed", "the turn's previous input is still unanswered")
        # The client's routes stay in the order of their last use.
        client.routes[given.turn] = client.routes.pop(given.turn)
        client.unanswered += 1
        route.used, route.input, route.body, route.step, route.states = now, given, given.body, 0, []
        self._copy_to_taps(route, given, "client")
        return self._enqueue(route)

    def _open(self, client: ClientPeer, given: Input, opening: wire.Opening) -> Route | None:
        if old := client.routes.get(given.turn):
            if old.epoch >= given.epoch:
                return None
            self._close(old, "reset")
        if len(client.routes) >= MOST_TURNS:
            self._close(next(iter(client.routes.values())), "reset")
        chosen: dict[str, WorkerPeer] = {}
        for worker in sorted(self._workers, key=lambda worker: len(worker.routes)):
            if worker.hello.model == opening.model:
                chosen.setdefault(worker.hello.part, worker)
        if len(chosen) < len(self._parts):
            return None
        workers = [chosen[part] for part in self._parts]
        route = Route(next(self._route_numbers), client, given.turn, given.epoch, opening.stream, workers)
        client.routes[given.turn] = route
        self.counts.recoveries += given.epoch > 1
        for worker in workers:
            worker.routes[route.number] = route
        return route

    def _enqueue(self, route: Route) -> None:
        worker = route.workers[route.step]
        worker.waiting.setdefault(route.client, deque()).append(route)
        self._due[worker] = None

    def _pass_on(self, worker: WorkerPeer, results: list[wire.JobResult], now: float) -> None:
        if [result.route for result in results] != [route.number for route in worker.batch]:
            return self.refuse(worker.address, "the results do not answer the jobs one by one")
        batch, worker.batch = worker.batch, []
        worker.latency += (now - worker.sent - worker.latency) * (0.05 if worker.latency else 1)
        self.counts.add_batch(worker.hello.part, now - worker.sent)
        self._due[worker] = None
        for route, result in zip(batch, results, strict=True):
            if route.input is None:
                continue
            if result.error is not None:
                self._close(route, "failed", f"part {worker.hello.part}: {result.error}")
                continue
            route.body, route.step = result.body, route.step + 1
            route.states += [result.state] if result.state else []
            self._copy_to_taps(route, route.input, worker.hello.part)
            if route.step < len(route.workers):
                self._enqueue(route)
            else:
                self._finish(route, route.input)
        return None

    def _finish(self, route: Route, given: Input) -> None:
        route.client.replies.append(Reply(*given[:3], "done", route.body, route.states or None))
        self._due[route.client] = None
        route.client.unanswered -= 1
        route.input, route.body, route.states = None, b"", []
        if given.last:
            self.counts.turns += 1
            self._forget(route)

    def _close(self, route: Route, outcome: Literal["reset", "lost", "failed"], error: str = "") -> None:
        if route.input:
            self._reply(route.client, route.input, outcome, error)
            route.client.unanswered -= 1
            route.input = None
        self._forget(route)
        for worker in route.workers:
            worker.closed.append(route.number)
            self._due[worker] = None

    def _forget(self, route: Route) -> None:
        del route.client.routes[route.turn]
        for worker in route.workers:
            del worker.routes[route.number]

    def _reply(
        self, client: ClientPeer, given: Input, outcome: Literal["reset", "lost", "failed"], error: str = ""
    ) -> None:
        if outcome == "failed":
            self.counts.refusals["input"] += 1
        client.replies.append(Reply(*given[:3], outcome, error=error))
        self._due[client] = None

    def _copy_to_taps(self, route: Route, given: Input, sender: str) -> None:
        self._hop_count += 1
        for tap in self._taps:
            # The token is the client's secret, so a tap gets only its hash.
            client = hashlib.sha256(route.client.token).hexdigest()[:12]
            tap.hops.append(wire.Hop(time.time(), client, route.turn, route.stream, given.number, sender, route.body))
            self._due[tap] = None

    def _ping(self) -> wire.Ping:
        models = roster.parts_by_model(self._workers)
        unsent = max([len(tap.hops) for tap in self._taps], default=0)
        return wire.Ping(broker=self._identity, parts=self._parts, models=models, hops=self._hop_count - unsent)

    def _ping_all(self) -> None:
        ping = self._ping()
        self._outbox.extend((address, ping) for address in self._peers)


def _job(route: Route) -> wire.Job:
    given = route.input
    assert given is not None
    state = given.opening.states[route.step] if given.opening and given.opening.states else None
    return wire.Job(route.number, route.body, state, given.checkpoint, given.last)
