"""What the workers add up to: which model takes the new turns, and when an older one can go."""

from collections.abc import Sequence

from screen_broker import wire
from screen_broker.peers import ClientPeer, WorkerPeer


def parts_by_model(workers: Sequence[WorkerPeer]) -> dict[str, list[str]]:
    """The newest model first. A model is as old as its oldest worker, so restarting one changes nothing."""
    oldest_first: dict[str, list[str]] = {}
    for worker in sorted(workers, key=lambda worker: worker.started):
        oldest_first.setdefault(worker.hello.model, []).append(worker.hello.part)
    return dict(reversed(oldest_first.items()))


def status(parts: list[str], workers: Sequence[WorkerPeer], clients: Sequence[ClientPeer]) -> wire.Status:
    models = []
    ready = False
    for model, served in parts_by_model(workers).items():
        routed = sum(len(one.routes) for one in workers if (one.hello.model, one.hello.part) == (model, served[0]))
        # We know of a new turn before its client reports it, and only the client knows of one that is silent.
        turns = max(routed, sum(client.open_turns.get(model, 0) for client in clients))
        if ready:
            models.append(wire.ModelStatus(model=model, state="draining" if turns else "drained", turns=turns))
        else:
            ready = set(served) == set(parts)
            models.append(wire.ModelStatus(model=model, state="current" if ready else "incomplete", turns=turns))
    in_order = sorted(workers, key=lambda worker: parts.index(worker.hello.part))
    return wire.Status(
        parts=parts, ready=ready, clients=len(clients), workers=[worker.status() for worker in in_order], models=models
    )
