"""What the broker knows of its peers, and of the routes between them."""

from collections import deque
from dataclasses import dataclass, field

from screen_broker.wire import Hello, Hop, Input, Reply, WorkerStatus

BATCH_BYTES = 8_000
"""Caps a batch by the size of the inputs that its jobs stem from, so that heartbeats and live calls get their turn."""


@dataclass(eq=False)
class Peer:
    address: bytes
    """ZeroMQ's name for the connection. A peer that connects again is a new peer."""
    token: bytes
    hello: Hello
    heard: float
    started: float
    """When its process started, by the broker's clock."""
    routes: dict[int, "Route"] = field(default_factory=dict)


@dataclass(eq=False)
class ClientPeer(Peer):
    """Its routes go by its own turn numbers."""

    unanswered: int = 0
    replies: list[Reply] = field(default_factory=list)
    open_turns: dict[str, int] = field(default_factory=dict)
    """By model, as it last reported them."""


@dataclass(eq=False)
class TapPeer(Peer):
    hops: list[Hop] = field(default_factory=list)


@dataclass(eq=False)
class WorkerPeer(Peer):
    """It has one batch at a time. What comes meanwhile waits here, and makes the next batch."""

    waiting: dict[ClientPeer, deque["Route"]] = field(default_factory=dict)
    batch: list["Route"] = field(default_factory=list)
    closed: list[int] = field(default_factory=list)
    sent: float = 0.0
    latency: float = 0.0

    def take_batch(self) -> list["Route"]:
        """Takes from each client in turn, so that one with a big file does not hold up the others."""
        size = 0
        while self.waiting and size < BATCH_BYTES:
            client = next(iter(self.waiting))
            route = self.waiting[client][0]
            if route.input and route.input.alone and self.batch:
                break
            queue = self.waiting.pop(client)
            queue.popleft()
            if queue:
                self.waiting[client] = queue
            if route.input:
                self.batch.append(route)
                size += BATCH_BYTES if route.input.alone else len(route.input.body)
        return self.batch

    def __str__(self) -> str:
        hello = self.hello
        return f"the {hello.part} worker (host {hello.host!r}, process {hello.pid}, model {hello.model!r})"

    def status(self) -> WorkerStatus:
        return WorkerStatus(
            part=self.hello.part,
            pid=self.hello.pid,
            host=self.hello.host,
            model=self.hello.model,
            streams=len(self.routes),
            queue=sum(map(len, self.waiting.values())) + len(self.batch),
            latency_ms=round(self.latency * 1000, 2),
        )


@dataclass(eq=False)
class Route:
    """One epoch of one turn: the replica of each part that serves it, and the one input that it may have under way."""

    number: int
    client: ClientPeer
    turn: int
    epoch: int
    stream: str
    workers: list[WorkerPeer]
    used: float = 0.0
    input: Input | None = None
    body: bytes = b""
    step: int = 0
    """The index of the worker that has the body, or will get it."""
    states: list[bytes] = field(default_factory=list)
