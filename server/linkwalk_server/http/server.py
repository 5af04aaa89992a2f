"""Runs the HTTP gateway on a thread beside the gRPC server."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette

from linkwalk_server.access import Tls


@contextmanager
def http_server(
    listener: socket.socket, app: Starlette, tls: Tls | None, drain_seconds: int
) -> Iterator[uvicorn.Server]:
    """Setting the server's `should_exit` begins the drain, and leaving the block waits for its end."""
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # a URL can hold a token
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=drain_seconds,
    )
    config.load()
    config.ssl = tls.context() if tls else None
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield server
    finally:
        server.should_exit = True
        thread.join()
