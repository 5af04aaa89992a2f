"""`loader import --update`: read, remove, add, and raise the revision."""

import json
import secrets
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from linkwalk.files.pipes import rereadable
from linkwalk.kb.base import entities_named
from linkwalk.kb.identity import Reference, what_became_of
from linkwalk.kb.neo4j.catalog import Catalog
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.directory import GenerationDirectory
from linkwalk.kb.neo4j.extracts import PATCH_NODES, extract_of
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.rules import follow_rules
from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.terminal import progress_bars
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Entity
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.meanings import NODES, encode_nodes
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.updating.additions import add, live_classes
from linkwalk_loader.publishing.updating.change import Change, read_facts, read_removal_rows
from linkwalk_loader.publishing.updating.edit import Edit
from linkwalk_loader.publishing.updating.merges import merge, read_merges
from linkwalk_loader.publishing.updating.removals import remove
from linkwalk_loader.publishing.updating.stored import StoredUpdate, migrated, stored_updates
from linkwalk_loader.report import Report
from linkwalk_loader.sources.files import source_files
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.workspace import Workspace

SHOWN_LOST = 5


def update_live(
    database: Database,
    sources: Sequence[Path],
    removals: Path | None,
    kb: str,
    language: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    merges: Path | None = None,
    safe_merges: bool = False,
    preview: bool = False,
    keep: bool = False,
) -> tuple[Generation, Report]:
    """Change the live generation. A preview does all the work, and then undoes it.

    `merges` is a reviewed answer of `linkwalk duplicates`. With `keep` the update is applied to each later generation
    too, and otherwise only to one that a rollback restores.
    """
    with locked(database, kb) as generations, progress_bars() as bars, ExitStack() as opened:
        workspace = Workspace(generations, bars)
        live = _with_kind(generations.live(), generations)
        committed = GenerationDirectory(database, live.id)
        files = opened.enter_context(source_files(sources, workspace.report))
        removals = removals and opened.enter_context(rereadable(removals))
        change = Change(
            read_facts(files, language or live.language, columns or {}, workspace),
            read_removal_rows(removals),
            read_merges(merges, committed, safe=safe_merges) if merges else (),
            language,
        )
        stored = None
        if keep or generations.find("previous"):
            names = [path.name for path in (*files, removals, merges) if path]
            stored = StoredUpdate.of(change, names, kb, temporary=not keep)
        merged = _entities_of(change.merges, database, kb) if live.graph else []
        with database.transaction(write=True) as transaction:
            edit = Edit(transaction, live)
            live = _apply(edit, change, workspace, strict=True)
            workspace.report.changes = edit.counts
            workspace.report.removed = edit.removed
            if preview:
                transaction.roll_back()
                return live, workspace.report
            follow_rules(transaction, kb, edit.directory, committed)
            live = _record(edit, live, stored, generations)
        live = generations.settle(live)
        if merged and keep:
            from linkwalk.annotating.same_as import write_merges

            workspace.report.notes.append(
                f"Wrote {write_merges(database, live, merged):,} SAME_AS into your graph"
            )
        return live, workspace.report


def _entities_of(
    pairs: Sequence[tuple[str, str]], database: Database, kb: str
) -> list[tuple[Entity, Entity]]:
    if not pairs:
        return []
    with closing(Catalog(database.settings, 0, 1)) as catalog, catalog.open(kb, Deadline()) as opened:
        olds, kepts = (entities_named(opened, uris) for uris in zip(*pairs, strict=True))
    return [(old, kept) for old, kept in zip(olds, kepts, strict=True) if old and kept and old != kept]


def replay(
    updates: Sequence[StoredUpdate], generation: Generation, generations: Generations, workspace: Workspace
) -> Generation:
    """Apply those of the updates that a generation has not had. One that no longer fits gives a warning."""
    report, database = workspace.report, generations.database
    for update in updates:
        if update.id in generation.kept:
            continue
        title = f"the {'' if update.temporary else 'kept '}update {update.id} ({', '.join(update.names)})"
        live = next(iter(generations.find("live")), generation)
        try:
            update = migrated(update, live, database, workspace)
            with database.transaction(write=True) as transaction:
                edit = Edit(transaction, generation)
                before = GenerationDirectory(transaction, live.id)
                edit.recall(update.amended(), json.loads(update.creates), before, generations.taken)
                losses = _losses(edit)
                updated = _apply(edit, update.change(), workspace, strict=False)
                updated = _record(edit, updated, update, generations)
        except InvalidInput as error:
            report.warnings.append(f"{title} no longer fits, and was left out: {error}")
            continue
        generation = generations.settle(updated)
        generations.taken.update(edit.lost & edit.creates.keys())
        report.notes.append(f"Applied {title}")
        if losses:
            report.warnings.append(f"{title} leaves out what it says of {len(edit.lost):,} pages: {losses}")
    return generation


