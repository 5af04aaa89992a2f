"""Neo4j from testcontainers where a Docker engine answers, and otherwise the private server."""

import secrets
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass

import docker

from linkwalk.kb.neo4j.private.server import PrivateServer

IMAGE = "neo4j:5.26.0-community"


@dataclass
class Neo4j:
    environment: dict
    uri: str
    password: str
    browser: str
    stop: Callable
    start: Callable


def neo4j_server():
    try:
        docker.from_env().ping()
    except docker.errors.DockerException:
        return _private()
    return _container()


@contextmanager
def _private():
    server = PrivateServer()
    access = server.start()
    try:
        yield Neo4j({}, access.uri, access.password, access.browser, server.stop, server.start)
    finally:
        server.stop()


@contextmanager
def _container():
    from testcontainers.neo4j import Neo4jContainer

    from tests.support.processes import free_port, wait_until

    password, bolt, http = secrets.token_hex(16), free_port(), free_port()
    container = Neo4jContainer(IMAGE, password=password).with_env(
        "NEO4J_PLUGINS", '["graph-data-science", "apoc"]'
    )
    container.with_bind_ports(7687, bolt).with_bind_ports(7474, http)  # fixed ports survive a restart
    with container:
        uri, browser = f"bolt://127.0.0.1:{bolt}", f"http://127.0.0.1:{http}/browser/"
        inner = container.get_wrapped_container()

        def start():
            starts = inner.logs().count(b"Started.")
            inner.start()
            wait_until(lambda: inner.logs().count(b"Started.") > starts, 180)

        environment = {"NEO4J_URI": uri, "NEO4J_PASSWORD": password, "NEO4J_BROWSER_URL": browser}
        yield Neo4j(environment, uri, password, browser, inner.stop, start)
