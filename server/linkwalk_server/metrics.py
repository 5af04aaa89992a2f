"""The Prometheus metrics. docs/operations.md lists them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from linkwalk.linking.workers import Workers
from linkwalk.store.cache import Cache
from linkwalk.store.generation import Generation

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60)


class Tally(NamedTuple):
    """Of one document."""

    timings: Mapping[str, float]
    linked: int
    unlinked: int


class Metrics(Collector):
    def __init__(self, cache: Cache, workers: Workers | None) -> None:
        self.registry = registry = CollectorRegistry()
        self.generations: Sequence[Generation] = ()
        self.ready = Gauge(
            "linkwalk_ready", "1 while Neo4j answers and has a knowledge base", registry=registry
        )
        self.in_flight = Gauge("linkwalk_calls_in_flight", "Calls admitted and not ended", registry=registry)
        self._cache, self._workers = cache, workers
        self._calls = Counter("linkwalk_calls", "Calls ended", ["method", "code"], registry=registry)
        self._mentions = Counter("linkwalk_mentions", "Mentions answered", ["outcome"], registry=registry)
        self._call_seconds = Histogram(
            "linkwalk_call_seconds", "Time of a call", ["method"], registry=registry, buckets=BUCKETS
        )
        self._stage_seconds = Histogram(
            "linkwalk_stage_seconds",
            "A document's time in a stage",
            ["stage"],
            registry=registry,
            buckets=BUCKETS,
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def record_call(self, method: str, code: str, seconds: float) -> None:
        self._calls.labels(method, code).inc()
        self._call_seconds.labels(method).observe(seconds)

    def record_document(self, tally: Tally) -> None:
        for stage, seconds in tally.timings.items():
            self._stage_seconds.labels(stage).observe(seconds)
        self._mentions.labels("linked").inc(tally.linked)
        self._mentions.labels("no_link").inc(tally.unlinked)

    def collect(self) -> Iterator[Metric]:
        cache, workers = self._cache, self._workers
        hits, misses, size = workers.cache() if workers else (0, 0, 0)
        yield CounterMetricFamily("linkwalk_cache_hits", "Entries found in the cache", cache.hits + hits)
        yield CounterMetricFamily("linkwalk_cache_misses", "Entries read from Neo4j", cache.misses + misses)
        yield GaugeMetricFamily("linkwalk_cache_bytes", "Memory that the cache holds", cache.nbytes + size)
        yield GaugeMetricFamily(
            "linkwalk_workers", "Processes that link", len(workers.pids) if workers else 1
        )
        labels = ["kb", "generation", "revision"]
        live = GaugeMetricFamily(
            "linkwalk_generation_entities", "Entities of a live generation", labels=labels
        )
        for generation in self.generations:
            live.add_metric([generation.kb, generation.id, str(generation.revision)], generation.entities)
        yield live
