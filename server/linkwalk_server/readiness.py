"""Watches Neo4j, and keeps the health service, the metrics and the log up to date with it."""

import threading
from concurrent.futures import wait
from functools import partial

from grpc_health.v1 import health, health_pb2

from linkwalk.kb.neo4j.generation import Generation
from linkwalk.runtime.parallel import in_background
from linkwalk_client.errors import LinkwalkError, SetupError, Unavailable
from linkwalk_server.logs import log
from linkwalk_server.service import Service

INTERVAL_SECONDS = 1.0
PATIENCE_SECONDS = 10.0  # a Neo4j that is silent for longer counts as down
STUCK_PROBES = 5
FEW_NAMES = 100_000  # their index for matching is built unasked, since it takes seconds
READINESS = ("", "linkwalk.v1.LinkerService")
LIVENESS = "liveness"


class Readiness:
    """Watches whether the server can link. `problem` says why the server cannot link, and is None while it can."""

    def __init__(self, service: Service, *, index_names: bool) -> None:
        self.health = health.HealthServicer()
        self.health.set(LIVENESS, health_pb2.HealthCheckResponse.SERVING)
        self.problem: str | None = "starting"
        self._service = service
        self._stopped = threading.Event()
        self._index_names = index_names
        self._existing: set[str] = set()
        self._stuck_probes = 0

    def start(self) -> None:
        """Start watching, and raise what waiting will not cure, such as a wrong password."""
        try:
            self._probe()
            self._report(None)
        except SetupError:
            raise
        except LinkwalkError as error:
            self._report(str(error))
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        """Say from now on that the server is not ready."""
        self._stopped.set()
        self.problem = "stopping"
        self.health.enter_graceful_shutdown()

    def _watch(self) -> None:
        while not self._stopped.wait(INTERVAL_SECONDS):
            probe = in_background(self._probe)
            if not wait([probe], PATIENCE_SECONDS).done:
                self._report("Neo4j is silent")
            error = probe.exception()
            self._report(str(error) if error else None)

    def _probe(self) -> None:
        linker = self._service.linker
        with linker.catalog.database.transaction() as transaction:
            names = [name for (name,) in transaction.rows("read/knowledge_bases")]
            existing = {generation for (generation,) in transaction.rows("read/generation_ids")}
            if not existing >= self._existing or not self._existing:
                linker.catalog.extracts.forget_deleted()
                linker.name_indexes.keep_only(names)
            self._existing = existing
            served = names if names[1:] and not linker.kb else [linker.kb]
            live = [linker.catalog.live(transaction, name) for name in served]
        known = {generation.id for generation in self._service.metrics.generations}
        scopes = {generation.scope for generation in self._service.metrics.generations}
        self._service.metrics.generations = live
        for generation in live:
            if generation.id not in known or self.problem:
                self._greet(generation)
            is_small = generation.entities + generation.redirects <= FEW_NAMES
            is_indexed = self._index_names or is_small or linker.name_indexes.has(generation.kb)
            if is_indexed and generation.scope not in scopes:
                in_background(partial(self._index, generation.kb))
        if self._service.workers and not self._service.workers.pids:
            raise Unavailable("no worker process is running")
        self._stuck_probes = self._stuck_probes + 1 if self._service.is_stuck() else 0
        if self._stuck_probes >= STUCK_PROBES:
            raise Unavailable("calls go on working past their deadlines, and no other can begin")

    def _greet(self, generation: Generation) -> None:
        log.info("generation", kb=generation.kb, generation=generation.id, entities=generation.entities)
        linker = self._service.linker
        if self.problem:
            linker.warm(generation.kb)
        else:  # reading a large extract is no sign that Neo4j is silent
            in_background(partial(linker.warm, generation.kb))

    def _index(self, kb: str) -> None:
        """Start on the index of names before it is asked for."""
        with self._service.linker.request(kb) as request:
            request.name_indexes.prepare(request.kb)

    def _report(self, problem: str | None) -> None:
        if problem == self.problem or self._stopped.is_set():
            return
        self.problem = problem
        self._service.metrics.ready.set(problem is None)
        status = health_pb2.HealthCheckResponse
        for name in READINESS:
            self.health.set(name, status.NOT_SERVING if problem else status.SERVING)
        if problem:
            log.warning("not ready", cause=problem)
        else:
            log.info("ready")
