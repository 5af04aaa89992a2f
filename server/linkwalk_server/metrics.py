"""The Prometheus metrics. docs/operations.md lists them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.search_cache import Cache
from linkwalk.runtime.workers import Workers

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60)


class Tally(NamedTuple):
    """What linking one document took and gave, and the state of the cache in the process that did it."""

    timings: Mapping[str, float]
    linked: int
    unlinked: int
    process: int
    cache: tuple[int, int, float]


class Metrics(Collector):
    """The metrics of the server and of all its workers."""

    def __init__(self, cache: Cache, workers: Workers[Any] | None) -> None:
        self.registry = registry = CollectorRegistry()
        self.generations: Sequence[Generation] = ()
        self.ready = Gauge(
            "linkwalk_ready", "1 while Neo4j answers and has a knowledge base", registry=registry
        )
        self.in_flight = Gauge("linkwalk_calls_in_flight", "Calls admitted and not ended", registry=registry)
        self._cache = cache
        self._workers = workers
        self._caches: dict[int, tuple[int, int, float]] = {}  # by process, the dead ones too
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
        """Count a call that has ended."""
        self._calls.labels(method, code).inc()
        self._call_seconds.labels(method).observe(seconds)

    def record_document(self, tally: Tally) -> None:
        """Count a linked document."""
        self._caches[tally.process] = tally.cache
        for stage, seconds in tally.timings.items():
            self._stage_seconds.labels(stage).observe(seconds)
        self._mentions.labels("linked").inc(tally.linked)
        self._mentions.labels("no_link").inc(tally.unlinked)

    def collect(self) -> Iterator[Metric]:
        """Yield the metrics that are read when they are asked for."""
        workers = self._workers
        caches = self._caches | {os.getpid(): self._cache.figures()}
        alive = {os.getpid(), *(workers.pids if workers else ())}
        hits, misses, _ = map(sum, zip(*caches.values(), strict=True))
        size = sum(figures[2] for process, figures in caches.items() if process in alive)
        yield CounterMetricFamily("linkwalk_cache_hits", "Entries found in the cache", hits)
        yield CounterMetricFamily("linkwalk_cache_misses", "Entries read from Neo4j", misses)
        yield GaugeMetricFamily("linkwalk_cache_bytes", "Memory that the cache holds", size)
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
