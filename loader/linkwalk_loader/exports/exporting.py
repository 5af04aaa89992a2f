"""`loader export`: writes the live generation of a knowledge base, and its user's own work, to one file."""

import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from linkwalk.files.outputs import drafting
from linkwalk.kb.cells import public_cells
from linkwalk.kb.neo4j import rules
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.extracts import all_nodes
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.terminal import progress_bars
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.exports.archive import (
    EDGE_COLUMNS,
    EDGES,
    MANIFEST,
    NODE_COLUMNS,
    NODES,
    Manifest,
    is_export,
)
from linkwalk_loader.exports.paths import without_paths
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.nodes import EDGE_TYPES, LABELS
from linkwalk_loader.publishing.updating.stored import kept_updates, migrated
from linkwalk_loader.workspace import Workspace

BATCH = 10_000


def export_live(database: Database, kb: str, path: Path) -> Generation:
    """Write the file. Servers go on answering meanwhile, and other loaders of the knowledge base are refused."""
    if not path.parent.is_dir() or (path.exists() and path.stat().st_size and not is_export(path)):
        raise InvalidInput(f"{path} must be a new file or an earlier export, in a folder that exists")
    with locked(database, kb) as generations, progress_bars() as bars:
        workspace = Workspace(generations, bars)
        for update in kept_updates(database, kb):
            migrated(update, generations.live(), database, workspace)
        manifest, progress = manifest_of(generations), workspace.progress
        ids = all_nodes(database, manifest.generation)
        with drafting(path) as draft, zipfile.ZipFile(draft, "w") as archive:
            if not path.exists():
                draft.chmod(0o600)  # it holds what the database keeps behind a password
            archive.writestr(MANIFEST, manifest.model_dump_json(), zipfile.ZIP_DEFLATED)
            for name, columns, read in ((NODES, NODE_COLUMNS, _nodes), (EDGES, EDGE_COLUMNS, _edges)):
                with (
                    progress.stage(f"Writing {name.removesuffix('.parquet')}", len(ids)) as advance,
                    archive.open(name, "w", force_zip64=True) as file,
                    pq.ParquetWriter(file, columns, compression="zstd") as writer,
                ):
                    for table in read(database, manifest.generation, ids, advance):
                        writer.write_table(table)
    return manifest.generation


def manifest_of(generations: Generations) -> Manifest:
    """Return all that an export holds beside its nodes and edges."""
    database, kb = generations.database, generations.kb
    with database.transaction(write=True) as transaction:  # a follower may lag behind
        return Manifest(
            generation=without_paths(generations.live()),
            rules_format=rules.FORMAT,
            rules=rules.read_rules(transaction, kb),
            updates=kept_updates(database, kb),
            ranking=next((stored for (stored,) in transaction.rows("read/ranking", kb=kb)), None),
        )


def _nodes(
    database: Database, generation: Generation, ids: Ints, advance: Callable[[int], None]
) -> Iterator[pa.Table]:
    kinds = {label: kind for kind, label in LABELS.items()}
    for part in np.split(ids, range(BATCH, len(ids), BATCH)):
        found = database.rows("export/nodes", ids=part.tolist(), names=NODE_COLUMNS.names[1:])
        rows = [
            [next(kinds[label] for label in labels if label in kinds), *values] for labels, values in found
        ]
        columns = dict(zip(NODE_COLUMNS.names, zip(*rows, strict=True), strict=True))
        public = ([cell.stored() for cell in public_cells(cells)] or None for cells in columns["attributes"])
        yield pa.table(columns | {"attributes": list(public)}, schema=NODE_COLUMNS)
        advance(len(part))


def _edges(
    database: Database, generation: Generation, ids: Ints, advance: Callable[[int], None]
) -> Iterator[pa.Table]:
    for part in np.split(ids, range(BATCH, len(ids), BATCH)):
        found = database.rows("export/edges", generation.id, ids=part.tolist(), types=EDGE_TYPES)
        for kind, sources, targets, counts in found:
            columns = [[kind] * len(sources), ids.searchsorted(sources), ids.searchsorted(targets), counts]
            yield pa.table(columns, schema=EDGE_COLUMNS)
        advance(len(part))
