"""What an update consists of, and how one is stored so that it can be applied to another generation."""

import io
import json
import secrets
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk_client.errors import InvalidInput, NotFound, SetupError

FORMAT = 3
STORED_BYTES = 64 * 2**20  # once compressed


@dataclass(frozen=True)
class Change:
    files: Sequence[Path]
    removals: Path | None = None
    language: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    merges: Path | None = None


@dataclass(frozen=True)
class StoredUpdate:
    """An update's own files, which are read anew against each generation. These are its node's properties.

    A `temporary` one was made without `--keep`, and serves only a rollback. `amends` is a JSON object with the label
    of each page that the update has found already there: such a page is the source's, and is never created.
    """

    kb: str
    id: str
    format: int
    created: str
    names: list[str]
    removes: bool
    columns: str
    files: bytes
    language: str | None = None
    temporary: bool = False
    amends: str = "{}"
    merges: bool = False

    @classmethod
    def of(cls, change: Change, kb: str, *, temporary: bool) -> Self:
        paths = [*change.files, *filter(None, [change.removals, change.merges])]
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for number, path in enumerate(paths):
                archive.write(path, str(number))
                if packed.tell() > STORED_BYTES:
                    raise InvalidInput(
                        f"an update's files may take {STORED_BYTES // 2**20} MB once compressed; "
                        "add these to the full import instead"
                    )
        return cls(
            kb=kb,
            id=secrets.token_hex(3),
            format=FORMAT,
            created=datetime.now(UTC).isoformat(),
            names=[path.name for path in paths],
            removes=bool(change.removals),
            columns=json.dumps(dict(change.columns)),
            files=packed.getvalue(),
            language=change.language,
            temporary=temporary,
            merges=bool(change.merges),
        )

    def unpack(self, folder: Path) -> Change:
        paths = [folder / str(number) / Path(name).name for number, name in enumerate(self.names)]
        with zipfile.ZipFile(io.BytesIO(self.files)) as archive:
            for number, path in enumerate(paths):
                path.parent.mkdir()
                path.write_bytes(archive.read(str(number)))
        merges = paths.pop() if self.merges else None
        removals = paths.pop() if self.removes else None
        return Change(paths, removals, self.language, json.loads(self.columns), merges)

    def save(self, transaction: Transaction, amends: Mapping[str, str]) -> None:
        changed = {"format": FORMAT, "amends": json.dumps(amends)}
        transaction.rows("update/keep", properties=asdict(self) | changed)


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
    if not database.rows("update/forget", kb=kb, id=name)[0][0]:
        raise NotFound(f"{kb!r} has no kept update {name!r}; `loader updates` lists them")
