"""The server's life: listen, warm up, serve, drain."""

import gc
import os
import signal
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from linkwalk.linking.engine import Engine
from linkwalk_server.access import Tls, address, exposure, listen
from linkwalk_server.grpc.server import grpc_server
from linkwalk_server.http.app import application
from linkwalk_server.http.server import http_server
from linkwalk_server.logs import log
from linkwalk_server.readiness import Readiness
from linkwalk_server.service import Service
from linkwalk_server.warming import warm_kernels

DRAIN_SECONDS = 30


@dataclass(frozen=True)
class ServerSettings:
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


def serve(settings: ServerSettings) -> None:
    """Returns after SIGTERM or SIGINT, once the calls in flight have ended."""
    host, tls, cores = settings.host, settings.tls, os.cpu_count() or 1
    credentials = tls.credentials() if tls else None
    # Section 5.5's two modes. A document waits for Neo4j half of the time, so two can share a core.
    threads, documents = (cores, 1) if settings.mode == "latency" else (1, 2 * cores)
    with ExitStack() as running:
        reserved = running.enter_context(listen(host, settings.port, "--port"))
        http = None if settings.http_port is None else listen(host, settings.http_port, "--http-port")
        engine = Engine(
            settings.kb,
            ranking=settings.ranking,
            matcher=settings.matcher,
            cache_mb=settings.cache_mb,
            threads=threads,
        )
        service = Service(running.enter_context(engine), settings.tokens, settings.max_calls, documents)
        warm_kernels(engine)
        readiness = Readiness(service)
        readiness.start()
        gc.freeze()  # the collector need not walk Numba's and the libraries' objects again
        for warning in exposure(host, tls, settings.tokens):
            log.warning(warning, host=host)

        stopping = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stopping.set())
        server, where = grpc_server(service, readiness), address(host, reserved.getsockname()[1])
        reserved.close()
        server.add_secure_port(where, credentials) if credentials else server.add_insecure_port(where)
        server.start()
        addresses = {"grpc": where}
        gateway = None
        if http:
            addresses["http"] = f"{'https' if tls else 'http'}://{address(host, http.getsockname()[1])}"
            gateway = running.enter_context(
                http_server(http, application(service, readiness), tls, DRAIN_SECONDS)
            )
        log.info("listening", **addresses, mode=settings.mode)
        stopping.wait()
        log.info("draining")
        readiness.stop()
        if gateway:
            gateway.should_exit = True
        server.stop(DRAIN_SECONDS).wait()
    log.info("stopped")
