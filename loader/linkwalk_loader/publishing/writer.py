"""Writes a generation's nodes and relationships into a running Neo4j, over Bolt."""

from collections.abc import Iterable, Mapping

from linkwalk.kb.neo4j.connection import Database
from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.cores import cores
from linkwalk.runtime.parallel import in_parallel
from linkwalk_loader.building.edges import Edges
from linkwalk_loader.building.graph import Batch
from linkwalk_loader.progress import Progress
from linkwalk_loader.publishing.nodes import Written, create_edges, create_nodes

INDEXES = ("name", "key", "text")
THREADS = min(cores(), 4)  # GDS's community edition refuses more than 4
EDGE_BATCH = 50_000
_STAGES = {
    "LINKS_TO": "Writing links",
    "REDIRECTS_TO": "Writing redirects",
    "DISAMBIGUATES": "Writing disambiguation links",
    "ANCHOR_OF": "Writing anchors' links",
}


def write_over_bolt(
    database: Database,
    generation: str,
    batches: Iterable[tuple[str, Batch]],
    edges: Mapping[str, Edges],
    written: Written,
    progress: Progress,
) -> None:
    """Write the nodes, start their indexes, and write the edges by the nodes' ids, which needs no index."""

    def create(job: tuple[str, Batch]) -> int:
        kind, batch = job
        written.note(kind, batch, create_nodes(database.rows, generation, kind, batch.properties))
        return len(batch.numbers)

    with progress.stage("Writing pages", len(written.pages) + len(written.anchors)) as advance:
        for count in in_parallel(create, batches, THREADS):
            advance(count)
    start_indexes(database, generation)
    for kind, of_kind in edges.items():
        _write_edges(database, kind, written.ends(kind, of_kind, EDGE_BATCH), len(of_kind), progress)


def _write_edges(
    database: Database, kind: str, parts: Iterable[Mapping[str, Ints]], count: int, progress: Progress
) -> None:
    def create(part: Mapping[str, Ints]) -> int:
        create_edges(database.rows, kind, **part)
        return len(part["sources"])

    if count:
        with progress.stage(_STAGES[kind], count) as advance:
            for done in in_parallel(create, parts, 1):  # two connections would deadlock on the hubs
                advance(done)


def start_indexes(database: Database, generation: str) -> None:
    """Neo4j fills them in the background, and faster than it would node by node."""
    for index in INDEXES:
        database.rows(f"load/create_{index}_index", generation)


def await_indexes(database: Database, generation: str) -> None:
    """Wait until a generation's indexes are ready."""
    for index in INDEXES:
        database.rows("load/await_index", generation, index=index)
