"""Finds the extract of a generation's revision on disk, or reads it from Neo4j."""

import atexit
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from linkwalk.runtime.home import home
from linkwalk.runtime.parallel import in_background, in_parallel
from linkwalk.store.connection import REQUEST, Database
from linkwalk.store.extract import FORMAT
from linkwalk.store.extract.building import Batch, write_base, write_patch
from linkwalk.store.extract.columns import MANIFEST, open_layer
from linkwalk.store.extract.rows import PageRow
from linkwalk.store.extract.tables import Extract
from linkwalk.store.generation import Generation
from linkwalk.types.arrays import Ints
from linkwalk.types.errors import SetupError

NODES = 20_000  # in one query
PATCH_NODES = 200_000  # past this, updates are folded into a new base


class Shelf:
    """Keeps each knowledge base's latest extracts open. Processes that share a home share the files."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._open: dict[str, dict[object, Future[Extract]]] = {}
        self._lock = threading.Lock()
        self._process = os.getpid()

    def opening(self, generation: Generation) -> Future[Extract]:
        """The work goes on when its caller gives up, so that a later call finds it done."""
        with self._lock:
            if self._process != os.getpid():  # a fork has none of the threads
                self._open, self._process = {}, os.getpid()
            held = self._open.setdefault(generation.kb, {})
            future = held.pop(generation.scope, None)
            if future is None or (future.done() and future.exception()):
                future = in_background(lambda: extract_of(self._database, generation))
            held[generation.scope] = future
            for scope in list(held)[:-2]:
                del held[scope]
            return future


def extract_of(
    database: Database, generation: Generation, advance: Callable[[int], None] | None = None
) -> Extract:
    """The newest base that is on disk, patched with the nodes that later updates have listed."""
    folder = _folder(database, generation)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"), database.transaction(tag=REQUEST) as transaction:
            bases = [int(path.parent.name[5:]) for path in folder.glob(f"base-*/{MANIFEST}")]
            revision, changed = max(bases, default=-1), np.zeros(0, np.int64)
            if 0 <= revision < generation.revision:
                listed = transaction.rows(
                    "extract/changes", id=generation.id, after=revision, to=generation.revision
                )
                changed = np.unique(np.array([node for (ids,) in listed for node in ids], np.int64))
                # An older loader lists nothing.
                if len(listed) < generation.revision - revision or len(changed) > PATCH_NODES:
                    revision = -1
            if revision < 0:
                revision = generation.revision
                batches = _read(database, generation, _all_nodes(database, generation), advance)
                _replace(
                    folder / f"base-{revision}", "[bp]*", lambda draft: write_base(draft, generation, batches)
                )
                remove_stale(database)
            layer, about = open_layer(folder / f"base-{revision}")
            base = Extract.of(layer, about)
            if revision >= generation.revision:
                return base
            patch = folder / f"patch-{generation.revision}-{int(generation.settled)}"
            if not patch.exists():
                batches = _read(database, generation, changed, None)
                _replace(
                    patch, "patch-*", lambda draft: write_patch(draft, generation, batches, changed, base)
                )
            return Extract.of(layer, about, open_layer(patch)[0])
    except OSError as error:
        raise SetupError(
            f"cannot keep an extract in {folder} ({error}); check LINKWALK_HOME and its disk"
        ) from error


def altered(
    database: Database,
    generation: Generation,
    extract: Extract,
    nodes: Ints,
    alter: Callable[[PageRow], PageRow | None],
) -> Extract:
    """The extract with some pages changed or left out, for this process alone."""
    base = replace(extract, pages=extract.pages.with_patch(None), entities=extract.entities.with_patch(None))
    changed = np.union1d(nodes, extract.pages.patch["changed"]) if extract.pages.patch else np.unique(nodes)
    batches = (
        ([row for page in pages if (row := alter(PageRow(*page)))], entities)
        for pages, entities in _read(database, generation, changed, None)
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_patch(Path(folder), generation, batches, changed, base)
        patch = open_layer(Path(folder))[0]
    return replace(base, pages=base.pages.with_patch(patch), entities=base.entities.with_patch(patch))


def forget(database: Database, generation: Generation) -> None:
    shutil.rmtree(_folder(database, generation))


def _folder(database: Database, generation: Generation) -> Path:
    return _root(database) / f"{generation.id}-{FORMAT}"


def remove_stale(database: Database) -> None:
    """Delete the extracts of generations that have gone. Whoever has one mapped can still read it."""
    folders = list(_root(database).glob("*-*"))
    kept = {found["id"] for found, _ in database.rows("load/generations")}
    for folder in folders:
        if folder.name.rpartition("-")[0] not in kept:
            shutil.rmtree(folder, ignore_errors=True)


def _replace(folder: Path, outdated: str, write: Callable[[Path], None]) -> None:
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    write(draft)
    for path in draft.iterdir():  # after a power cut, a folder that has its name is whole
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    for old in folder.parent.glob(outdated):
        shutil.rmtree(old, ignore_errors=True)
    draft.rename(folder)


def _all_nodes(database: Database, generation: Generation) -> Ints:
    parts = [np.array(ids, np.int64) for _, ids in database.stream("read/page_ids", generation.id, fetch=1)]
    return np.sort(np.concatenate([np.zeros(0, np.int64), *parts]))


def _read(
    database: Database, generation: Generation, nodes: Ints, advance: Callable[[int], None] | None
) -> Iterator[Batch]:
    def read(start: int) -> Batch:
        ids = nodes[start : start + NODES].tolist()
        with database.transaction(tag=REQUEST) as transaction:
            pages, entities = (
                transaction.rows(f"extract/{table}", generation.id, ids=ids)[0][0]
                for table in ("pages", "entities")
            )
        if advance:
            advance(len(ids))
        return pages, entities

    return in_parallel(read, range(0, len(nodes), NODES), 2)


def _root(database: Database) -> Path:
    """Node ids hold for one database alone, so each has its own folder."""
    folder = home() / "extracts"
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    return (folder if os.access(existing, os.W_OK) else _scratch()) / str(
        database.rows("read/database_id")[0][0]
    )[:16]


@cache
def _scratch() -> Path:
    """For a process whose home is read-only."""
    folder = tempfile.mkdtemp(prefix="linkwalk-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
