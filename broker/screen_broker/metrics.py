"""Serves the broker's counts to Prometheus."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from prometheus_client import REGISTRY, Metric, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from screen_broker import wire
from screen_broker.counts import LATENCY_BOUNDS, Counts
from screen_broker.errors import GraphError
from screen_broker.routing import Router


class Metrics(Collector):
    """The server's threads must not read the router while it works, so they get a copy from the last heartbeat."""

    def __init__(self, router: Router, address: str) -> None:
        """`address` is a port, or HOST:PORT."""
        self._router = router
        self.refresh()
        host, _, port = address.rpartition(":")
        if not (port.isdecimal() and 0 < int(port) < 1 << 16):
            raise GraphError(f"{address!r} is no address for the metrics; write PORT or HOST:PORT")
        REGISTRY.register(self)
        try:
            start_http_server(int(port), host.strip("[]") or "127.0.0.1")
        except OSError as error:
            raise GraphError(f"cannot serve the metrics on {address}: {error.strerror}") from None

    def refresh(self) -> None:
        self._copy = [*_totals(self._router.counts), *_gauges(self._router.status())]

    def collect(self) -> list[Metric]:
        return self._copy


def _totals(counts: Counts) -> Iterator[Metric]:
    deletions = {kind: number for kind, number in counts.words.items() if kind != "kept"}
    yield CounterMetricFamily("screen_words", "Words of finished utterances.", sum(counts.words.values()))
    yield _by("kind", deletions, CounterMetricFamily, "screen_deletions", "Words that were not kept.")
    yield CounterMetricFamily("screen_turns", "Turns that have ended.", counts.turns)
    yield CounterMetricFamily("screen_recoveries", "Times that a turn started again.", counts.recoveries)
    yield _by("what", counts.refusals, CounterMetricFamily, "screen_refusals", "Keys, messages and inputs refused.")
    latency = HistogramMetricFamily("screen_latency_seconds", "From sending a batch to its results.", labels=["part"])
    for part, batches in counts.batches.items():
        buckets = list(zip(map(floatToGoString, LATENCY_BOUNDS), accumulate(batches), strict=True))
        latency.add_metric([part], buckets, counts.batch_seconds[part])
    yield latency


def _gauges(status: wire.Status) -> Iterator[Metric]:
    workers, queues = dict.fromkeys(status.parts, 0), dict.fromkeys(status.parts, 0)
    for worker in status.workers:
        workers[worker.part] += 1
        queues[worker.part] += worker.queue
    turns = {one.model: one.turns for one in status.models}
    yield GaugeMetricFamily("screen_ready", "1 if every part has a worker, all with one model.", status.ready)
    yield GaugeMetricFamily("screen_clients", "Clients that are connected.", status.clients)
    yield _by("part", workers, GaugeMetricFamily, "screen_workers", "Workers in the graph.")
    yield _by("part", queues, GaugeMetricFamily, "screen_queue", "Inputs that wait or are being worked on.")
    yield _by("model", turns, GaugeMetricFamily, "screen_open_turns", "Turns that have begun and not ended.")


def _by(
    label: str, values: Mapping[str, int], kind: type[CounterMetricFamily | GaugeMetricFamily], name: str, meaning: str
) -> Metric:
    family = kind(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
