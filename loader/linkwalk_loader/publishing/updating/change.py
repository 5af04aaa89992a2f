"""What an update consists of, and how one is stored so that it outlives a refresh."""

import io
import json
import secrets
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from linkwalk.store.connection import Database
from linkwalk.types.errors import InvalidInput, NotFound, SetupError

FORMAT = 1
KEPT_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Change:
    files: Sequence[Path]
    removals: Path | None = None
    language: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)

    def stored(self, kb: str) -> dict[str, Any]:
        """The files themselves are kept, so that they are read anew against each generation."""
        paths, packed = [*self.files, *filter(None, [self.removals])], io.BytesIO()
        if sum(path.stat().st_size for path in paths) > KEPT_BYTES:
            raise InvalidInput(
                f"--keep: the files are over {KEPT_BYTES // 2**20} MB; add them to the import instead"
            )
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, path in enumerate(paths):
                archive.writestr(str(number), path.read_bytes())
        return {
            "kb": kb,
            "id": secrets.token_hex(3),
            "format": FORMAT,
            "created": datetime.now(UTC).isoformat(),
            "names": [path.name for path in paths],
            "removes": bool(self.removals),
            "language": self.language,
            "columns": json.dumps(dict(self.columns)),
            "files": packed.getvalue(),
        }


def unpacked(stored: Mapping[str, Any], folder: Path) -> Change:
    paths = [folder / str(number) / Path(name).name for number, name in enumerate(stored["names"])]
    with zipfile.ZipFile(io.BytesIO(stored["files"])) as archive:
        for number, path in enumerate(paths):
            path.parent.mkdir()
            path.write_bytes(archive.read(str(number)))
    removals = paths.pop() if stored["removes"] else None
    return Change(paths, removals, stored.get("language"), json.loads(stored["columns"]))


def kept_updates(database: Database, kb: str) -> list[dict[str, Any]]:
    """The oldest first."""
    kept = [stored for (stored,) in database.rows("update/kept", kb=kb)]
    if any(stored["format"] > FORMAT for stored in kept):
        raise SetupError(f"an update of {kb!r} was kept by a newer linkwalk; upgrade linkwalk")
    return kept


def forget_update(database: Database, kb: str, name: str) -> None:
    if not database.rows("update/forget", kb=kb, id=name)[0][0]:
        raise NotFound(f"{kb!r} has no kept update {name!r}; `loader updates` lists them")
