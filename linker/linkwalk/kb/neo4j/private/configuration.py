"""The private server's size and neo4j.conf."""

import os
from dataclasses import dataclass

from linkwalk_client.errors import SetupError

MEGABYTE = 2**20
# The parts of APOC that GraphRAG frameworks call. Those that reach files or the network are not loaded.
_APOC = "agg any coll convert create do map merge meta node nodes path periodic refactor rel schema text util"
PROCEDURES = ",".join(["gds.*", "apoc.version", *(f"apoc.{part}.*" for part in _APOC.split())])
JAVA_FLAGS = (
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",  # a JVM that limps on answers nothing, and cannot be stopped
    "-XX:-OmitStackTraceInFastThrow",
    *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")),
)


@dataclass(frozen=True)
class Memory:
    """The megabytes that the private server takes."""

    heap_mb: int
    page_cache_mb: int


def size_for(memory: int) -> Memory:
    """Return the memory to give Neo4j.

    A little under half of the machine: the loader's embedding tables need the rest.
    """
    megabytes = memory // MEGABYTE
    heap = os.environ.get("LINKWALK_HEAP_MB") or str(min(max(megabytes // 6, 512), 16_384))
    if not heap.isdecimal() or int(heap) < 256:
        raise SetupError("LINKWALK_HEAP_MB must be a whole number of megabytes, at least 256")
    return Memory(heap_mb=int(heap), page_cache_mb=max(megabytes // 5, 256))


def neo4j_conf(bolt_port: int, http_port: int, memory: Memory) -> str:
    """Return the text of the private server's configuration file."""
    settings = {
        "server.default_listen_address": "127.0.0.1",
        "server.default_advertised_address": "127.0.0.1",
        "server.bolt.listen_address": f":{bolt_port}",
        "server.bolt.advertised_address": f":{bolt_port}",
        "server.http.listen_address": f":{http_port}",
        "server.http.advertised_address": f":{http_port}",
        "server.http.enabled": "true",
        "server.bolt.enabled": "true",
        "server.memory.pagecache.size": f"{memory.page_cache_mb}m",
        # Any web page can reach a loopback port, so authentication stays on.
        "dbms.security.auth_enabled": "true",
        "dbms.security.procedures.unrestricted": "gds.*,apoc.meta.*,apoc.schema.*",
        "dbms.security.procedures.allowlist": PROCEDURES,
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "server.bolt.telemetry.enabled": "false",
        # One import writes gigabytes of transaction log, which only crash recovery reads.
        "db.tx_log.rotation.retention_policy": "keep_none",
        "db.tx_log.preallocate": "false",
        "db.checkpoint": "VOLUME",
        "db.checkpoint.interval.volume": "2g",
        "db.shutdown_transaction_end_timeout": "1s",
        # By default a stop ends with five idle seconds.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
    return "".join(f"{name}={value}\n" for name, value in settings.items())
