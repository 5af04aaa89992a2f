"""Writes a large first generation with Neo4j's bulk importer, which makes a whole new database many times as fast.

That database then takes the place of the private server's, and only while the private server's is empty.
"""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.private.bulk import ARRAY_DELIMITER, import_files
from linkwalk.kb.neo4j.private.server import PrivateServer
from linkwalk.runtime.terminal import notices
from linkwalk_client.errors import SetupError
from linkwalk_loader.building.edges import Edges
from linkwalk_loader.building.graph import Batch
from linkwalk_loader.progress import Progress
from linkwalk_loader.publishing.generations import Generations
from linkwalk_loader.publishing.nodes import Written, labels_of

LEAST_SIZE = 1_500_000  # nodes and edges; fewer do not repay restarting the server
EDGE_BATCH = 1_000_000
_EDGE_TITLES = {"sources": ":START_ID", "targets": ":END_ID", "count": "count:long"}
_TYPES = {
    **dict.fromkeys(("key", "count", "seen"), ("long", pa.int64())),
    **dict.fromkeys(("pagerank", "popularity"), ("double", pa.float64())),
    **dict.fromkeys(("types", "same_as", "attributes"), ("string[]", pa.list_(pa.string()))),
    "related": ("boolean", pa.bool_()),
}


def is_private(database: Database) -> bool:
    """Return whether a database is the private server's."""
    access = None if os.environ.get("NEO4J_URI") else PrivateServer().status()
    return bool(access and access.uri == database.settings.uri)


def can_write_in_bulk(database: Database, size: int) -> bool:
    """Return whether the bulk importer will take so many nodes and edges."""
    if size < LEAST_SIZE or not is_private(database):
        return False
    if _is_empty(database):
        return True
    notices.print(
        "This import would be several times as fast into an empty private Neo4j; see `loader status`"
    )
    return False


def write_in_bulk(
    generations: Generations,
    generation: Generation,
    batches: Iterable[tuple[str, Batch]],
    edges: Mapping[str, Edges],
    written: Written,
    scratch: Path,
    progress: Progress,
) -> bool:
    """Make the database under `scratch` and start the server on it. Return False if the server was used meanwhile."""
    shutil.rmtree(scratch, ignore_errors=True)
    folder = scratch / secrets.token_hex(4)  # a killed loader's importer may still be writing to its own
    folder.mkdir(parents=True)
    try:
        with progress.stage("Writing pages", len(written.pages) + len(written.anchors)) as advance:
            nodes = _write_nodes(folder, generation, batches, written, advance)
        with progress.stage("Writing links", sum(map(len, edges.values()))) as advance:
            relationships = {kind: folder / f"{kind}.csv" for kind, of_kind in edges.items() if len(of_kind)}
            for kind, path in relationships.items():
                for part in written.ends(kind, edges[kind], EDGE_BATCH):
                    _append(path, {_EDGE_TITLES[name]: values for name, values in part.items()})
                    advance(len(part["sources"]))
        with progress.stage("Bulk import") as advance:
            data = import_files(folder, nodes, relationships, lambda: advance(0))
        with generations.lock.released():
            is_replaced = PrivateServer().replace_data(data, lambda: _is_idle_and_empty(generations.database))
            generations.database.reconnect()
        return is_replaced
    except OSError as error:
        raise SetupError(
            f"cannot write to {folder} ({error}); free disk space under LINKWALK_HOME"
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _write_nodes(
    folder: Path,
    generation: Generation,
    batches: Iterable[tuple[str, Batch]],
    written: Written,
    advance: Callable[[int], None],
) -> dict[str, Path]:
    """Give the nodes consecutive ids, and return their files by their labels."""
    files, count = {}, 0
    for kind, batch in batches:
        ids = range(count, count + len(batch.numbers))
        count = ids.stop
        written.note(kind, batch, ids)
        path = files[":".join(labels_of(kind, generation.id))] = folder / f"{kind}.csv"
        _append(path, {":ID": pa.array(ids), **dict(_columns(batch.properties))})
        advance(len(ids))
    # With this node, the next import finds and removes the others if this one dies.
    path = files["LinkwalkGeneration"] = folder / "generation.csv"
    _append(path, {":ID": [count], "id": [generation.id], "kb": [generation.kb]})
    return files


def _columns(properties: Mapping[str, list[Any]]) -> Iterator[tuple[str, pa.Array]]:
    for name, values in properties.items():
        title, kind = _TYPES.get(name, ("string", pa.string()))
        column = pa.array(values, kind)
        yield f"{name}:{title}", pc.binary_join(column, ARRAY_DELIMITER) if title.endswith("[]") else column


def _append(path: Path, columns: Mapping[str, Any]) -> None:
    with path.open("ab") as file:
        if not file.tell():
            file.write(f"{','.join(columns)}\n".encode())
        pyarrow.csv.write_csv(pa.table(dict(columns)), file, pyarrow.csv.WriteOptions(include_header=False))


def _is_empty(database: Database) -> bool:
    return not (database.rows("load/has_nodes")[0][0] or database.rows("load/has_schema")[0][0])


def _is_idle_and_empty(database: Database) -> bool:
    """Return whether a restart would end no transaction but this question's own, and lose nothing."""
    return _is_empty(database) and database.rows("load/count_transactions")[0][0] == 1
