"""The messages between the broker and its peers. docs/protocol.md describes the conversation."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

import msgpack
from pydantic import Field, FiniteFloat, NonNegativeInt, TypeAdapter, ValidationError

from screen_broker.errors import ProtocolError

VERSION = 1
HEARTBEAT_SECONDS = 0.4
SILENCE_SECONDS = 2.0
"""A peer or a broker that has said nothing for this long is taken for dead."""
LARGEST_MESSAGE = 64 << 20
LARGEST_INPUT = 4 << 20
"""In bytes: an input's body, with the states that come with it."""
MOST_INPUTS = 512
"""How many of one client's inputs may be unanswered at a time."""

Role = Literal["client", "worker", "tap"]
_LONGEST_NAME = 1000
Name = Annotated[str, Field(max_length=_LONGEST_NAME)]


class Opening(NamedTuple):
    """Comes with the first input of an epoch."""

    stream: Name
    model: Name
    states: list[bytes]
    """Each part's state at the last checkpoint. Empty at the start of a turn."""


class Input(NamedTuple):
    turn: int
    """The client's number for one turn of one stream."""
    epoch: int
    number: int
    """Counts the turn's inputs from 0. It is -1 for one that is sent again only to bring the parts up to date."""
    body: bytes
    opening: Opening | None = None
    checkpoint: bool = False
    """Asks for the parts' states with the reply."""
    last: bool = False
    alone: bool = False
    """Asks not to be batched, because a worker died while it held this input."""

    @property
    def size(self) -> int:
        return len(self.body) + (sum(map(len, self.opening.states)) if self.opening else 0)


class Reply(NamedTuple):
    turn: int
    epoch: int
    number: int
    outcome: Literal["done", "reset", "lost", "failed"]
    """`reset`: start a new epoch. `lost`: the same, and a worker died holding this input. `failed`: see `error`."""
    body: bytes = b""
    states: list[bytes] | None = None
    error: str = ""


class Job(NamedTuple):
    route: int
    """The broker's number for one epoch of one turn."""
    body: bytes
    state: bytes | None
    """The state to start from, in place of the one that the worker holds for the route."""
    checkpoint: bool
    last: bool


class JobResult(NamedTuple):
    route: int
    body: bytes
    state: bytes | None = None
    error: str | None = None


class Hop(NamedTuple):
    """A body as it passed the broker."""

    time: float
    """Seconds since 1970."""
    client: str
    turn: int
    stream: str
    number: int
    sender: str
    """A part's name, or "client"."""
    body: bytes


@dataclass(kw_only=True)
class Hello:
    kind: Literal["hello"] = "hello"
    role: Role
    part: Name = ""
    model: Name = ""
    host: Name = ""
    pid: int = 0
    uptime: FiniteFloat = 0.0
    """For how many seconds the peer has run. It tells even a new broker which model is the newest."""


@dataclass(kw_only=True)
class Pong:
    kind: Literal["pong"] = "pong"
    open_turns: dict[Name, NonNegativeInt] = field(default_factory=dict)
    """From a client: how many turns it has on each model, the silent ones that the broker has forgotten included."""
    words: dict[Name, NonNegativeInt] = field(default_factory=dict)
    """From a client: how many words it has finished since its last pong, by their label."""


@dataclass(kw_only=True)
class Bye:
    kind: Literal["bye"] = "bye"


@dataclass(kw_only=True)
class Inputs:
    kind: Literal["inputs"] = "inputs"
    inputs: list[Input]


@dataclass(kw_only=True)
class Results:
    kind: Literal["results"] = "results"
    results: list[JobResult]


@dataclass(kw_only=True)
class AskStatus:
    """May be sent without a hello, by a peer of any role."""

    kind: Literal["ask-status"] = "ask-status"


@dataclass(kw_only=True)
class Ping:
    """The answer to a hello, the heartbeat, and the news that the workers have changed."""

    kind: Literal["ping"] = "ping"
    broker: str
    """Differs after a restart."""
    parts: list[str]
    models: dict[str, list[str]]
    """For each model that a worker has, the parts that serve it. The newest model comes first."""
    hops: int
    """How many hops the broker has passed on."""


@dataclass(kw_only=True)
class Stranger:
    """The broker does not know the sender, who should start again with a hello."""

    kind: Literal["stranger"] = "stranger"


@dataclass(kw_only=True)
class Refusal:
    kind: Literal["refusal"] = "refusal"
    reason: str


@dataclass(kw_only=True)
class Jobs:
    kind: Literal["jobs"] = "jobs"
    jobs: list[Job]
    closed: list[int]
    """Routes whose state the worker can forget."""


@dataclass(kw_only=True)
class Replies:
    kind: Literal["replies"] = "replies"
    replies: list[Reply]


@dataclass(kw_only=True)
class Hops:
    kind: Literal["hops"] = "hops"
    first: int
    """How many hops the broker saw before these, so that a tap can count the ones that it missed."""
    hops: list[Hop]


@dataclass(kw_only=True)
class WorkerStatus:
    part: str
    pid: int
    host: str
    model: str
    streams: int
    queue: int
    latency_ms: float
    """The moving average of the time from sending it a batch to having the results."""


@dataclass(kw_only=True)
class ModelStatus:
    model: str
    state: Literal["current", "incomplete", "draining", "drained"]
    """`current` takes the new turns. A newer one is `incomplete`, and an older one `draining` until it has no turns."""
    turns: int


@dataclass(kw_only=True)
class Status:
    kind: Literal["status"] = "status"
    parts: list[str]
    ready: bool
    """Whether every part has a worker, all with one model."""
    clients: int
    workers: list[WorkerStatus]
    models: list[ModelStatus] = field(default_factory=list)


ToBroker = Hello | Pong | Bye | Inputs | Results | AskStatus
FromBroker = Ping | Stranger | Refusal | Jobs | Replies | Hops | Status

_ENVELOPE = TypeAdapter[tuple[int, bytes, ToBroker | FromBroker]](
    tuple[int, bytes, Annotated[ToBroker | FromBroker, Field(discriminator="kind")]]
)


def sendable(text: str) -> str:
    """No longer than a name may be, and with no half of a surrogate pair, which msgpack refuses."""
    return text[:_LONGEST_NAME].encode(errors="replace").decode()


def encode(message: ToBroker | FromBroker, token: bytes = b"") -> bytes:
    return msgpack.packb((VERSION, token, message), default=vars)


def decode(frame: bytes) -> tuple[bytes, ToBroker | FromBroker]:
    """The sender's token, and the message."""
    try:
        envelope = msgpack.unpackb(frame)
        if isinstance(envelope, list) and envelope and isinstance(envelope[0], int) and envelope[0] != VERSION:
            raise ProtocolError(f"protocol version {envelope[0]} met version {VERSION}; use one release of screen-slu")
        return _ENVELOPE.validate_python(envelope)[1:]
    except ValidationError as error:
        cause = error.errors()[0]
        raise ProtocolError(f"malformed message: {'.'.join(map(str, cause['loc'][1:]))}: {cause['msg']}") from None
    except ValueError:
        raise ProtocolError("malformed message: it is not msgpack") from None
