"""Finds the extract of a generation on disk, or reads it from Neo4j.

An extract holds all that a request needs and that does not depend on the document. It can be deleted at any time.
"""

import atexit
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from filelock import FileLock

from linkwalk.kb.columns import Layer
from linkwalk.kb.indexing import has_current_vectors, learned_facts, write_base, write_patch
from linkwalk.kb.kinds import KB_KINDS
from linkwalk.kb.mapped.layers import FileWriter, open_layer
from linkwalk.kb.neo4j.connection import REQUEST, Database, Transaction
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.rows import Batch, Rows, page_row
from linkwalk.kb.schema import Entities, Pages
from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.home import home, private_folder
from linkwalk.runtime.parallel import in_background, in_parallel
from linkwalk.text.language import language_of
from linkwalk_client.errors import SetupError, Unavailable

FORMAT = 5  # part of the folder's name, so another version's extract is never opened
NODES = 20_000  # in one query
PATCH_NODES = 200_000  # past this many changed nodes, or this share of all, the extract is read anew
PATCH_SHARE = 0.02
UNPATCHED_NODES = 50_000  # an extract this small is read anew after every update, which takes a second or two


@dataclass(frozen=True)
class Extract:
    """A generation's pages and entities, as columns in mapped files.

    `learned` holds the fields of `About` that were learned from the whole generation. `scope` is the state of the
    generation that it shows, or None if that changed while it was read.
    """

    pages: Pages
    entities: Entities
    learned: dict[str, Any]
    scope: object

    @classmethod
    def of(
        cls, base: Layer, about: dict[str, Any], patch: Layer | None, scope: object, language: str
    ) -> Self:
        """Return the extract of a base and of its patch."""
        return cls(
            Pages(base, patch),
            Entities(base, patch),
            learned_facts(base, about, language_of(language)),
            scope,
        )


class ExtractCache:
    """Keeps each knowledge base's latest extracts open. Processes that share a home share the files."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._open: dict[str, dict[tuple[str, int, str, bool], Future[Extract]]] = {}
        self._lock = threading.Lock()
        self._process = os.getpid()

    def opening(self, generation: Generation) -> Future[Extract]:
        """Begin to open a generation's extract.

        The work goes on when its caller gives up, so that a later call finds it done.
        """
        with self._lock:
            if self._process != os.getpid():  # a fork has none of the threads
                self._open, self._process = {}, os.getpid()
            held = self._open.setdefault(generation.kb, {})
            future = held.pop(generation.scope, None)
            if future is None or (future.done() and not _shows(future, generation)):
                future = in_background(lambda: extract_of(self._database, generation))
            held[generation.scope] = future
            for scope in list(held)[:-2]:
                del held[scope]
            return future

    def forget_deleted(self) -> None:
        """Close and delete the extracts of generations that no longer exist."""
        existing = remove_stale(self._database)
        with self._lock:
            for held in self._open.values():
                for scope in [scope for scope in held if scope[0] not in existing]:
                    del held[scope]


def _shows(opened: Future[Extract], generation: Generation) -> bool:
    return not opened.exception() and opened.result().scope == generation.scope


class _History(NamedTuple):
    """A generation as it is now, and the id of each revision that it has had."""

    now: Generation
    revision_ids: dict[int, str]

    @classmethod
    def read(cls, transaction: Transaction, generation_id: str) -> "_History":
        for properties, changes in transaction.rows("extract/history", id=generation_id):
            now = Generation.from_properties(properties)
            return cls(now, {0: "", **dict(changes), now.revision: now.revision_id})
        raise Unavailable(f"generation {generation_id} was deleted while it was being read; try again")


def extract_of(
    database: Database, generation: Generation, advance: Callable[[int], None] | None = None
) -> Extract:
    """Open the extract of the generation's latest revision, reading from Neo4j whatever the disk lacks."""
    with _locked(database, generation) as (folder, transaction):
        history = _History.read(transaction, generation.id)
        if found := _patched(database, transaction, history, folder):
            return found
        now = history.now
        return _rebuilt(
            transaction, now, folder, read_nodes(database, now, all_nodes(database, now), advance)
        )


def write_extract(database: Database, generation: Generation, batches: Iterable[Batch]) -> Extract:
    """Write a new generation's extract from the nodes that its loader still holds, in the order of their ids."""
    with _locked(database, generation) as (folder, transaction):
        return _rebuilt(transaction, _History.read(transaction, generation.id).now, folder, batches)


@contextmanager
def _locked(database: Database, generation: Generation) -> Iterator[tuple[Path, Transaction]]:
    """Yield a generation's folder, which no other process writes meanwhile."""
    folder = _folder(database, generation)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"), database.transaction(tag=REQUEST) as transaction:
            remove_stale(database)
            yield folder, transaction
    except OSError as error:
        raise SetupError(
            f"cannot keep an extract in {folder} ({error}); check LINKWALK_HOME and its disk"
        ) from error


