"""`loader import --update`: read, remove, add, and raise the revision."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from linkwalk.runtime.terminal import progress_bars
from linkwalk.store.connection import Database
from linkwalk.store.generation import Generation
from linkwalk.types.errors import InvalidInput
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.meanings import NODES, encode_nodes
from linkwalk_loader.publishing.generations import locked
from linkwalk_loader.publishing.updating.additions import add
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
) -> tuple[Generation, Report]:
    """A preview does all the work, and then undoes it."""
    with locked(database, kb) as generations, progress_bars() as bars:
        live, workspace = generations.live(), Workspace(generations, bars)
        with database.transaction(write=True) as transaction:
            edit = Edit(transaction, live)
            if removals:
                remove(edit, removals)
            if sources:
                live = _add_sources(
                    edit,
                    source_files(sources, workspace.report),
                    workspace,
                    language or live.language,
                    columns or {},
                )
            counts = {name: getattr(live, name) + change for name, change in edit.counts.items()}
            if counts.get("entities") == 0:
                raise InvalidInput(f"this update would leave {kb!r} empty; use `loader drop` for that")
            live = replace(live, **counts, revision=live.revision + 1, settled=False)
            workspace.report.changes, workspace.report.removed = edit.counts, edit.removed
            if preview:
                transaction.roll_back()
                return live, workspace.report
            changed = edit.value(
                "update/list_changes", id=live.id, revision=live.revision, ids=list(edit.touched)
            )
            for start in range(0, len(changed) if live.encoder else 0, NODES):
                encode_nodes(edit.rows, live, changed[start : start + NODES])
            transaction.rows("load/save_generation", properties=asdict(live))
            generations.check_lock()
        return generations.settle(live), workspace.report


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
        graph.build_pages(
            language, [one for one, page in zip(spellings, edit.find(spellings), strict=True) if page]
        )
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
