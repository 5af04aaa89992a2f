"""`loader import --update`: read, remove, add, and raise the revision."""

import json
import secrets
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from linkwalk.files.pipes import rereadable
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.extracts import PATCH_NODES, extract_of
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.runtime.terminal import progress_bars
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.meanings import NODES, encode_nodes
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.updating.additions import add, live_classes
from linkwalk_loader.publishing.updating.change import Change, StoredUpdate, stored_updates
from linkwalk_loader.publishing.updating.edit import MAX_CHANGES, Edit
from linkwalk_loader.publishing.updating.merges import merge
from linkwalk_loader.publishing.updating.removals import remove
from linkwalk_loader.report import Report
from linkwalk_loader.sources.files import source_files
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.workspace import Workspace

SHOWN_VANISHED = 5


def update_live(
    database: Database,
    sources: Sequence[Path],
    removals: Path | None,
    kb: str,
    language: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    merges: Path | None = None,
    preview: bool = False,
    keep: bool = False,
) -> tuple[Generation, Report]:
    """Change the live generation. A preview does all the work, and then undoes it.

    With `keep` the update is applied to each later generation too, and otherwise only to one that a rollback restores.
    """
    with locked(database, kb) as generations, progress_bars() as bars, ExitStack() as opened:
        workspace = Workspace(generations, bars)
        live = _with_holdings(generations.live(), generations)
        files = opened.enter_context(source_files(sources, workspace.report))
        removals = removals and opened.enter_context(rereadable(removals))
        change = Change(files, removals, language, columns or {}, merges)
        is_stored = keep or bool(generations.find("previous"))
        with database.transaction(write=True) as transaction:
            edit = Edit(transaction, live)
            live = _apply(edit, change, workspace, strict=True)
            workspace.report.changes, workspace.report.removed = edit.counts, edit.removed
            if preview:
                transaction.roll_back()
                return live, workspace.report
            stored = StoredUpdate.of(change, kb, temporary=not keep) if is_stored else None
            live = _record(edit, live, stored, generations)
        return generations.settle(live), workspace.report


def replay(
    updates: Sequence[StoredUpdate], generation: Generation, generations: Generations, workspace: Workspace
) -> Generation:
    """Apply those of the updates that a generation has not had. One that no longer fits gives a warning."""
    report = workspace.report
    for update in updates:
        if update.id in generation.kept:
            continue
        title = f"the {'' if update.temporary else 'kept '}update {update.id} ({', '.join(update.names)})"
        try:
            with TemporaryDirectory() as folder, generations.database.transaction(write=True) as transaction:
                edit = Edit(transaction, generation, json.loads(update.amends))
                updated = _apply(edit, update.unpack(Path(folder)), workspace, strict=False)
                updated = _record(edit, updated, update, generations)
        except InvalidInput as error:
            report.warnings.append(f"{title} no longer fits, and was left out: {error}")
            continue
        generation = generations.settle(updated)
        report.notes.append(f"Applied {title}")
        if gone := sorted(edit.vanished):
            listed = ", ".join(f"{uri} ({edit.amends[uri]})" for uri in gone[:SHOWN_VANISHED])
            report.warnings.append(
                f"{title} names {len(gone):,} pages that the source lacks, which stay out: {listed}"
            )
    return generation


def roll_back(database: Database, kb: str) -> tuple[Generation, Report]:
    """Make the previous generation live again, with the updates that the live one has had since its import."""
    with locked(database, kb) as generations, progress_bars() as bars:
        workspace = Workspace(generations, bars)
        previous = generations.previous()
        live = generations.live()
        if updates := stored_updates(database, kb):
            previous = replay(updates, _with_holdings(previous, generations), generations, workspace)
        if not live.recipe and live.revision > len(live.kept):
            workspace.report.warnings.append(
                f"generation {live.id} has updates that an earlier linkwalk did not store; apply those again"
            )
        generations.switch(previous)
        return previous, workspace.report


def _with_holdings(generation: Generation, generations: Generations) -> Generation:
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
    if change.files:
        live = _add_sources(edit, change.files, workspace, change.language or live.language, change.columns)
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
        update.save(edit.transaction, edit.amends)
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


def _add_sources(
    edit: Edit, files: Sequence[Path], workspace: Workspace, language: str, columns: Mapping[str, str]
) -> Generation:
    live = edit.generation
    with (
        TemporaryDirectory(dir=workspace.folder) as scratch,
        workspace.read(
            files, (), Reading(workspace.report, Path(scratch), language.lower(), columns)
        ) as graph,
        workspace.progress.stage("Updating"),
    ):
        if graph.count("staged") > MAX_CHANGES:
            raise InvalidInput(
                f"an update holds at most {MAX_CHANGES:,} facts; import the whole source instead"
            )
        edit.note_pages(graph.spellings())
        graph.leave_out(edit.vanished)
        spellings = graph.spellings()
        known = [one for one, page in zip(spellings, edit.find(spellings), strict=True) if page]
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