def _patched(database: Database, transaction: Transaction, history: _History, folder: Path) -> Extract | None:
    """Open the base that is on disk, with the nodes that later updates have changed. Return None if it is no use."""
    now = history.now
    if not (opened := open_layer(folder / "base")):
        return None
    layer, about = opened
    if not has_current_vectors(about, language_of(now.language)):
        return None
    _, revision, revision_id, _ = about["scope_after"]
    if history.revision_ids.get(revision) != revision_id:  # a restored backup has undone what the base shows
        return None
    _, revision, _, settled = about["scope_before"]
    whole_revision = revision if settled else revision - 1
    if whole_revision == now.revision:
        return Extract.of(layer, about, None, now.scope, now.language)
    patch = open_layer(folder / "patch")
    if not patch or _scope_of(patch[1]) != now.scope:
        listed = transaction.rows("extract/changes", id=now.id, after=whole_revision, to=now.revision)
        changed = np.unique(np.array([node for (ids,) in listed for node in ids], np.int64))
        is_listed = len(listed) == now.revision - whole_revision  # the first release listed nothing
        if (
            not is_listed
            or now.pages <= UNPATCHED_NODES
            or len(changed) > min(PATCH_NODES, PATCH_SHARE * now.pages)
        ):
            return None
        batches = read_nodes(database, now, changed)
        patch = _replace(
            folder / "patch",
            transaction,
            now,
            lambda to: write_patch(
                to, rows_of(now), batches, changed, KB_KINDS[about["holds"]], Entities(layer)
            ),
        )
    return Extract.of(layer, about, patch[0], _scope_of(patch[1]), now.language)


def _rebuilt(transaction: Transaction, now: Generation, folder: Path, batches: Iterable[Batch]) -> Extract:
    shutil.rmtree(folder / "patch", ignore_errors=True)
    layer, about = _replace(
        folder / "base", transaction, now, lambda to: write_base(to, rows_of(now), batches, now.holds)
    )
    return Extract.of(layer, about, None, _scope_of(about), now.language)


def rows_of(generation: Generation) -> Rows:
    """Return what turns a generation's nodes into columns."""
    language = language_of(generation.language)
    return Rows(
        language,
        generation.dimensions,
        generation.encoder_dimensions,
        generation.encoded_names,
        generation.word_vectors,
    )


def _scope_of(about: dict[str, Any]) -> tuple[object, ...] | None:
    return tuple(about["scope_before"]) if about["scope_before"] == about["scope_after"] else None


def forget(database: Database, generation: Generation) -> None:
    """Delete a generation's extract."""
    shutil.rmtree(_folder(database, generation))


def _folder(database: Database, generation: Generation) -> Path:
    return _root(database) / f"{generation.id}-{FORMAT}"


def remove_stale(database: Database) -> set[str]:
    """Delete the extracts of deleted generations and of older formats, and return the generations that exist.

    A process that has an extract mapped can still read it.
    """
    folders = list(_root(database).glob("*-*"))
    existing = {generation for (generation,) in database.stream("read/generation_ids")}
    for folder in folders:
        generation, _, version = folder.name.rpartition("-")
        if generation not in existing or (version.isdecimal() and int(version) < FORMAT):
            shutil.rmtree(folder, ignore_errors=True)
    return existing


def _replace(
    folder: Path,
    transaction: Transaction,
    generation: Generation,
    write: Callable[[FileWriter], dict[str, Any] | None],
) -> tuple[Layer, dict[str, Any]]:
    """Write a layer into the folder, noting whether an update came meanwhile, which it may then show in part."""
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    writer = FileWriter(draft)
    about = write(writer) or {}
    about |= {
        "scope_before": generation.scope,
        "scope_after": _History.read(transaction, generation.id).now.scope,
    }
    writer.finish(**about)
    layer = writer.written()
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
    return layer, about


def all_nodes(database: Database, generation: Generation) -> Ints:
    """Return the ids of a generation's nodes, in rising order."""
    parts = [np.array(ids, np.int64) for _, ids in database.stream("read/page_ids", generation.id, fetch=1)]
    return np.sort(np.concatenate([np.zeros(0, np.int64), *parts]))


def read_nodes(
    database: Database, generation: Generation, nodes: Ints, advance: Callable[[int], None] | None = None
) -> Iterator[Batch]:
    """Read from Neo4j what an extract holds of some nodes."""

    def read(start: int) -> Batch:
        ids = nodes[start : start + NODES].tolist()
        with database.transaction(tag=REQUEST) as transaction:
            pages, entities = (
                transaction.rows(f"extract/{table}", generation.id, ids=ids)[0][0]
                for table in ("pages", "entities")
            )
        if advance:
            advance(len(ids))
        return rows_of(generation).batch(list(starmap(page_row, pages)), entities)

    return in_parallel(read, range(0, len(nodes), NODES), 2)


def _root(database: Database) -> Path:
    """Return the folder of this database's extracts. Node ids hold for one database alone."""
    folder = home() / "extracts"
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    ((database_id,),) = database.stream("read/database_id")
    return (private_folder(folder) if os.access(existing, os.W_OK) else _scratch()) / str(database_id)[:16]


@cache
def _scratch() -> Path:
    """Return a temporary folder, for a process whose home is read-only."""
    folder = tempfile.mkdtemp(prefix="linkwalk-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
