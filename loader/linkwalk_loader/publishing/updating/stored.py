"""Stores an update, so that it can be applied to another generation."""

import io
import json
import secrets
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from linkwalk.files.spreadsheets import as_written
from linkwalk.files.table import open_table
from linkwalk.kb.identity import Reference
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.directory import GenerationDirectory
from linkwalk.kb.neo4j.generation import Generation
from linkwalk_client.errors import InvalidInput, NotFound, SetupError
from linkwalk_loader.publishing.updating.change import Change, read_facts, read_removal_rows
from linkwalk_loader.workspace import Workspace

FORMAT = 4
STORED_BYTES = 64 * 2**20  # once compressed
_FACTS, _ROWS = "facts.parquet", "rows.json"


@dataclass(frozen=True)
class StoredUpdate:
    """The properties of an update's node. `files` is a zip of its `Change`, and `names` says where that came from.

    A `temporary` one was made without `--keep`, and serves only a rollback. `amends` is a JSON object with the label
    of each page that the update has found already there: such a page is the source's, and is never created. `creates`
    has the same for the update's own pages, and `lost` is a JSON list of the ids that no longer meant their pages.
    """

    kb: str
    id: str
    format: int
    created: str
    names: list[str]
    files: bytes
    language: str | None = None
    temporary: bool = False
    amends: str = "{}"
    creates: str = "{}"
    lost: str = "[]"
    # Up to format 3, `files` held the user's files whole. The last ones were the removals and the merges, if any.
    removes: bool = False
    merges: bool = False
    columns: str = "{}"

    @classmethod
    def of(cls, change: Change, names: Sequence[str], kb: str, *, temporary: bool) -> Self:
        """Return a new update of a knowledge base."""
        created = datetime.now(UTC).isoformat()
        return cls(
            kb,
            secrets.token_hex(3),
            FORMAT,
            created,
            list(names),
            _packed(change),
            change.language,
            temporary,
        )

    def change(self) -> Change:
        """Return what the update does."""
        with zipfile.ZipFile(io.BytesIO(self.files)) as archive:
            facts = pq.read_table(pa.BufferReader(archive.read(_FACTS)))
            rows = json.loads(archive.read(_ROWS))
        return Change(
            facts, list(map(tuple, rows["removals"])), list(map(tuple, rows["merges"])), self.language
        )

    def amended(self) -> list[Reference]:
        """Return the source's pages that the update changes, merges or removes."""
        lost = set(json.loads(self.lost))
        return [Reference(uri, label, uri in lost) for uri, label in json.loads(self.amends).items()]

    def save(self, target: Database | Transaction) -> None:
        """Write the update's node."""
        target.rows("update/keep", properties=asdict(self))


def _packed(change: Change) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_ROWS, json.dumps({"removals": change.removals, "merges": change.merges}))
        with archive.open(_FACTS, "w") as file:
            pq.write_table(change.facts, file)
    if packed.tell() > STORED_BYTES:
        raise InvalidInput(
            f"an update may take {STORED_BYTES // 2**20} MB once compressed; add these files to the full import instead"
        )
    return packed.getvalue()


def migrated(
    update: StoredUpdate, live: Generation, database: Database, workspace: Workspace
) -> StoredUpdate:
    """Store an update of an older format in today's, with the labels that its ids have in the live generation."""
    if update.format == FORMAT:
        return update
    with TemporaryDirectory(dir=workspace.folder) as folder:
        change = _change_in_files(update, Path(folder), live.language, workspace)
    removed = {uri for page, _, target in change.removals for uri in (page, target) if uri}
    merged = {uri for pair in change.merges for uri in pair}
    uris = sorted(removed | merged | change.resources())
    found = GenerationDirectory(database, live.id).labels_of(uris)
    labels = {uri: page_labels[0] for uri, page_labels in zip(uris, found, strict=True) if page_labels}
    amends = {uri: labels.get(uri, "") for uri in removed | merged} | json.loads(update.amends)
    creates = {uri: label for uri, label in labels.items() if uri not in amends}
    update = replace(
        update, format=FORMAT, files=_packed(change), amends=json.dumps(amends), creates=json.dumps(creates)
    )
    update.save(database)
    return update


def _change_in_files(update: StoredUpdate, folder: Path, language: str, workspace: Workspace) -> Change:
    paths = [folder / str(number) / Path(name).name for number, name in enumerate(update.names)]
    with zipfile.ZipFile(io.BytesIO(update.files)) as archive:
        for number, path in enumerate(paths):
            path.parent.mkdir()
            path.write_bytes(archive.read(str(number)))
    merges = []
    if update.merges:
        columns = [("id",), ("into",)]
        with open_table(paths.pop(), columns) as table:
            merges = [(as_written(old), as_written(kept)) for _, (old, kept) in table.select(columns)]
    removals = read_removal_rows(paths.pop() if update.removes else None)
    facts = read_facts(paths, update.language or language, json.loads(update.columns), workspace)
    return Change(facts, removals, merges, update.language)


def stored_updates(database: Database, kb: str) -> list[StoredUpdate]:
    """List a knowledge base's stored updates, the oldest first."""
    found = [properties for (properties,) in database.rows("update/kept", kb=kb)]
    if any(properties["format"] > FORMAT for properties in found):
        raise SetupError(f"an update of {kb!r} was kept by a newer linkwalk; upgrade linkwalk")
    return [StoredUpdate(**properties) for properties in found]


def kept_updates(database: Database, kb: str) -> list[StoredUpdate]:
    """List the updates that were made with `--keep`."""
    return [update for update in stored_updates(database, kb) if not update.temporary]


def forget_update(database: Database, kb: str, name: str) -> None:
    """Leave a kept update out of later refreshes."""
    if not database.rows("update/forget", kb=kb, id=name)[0][0]:
        raise NotFound(f"{kb!r} has no kept update {name!r}; `loader updates` lists them")
