"""`loader import EXPORT`: makes a new generation of an export, and switches to it with the export's rules."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from linkwalk.kb.kinds import KB_KINDS, NAMES
from linkwalk.kb.neo4j import rules
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.extracts import extract_of
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.own_graph import OwnGraph
from linkwalk.models.ranking import parsed_model, shipped_model
from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.terminal import progress_bars
from linkwalk.text.encoder import encoder_of
from linkwalk_client.errors import InvalidInput, SetupError
from linkwalk_loader.embedding.meanings import set_name_meanings
from linkwalk_loader.exports.archive import EDGES, NODES, Archive, Manifest, damaged, opened
from linkwalk_loader.exports.exporting import BATCH, manifest_of
from linkwalk_loader.exports.paths import with_paths
from linkwalk_loader.progress import Progress
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.nodes import ANCHOR_OF, EDGE_TYPES, LABELS, create_edges, fill_nodes
from linkwalk_loader.publishing.updating import stored
from linkwalk_loader.publishing.writer import EDGE_BATCH, await_indexes, start_indexes
from linkwalk_loader.recipe import Recipe
from linkwalk_loader.report import Report


def restore(database: Database, kb: str, path: Path, *, force: bool = False) -> tuple[Generation, Report]:
    """Import an export. It needs no GDS, since the ranks and embeddings come with it."""
    report = Report()
    with opened(path) as archive, locked(database, kb) as generations, progress_bars() as bars:
        manifest, progress = archive.manifest, Progress(bars)
        manifest.generation = with_paths(manifest.generation, path, generations.find("live"))
        _check_readable(path, manifest)
        if not _is_consistent(archive):
            raise damaged(path)
        if not force:
            generations.check_size(manifest.generation.entities)
            _check_nothing_is_lost(generations, manifest)
        generations.remove_unused()
        generation = _as_new(manifest.generation, generations.new(), report)
        generations.save(generation)
        ids = _write_nodes(archive, database, generation, progress)
        start_indexes(database, generation.id)
        _write_edges(archive, database, ids, progress)
        with progress.stage("Extracting", generation.pages) as advance:
            report.holds = extract_of(database, generation, advance).learned["holds"].name
        with progress.stage("Indexing"):
            await_indexes(database, generation.id)
            if generation.encoded_names:
                database.rows("load/create_meaning_index", generation.id)
                database.rows("load/await_index", generation.id, index="meaning")
        generations.check_whole(generation)
        generations.lock.check()
        with database.transaction(write=True) as transaction:
            transaction.rows("load/switch", generation=generation.id)
            transaction.rows(
                "export/own_work",
                kb=kb,
                rules=json.dumps(manifest.rules),
                format=manifest.rules_format,
                ranking=manifest.ranking,
                updates=[asdict(replace(update, kb=kb)) for update in manifest.updates],
            )
        generations.remove_unused()
    return generation, report


def _check_readable(path: Path, manifest: Manifest) -> None:
    """Raise the error that any later use of a newer or broken part would."""
    generation = manifest.generation
    generation.check_readable()
    if manifest.rules_format > rules.FORMAT or any(
        update.format > stored.FORMAT for update in manifest.updates
    ):
        raise SetupError(f"{path} has rules or updates of a newer linkwalk; upgrade linkwalk")
    Recipe.of(generation)
    if generation.text_encoder:
        encoder_of(generation.text_encoder)
    if generation.graph:
        OwnGraph.from_stored(generation.graph)
    if manifest.ranking:
        shipped = shipped_model(KB_KINDS.get(generation.holds, NAMES).model)
        parsed_model(manifest.ranking, f"the ranking in {path}", shipped)


def _is_consistent(archive: Archive) -> bool:
    count = archive.count(NODES)
    kinds = (set(pc.unique(batch[0]).to_pylist()) for batch in archive.batches(NODES, EDGE_BATCH, ["kind"]))
    if count != archive.manifest.generation.pages or not all(of_kind <= LABELS.keys() for of_kind in kinds):
        return False
    for batch in archive.batches(EDGES, EDGE_BATCH):
        ends = np.append(batch["source"].fill_null(-1), batch["target"].fill_null(-1))
        if (
            not set(pc.unique(batch["type"]).to_pylist()) <= set(EDGE_TYPES)
            or ((ends < 0) | (ends >= count)).any()
        ):
            return False
    return True


def _check_nothing_is_lost(generations: Generations, manifest: Manifest) -> None:
    if not generations.find("live"):
        return
    own = manifest_of(generations)
    lost = {
        "rules": {rule[:3] for rule in own.rules} - {rule[:3] for rule in manifest.rules},
        "kept updates": {update.id for update in own.updates} - {update.id for update in manifest.updates},
        "a stored ranking": own.ranking not in (None, manifest.ranking),
    }
    if names := [name for name, is_lost in lost.items() if is_lost]:
        raise InvalidInput(
            f"{generations.kb!r} has {' and '.join(names)} that the export lacks; import it under another --kb, "
            "or pass --force to replace them. Nothing was changed"
        )


def _as_new(exported: Generation, new: Generation, report: Report) -> Generation:
    """Return the exported generation under a new id. Its recipe may not name code for a refresh to run."""
    recipe = exported.recipe
    if recipe and ":" in (settings := Recipe.of(exported)).embedder:
        recipe = replace(settings, embedder=Recipe.embedder).stored()
        report.warnings.append(
            f"a refresh will not run the export's embedder {settings.embedder!r} unless you name it"
        )
    return replace(
        exported,
        kb=new.kb,
        id=new.id,
        created=new.created,
        revision=new.revision,
        revision_id=new.revision_id,
        corrections="",
        recipe=recipe,
    )


def _write_nodes(archive: Archive, database: Database, generation: Generation, progress: Progress) -> Ints:
    """Write the nodes so that their ids rise as they did, since ties between candidates go by that order."""
    with progress.stage("Writing pages", generation.pages) as advance:
        ids = np.sort(np.concatenate(list(_blank_nodes(database, generation))))
        done = 0
        for batch in archive.batches(NODES, BATCH):
            batch_ids = ids[done : done + len(batch)]
            done += len(batch)
            for kind in pc.unique(batch["kind"]).to_pylist():
                chosen = pc.equal(batch["kind"], kind).to_numpy(zero_copy_only=False)
                properties = batch.drop_columns("kind").filter(chosen).to_pydict()
                fill_nodes(database.rows, generation.id, kind, batch_ids[chosen].tolist(), properties)
            if generation.encoded_names:
                meanings = dict(zip(batch_ids.tolist(), batch["name_meaning"].to_pylist(), strict=True))
                set_name_meanings(
                    database.rows, {node: meaning for node, meaning in meanings.items() if meaning}
                )
            advance(len(batch))
    return ids


def _blank_nodes(database: Database, generation: Generation) -> Iterator[Ints]:
    for start in range(0, generation.pages, EDGE_BATCH):
        count = min(EDGE_BATCH, generation.pages - start)
        yield np.array(database.rows("export/blank_nodes", generation.id, count=count)[0][0], np.int64)


def _write_edges(archive: Archive, database: Database, ids: Ints, progress: Progress) -> None:
    with progress.stage("Writing links", archive.count(EDGES)) as advance:
        for batch in archive.batches(EDGES, EDGE_BATCH):
            for kind in pc.unique(batch["type"]).to_pylist():
                _, sources, targets, counts = batch.filter(pc.equal(batch["type"], kind)).columns
                properties = {"count": counts.fill_null(0).to_numpy()} if kind == ANCHOR_OF else {}
                create_edges(
                    database.rows, kind, ids[sources.to_numpy()], ids[targets.to_numpy()], **properties
                )
            advance(len(batch))
