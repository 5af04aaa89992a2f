"""`loader import --update`: read, remove, add, and raise the revision."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from linkwalk.runtime.terminal import progress_bars
from linkwalk.store.connection import Database
from linkwalk.store.generation import Generation
from linkwalk.types.errors import InvalidInput
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.meanings import NODES, encode_nodes
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.updating.additions import add, live_classes
from linkwalk_loader.publishing.updating.change import Change, kept_updates, unpacked
from linkwalk_loader.publishing.updating.edit import MAX_CHANGES, Edit
from linkwalk_loader.publishing.updating.removals import remove
from linkwalk_loader.report import Report
from linkwalk_loader.sources.files import source_files
from linkwalk_loader.workspace import Workspace


def update_live(
    database: Database,
    sources: Sequence[Path],
    removals: Path | None,
    kb: str,
    language: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    preview: bool = False,
    keep: bool = False,
) -> tuple[Generation, Report]:
    """A preview does all the work, and then undoes it. What is kept is applied to each later generation too."""
    with locked(database, kb) as generations, progress_bars() as bars:
        live, workspace = generations.live(), Workspace(generations, bars)
        change = Change(source_files(sources, workspace.report), removals, language, columns or {})
        with database.transaction(write=True) as transaction:
            edit = Edit(transaction, live)
            live = _apply(edit, change, workspace, strict=True)
            workspace.report.changes, workspace.report.removed = edit.counts, edit.removed
            if preview:
                transaction.roll_back()
                return live, workspace.report
            if keep:
                transaction.rows("update/keep", properties=(stored := change.stored(kb)))
                live = replace(live, kept=(*live.kept, stored["id"]))
            _record(edit, live, generations)
        return generations.settle(live), workspace.report


def replay(generation: Generation, generations: Generations, workspace: Workspace) -> Generation:
    """Applies the kept updates that a generation has not had. One that no longer fits gives a warning."""
    for stored in kept_updates(generations.database, generations.kb):
        if stored["id"] in generation.kept:
            continue
        names = ", ".join(stored["names"])
        try:
            with TemporaryDirectory() as folder, generations.database.transaction(write=True) as transaction:
                edit = Edit(transaction, generation)
                updated = _apply(edit, unpacked(stored, Path(folder)), workspace, strict=False)
                _record(edit, updated := replace(updated, kept=(*updated.kept, stored["id"])), generations)
        except InvalidInput as error:
            cause = str(error).removesuffix("; nothing was changed")
            workspace.report.warnings.append(
                f"the kept update {stored['id']} ({names}) no longer fits: {cause}"
            )
        else:
            generation = generations.settle(updated)
            workspace.report.notes.append(f"Applied the kept update {stored['id']} ({names})")
    return generation


def roll_back(database: Database, kb: str) -> tuple[Generation, Report]:
    with locked(database, kb) as generations, progress_bars() as bars:
        workspace = Workspace(generations, bars)
        previous = replay(generations.previous(), generations, workspace)
        generations.switch(previous)
        return previous, workspace.report


def _apply(edit: Edit, change: Change, workspace: Workspace, *, strict: bool) -> Generation:
    live = edit.generation
    if change.removals:
        remove(edit, change.removals, strict=strict)
    if change.files:
        live = _add_sources(edit, change.files, workspace, change.language or live.language, change.columns)
    counts = {name: getattr(live, name) + difference for name, difference in edit.counts.items()}
    if counts.get("entities") == 0:
        raise InvalidInput(f"this update would leave {live.kb!r} empty; use `loader drop` for that")
    return replace(live, **counts, revision=live.revision + 1, settled=False)


def _record(edit: Edit, live: Generation, generations: Generations) -> None:
    changed = edit.value("update/list_changes", id=live.id, revision=live.revision, ids=list(edit.touched))
    for start in range(0, len(changed) if live.encoder else 0, NODES):
        encode_nodes(edit.rows, live, changed[start : start + NODES])
    edit.transaction.rows("load/save_generation", properties=asdict(live))
    generations.check_lock()


def _add_sources(
    edit: Edit, files: Sequence[Path], workspace: Workspace, language: str, columns: Mapping[str, str]
) -> Generation:
    live = edit.generation
    with workspace.read(files, language, columns) as graph, workspace.stage("Updating"):
        if graph.count("staged") > MAX_CHANGES:
            raise InvalidInput(
                f"an update holds at most {MAX_CHANGES:,} facts; import the whole source instead"
            )
        spellings = graph.spellings()
        known = [one for one, page in zip(spellings, edit.find(spellings), strict=True) if page]
        graph.build_pages(language, known, live_classes=live_classes(edit, graph.parents()))
        graph.build_links()
        subclasses = sorted({*live.subclasses, *map(" ".join, graph.subclasses())})
        ontology = Ontology(pair.partition(" ")[::2] for pair in subclasses)
        add(edit, graph, ontology)
        return replace(
            live,
            columns=tuple(sorted({*live.columns, *graph.columns()})),
            subclasses=tuple(subclasses),
            types=tuple(sorted({*live.types, *graph.types(ontology)})),
        )
