"""Works out what an import will need, so that it is refused in minutes and does not fail in hours."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from linkwalk.kb.neo4j.connection import MORE_HEAP, Database
from linkwalk.kb.neo4j.private.configuration import MEGABYTE, size_for
from linkwalk.runtime.cores import cores, machine_memory
from linkwalk_client.errors import SetupError

GIGABYTE = 10**9
OWN_HEAP = 250 * MEGABYTE  # what Neo4j needs beside GDS, for its transactions and indexes


@dataclass(frozen=True)
class Need:
    """How much of a resource an import needs, how much there is, and how to get more."""

    what: str
    needed: float
    available: float
    cure: str

    def __str__(self) -> str:
        return (
            f"{self.needed / GIGABYTE:.1f} GB of {self.what} ({self.available / GIGABYTE:.1f} GB available)"
        )


@dataclass(frozen=True)
class Size:
    """What the built graph holds. `linked` counts the entities that have a link, and `pointers` the other edges."""

    pages: int
    entities: int
    linked: int
    links: int
    pointers: int
    anchors: int
    abstracts: int
    dimensions: int


def reading_need(written: int, share: float, folder: Path) -> Need:
    """Return the disk that the rest of a file's facts will take, when a `share` of it has taken so many bytes."""
    return _disk_need(written * (1 - share) / share, folder)


def import_needs(size: Size, database: Database, folder: Path, *, fastrp: bool, private: bool) -> list[Need]:
    """Estimate what writing a graph needs. GDS estimates its own heap, and docs/speed.md has the other figures."""
    table = size.linked * size.dimensions * 4
    nodes, edges = size.pages + size.anchors, size.links + size.pointers
    memory = (1 if fastrp else 2) * table + size.links * 12 + nodes * 100
    store = size.pages * 750 + size.anchors * 200 + edges * 45 + size.abstracts * 450 + table * 1.25
    extract = nodes * 200 + size.links * 12 + size.abstracts * 600 + table / 4
    free: float = min(psutil.virtual_memory().available, machine_memory())
    if private:  # it takes its memory only as it needs it
        neo4j = size_for(machine_memory())
        free = min(free, max(machine_memory() - (neo4j.heap_mb + neo4j.page_cache_mb) * MEGABYTE, free / 2))
    return [
        Need(
            "Neo4j heap",
            OWN_HEAP + _gds_heap(size, database, fastrp),
            database.rows("load/heap")[0][0],
            MORE_HEAP,
        ),
        Need("memory", memory, free, "lower --dimensions, or use a larger machine"),
        _disk_need(table + extract + (store if private else 0), folder),
    ]


def _gds_heap(size: Size, database: Database, fastrp: bool) -> int:
    if not size.links:
        return 0
    graph = {
        "entities": size.entities,
        "links": size.links,
        "dimensions": size.dimensions,
        "threads": min(cores(), 4),
    }
    return int(database.rows(f"load/estimate_{'fastrp' if fastrp else 'pagerank'}", **graph)[0][0])


def check(needs: Sequence[Need]) -> None:
    """Refuse an import that needs more of anything than there is."""
    for need in needs:
        if need.needed > need.available:
            raise SetupError(f"this import needs about {need}; {need.cure}, or pass --force to try anyway")


def _disk_need(needed: float, folder: Path) -> Need:
    return Need("disk", needed, shutil.disk_usage(folder).free, "free space or move LINKWALK_HOME")
