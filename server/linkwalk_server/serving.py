"""The server's life: listen, warm up, serve, drain."""

import gc
import os
import signal
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from linkwalk.kb.neo4j.connection import Neo4jSettings
from linkwalk.linker.linker import Linker
from linkwalk.linker.processes import warmed
from linkwalk.runtime.cores import cores
from linkwalk.runtime.workers import Workers
from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput
from linkwalk_server.access import Tls, address, exposure, is_open, own_names, reserve
from linkwalk_server.grpc.server import grpc_server
from linkwalk_server.http.app import application
from linkwalk_server.http.server import http_server
from linkwalk_server.logs import log
from linkwalk_server.readiness import Readiness
from linkwalk_server.service import Capacity, Service

DRAIN_SECONDS = 30
MOST_WORKERS = 16  # by default; the process that takes the calls cannot feed more


@dataclass(frozen=True)
class ServerSettings:
    """The flags of `linkwalk serve`."""

    host: str
    port: int
    http_port: int | None
    kb: str | None
    mode: str
    cache_mb: int
    max_calls: int
    ranking: Path | None
    matcher: Path | None
    tls: Tls | None
    tokens: Sequence[str] = field(repr=False)
    workers: int | None = None
    seconds: float = limits.DEADLINE_SECONDS
    detector: str | None = None
    allowed_hosts: Sequence[str] = ()
    index_names: bool = False
    allowed_origins: Sequence[str] = ()
    allows_corrections: bool = False


def serve(settings: ServerSettings) -> None:
    """Serve until SIGTERM or SIGINT, and return once the calls in flight have ended."""
    host, tls = settings.host, settings.tls
    if settings.allows_corrections and settings.http_port is None:
        raise InvalidInput("--allow-corrections is for the page, which needs --http-port")
    if settings.allows_corrections and is_open(host, tls, settings.tokens):
        raise InvalidInput("beyond loopback, --allow-corrections needs --token-file or --client-ca")
    credentials = tls.credentials() if tls else None
    # Section 5.5's two modes: a process for each core, or all cores on one document.
    count = settings.workers or (1 if settings.mode == "latency" else min(cores(), MOST_WORKERS))
    threads, at_once = (max(cores() // count, 1), 1) if settings.mode == "latency" else (1, 2)
    with ExitStack() as running:
        reserved = running.enter_context(reserve(host, settings.port, "--port"))
        http = None if settings.http_port is None else reserve(host, settings.http_port, "--http-port")
        if settings.port and settings.port == settings.http_port:
            raise InvalidInput("--port and --http-port must differ")
        make_linker = partial(
            Linker,
            settings.kb,
            neo4j=Neo4jSettings.from_environment(),
            ranking=settings.ranking,
            matcher=settings.matcher,
            detector=settings.detector,
            cache_mb=settings.cache_mb / count,
            threads=threads,
        )
        linker, workers = running.enter_context(make_linker()), None
        linker.warm()  # before the workers, so that what must be compiled is compiled once
        if count > 1:
            workers = Workers(
                count, partial(warmed, make_linker), lambda status: log.warning("worker died", status=status)
            )
            running.callback(workers.close)
        capacity = Capacity(settings.max_calls, count, at_once * count, settings.seconds)
        service = Service(
            linker, workers, settings.tokens, capacity, allows_corrections=settings.allows_corrections
        )
        readiness = Readiness(service, index_names=settings.index_names)
        if workers:
            workers.wait_until_ready()
        readiness.start()
        gc.freeze()  # the collector need not walk Numba's and the libraries' objects again
        for warning in exposure(host, tls, settings.tokens):
            log.warning(warning, host=host)

        stopping = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stopping.set())
        server = grpc_server(service, readiness)
        where = address(host, reserved.getsockname()[1])
        reserved.close()
        server.add_secure_port(where, credentials) if credentials else server.add_insecure_port(where)
        server.start()
        addresses = {"grpc": where}
        gateway = None
        if http:
            http.listen()
            addresses["http"] = f"{'https' if tls else 'http'}://{address(host, http.getsockname()[1])}"
            gateway = running.enter_context(
                http_server(
                    http,
                    application(
                        service,
                        readiness,
                        own_names(host, settings.tokens, settings.allowed_hosts),
                        settings.allowed_origins,
                    ),
                    tls,
                    DRAIN_SECONDS,
                )
            )
        log.info(
            "listening", **addresses, mode=settings.mode, workers=workers.pids if workers else [os.getpid()]
        )
        stopping.wait()
        log.info("draining")
        readiness.stop()
        if gateway:
            gateway.should_exit = True
        server.stop(DRAIN_SECONDS).wait()
    log.info("stopped")