def _losses(edit: Edit) -> str:
    """Say what has become of the first few pages that an update can no longer find."""
    uris = sorted(edit.lost)[:SHOWN_LOST]
    labels_then = edit.creates | edit.amends
    return "; ".join(
        what_became_of(Reference(uri, labels_then[uri]), labels)
        for uri, labels in zip(uris, edit.directory.labels_of(uris), strict=True)
    )


def roll_back(database: Database, kb: str) -> tuple[Generation, Report]:
    """Make the previous generation live again, with the updates that the live one has had since its import."""
    with locked(database, kb) as generations, progress_bars() as bars:
        workspace = Workspace(generations, bars)
        previous = generations.previous()
        live = generations.live()
        if updates := stored_updates(database, kb):
            previous = replay(updates, _with_kind(previous, generations), generations, workspace)
        if not live.recipe and live.revision > len(live.kept):
            workspace.report.warnings.append(
                f"generation {live.id} has updates that an earlier linkwalk did not store; apply those again"
            )
        generations.switch(previous)
        return previous, workspace.report


def _with_kind(generation: Generation, generations: Generations) -> Generation:
    """Migrate a generation that does not say what it holds, before an update can make that look different."""
    if not generation.holds:
        generation = replace(
            generation, holds=extract_of(generations.database, generation).learned["holds"].name
        )
        generations.save(generation)
    return generation


def _apply(edit: Edit, change: Change, workspace: Workspace, *, strict: bool) -> Generation:
    live = edit.generation
    if change.removals:
        remove(edit, change.removals, strict=strict)
    if change.merges:
        merge(edit, change.merges, strict=strict)
    if len(change.facts):
        live = _add_facts(edit, change, workspace)
    counts = {name: getattr(live, name) + difference for name, difference in edit.counts.items()}
    if counts.get("entities") == 0:
        raise InvalidInput(f"this update would leave {live.kb!r} empty; use `loader drop` for that")
    return replace(
        live, **counts, revision=live.revision + 1, revision_id=secrets.token_hex(8), settled=False
    )


def _record(
    edit: Edit, live: Generation, update: StoredUpdate | None, generations: Generations
) -> Generation:
    if update:
        pages = {"amends": edit.amends, "creates": edit.creates, "lost": sorted(edit.lost)}
        encoded: dict[str, Any] = {name: json.dumps(value) for name, value in pages.items()}
        replace(update, **encoded).save(edit.transaction)
        live = replace(live, kept=(*live.kept, update.id))
    changed = edit.value(
        "update/list_changes",
        id=live.id,
        revision=live.revision,
        revision_id=live.revision_id,
        ids=list(edit.touched),
        most=PATCH_NODES + 1,
    )
    for start in range(0, len(changed) if live.encoder else 0, NODES):
        encode_nodes(edit.rows, live, changed[start : start + NODES])
    edit.transaction.rows("load/save_generation", properties=asdict(live))
    generations.lock.check()
    return live


def _add_facts(edit: Edit, change: Change, workspace: Workspace) -> Generation:
    live = edit.generation
    language = change.language or live.language
    with (
        TemporaryDirectory(dir=workspace.folder) as scratch,
        workspace.read((), [[change.facts]], Reading(workspace.report, Path(scratch))) as graph,
        workspace.progress.stage("Updating"),
    ):
        graph.leave_out(edit.lost)
        spellings = graph.spellings()
        known = [uri for uri, page in zip(spellings, edit.note_pages(spellings), strict=True) if page]
        graph.build_pages(language, known, live_classes=live_classes(edit, graph.parents()))
        links = graph.build_links()
        subclasses = sorted({*live.subclasses, *map(" ".join, graph.subclasses())})
        ontology = Ontology(pair.partition(" ")[::2] for pair in subclasses)
        add(edit, graph, links, ontology)
        return replace(
            live,
            columns=tuple(sorted({*live.columns, *graph.columns()})),
            subclasses=tuple(subclasses),
            types=tuple(sorted({*live.types, *graph.types(ontology)})),
        )
