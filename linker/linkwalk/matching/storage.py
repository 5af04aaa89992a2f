"""Folders that hold a model or an index: a versioned manifest beside plain arrays, replaced as a whole."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from linkwalk.files.outputs import keep_permissions
from linkwalk.text.names import NORMALISATION
from linkwalk_client.errors import InvalidInput, SetupError

Record = TypeVar("Record", bound=tuple[Any, ...])


@dataclass(frozen=True)
class Layout:
    """One kind of folder. `remake` tells the user how to get a new one."""

    kind: str
    format: int
    files: frozenset[str]
    remake: str

    @property
    def manifest(self) -> str:
        """The name of the file that describes the folder."""
        return f"{self.kind}.json"

    def check_replaceable(self, folder: Path) -> None:
        """Refuse a place that holds anything but an earlier folder of this kind."""
        if not folder.exists():
            return
        held = {path.name for path in folder.iterdir()} if folder.is_dir() else {folder.name + "/"}
        if held and not (self.manifest in held and held <= self.files | {self.manifest}):
            raise InvalidInput(
                f"{folder}: holds something other than a saved {self.kind}; choose a new folder"
            )

    @contextmanager
    def writing(self, folder: Path, facts: Mapping[str, object]) -> Iterator[Path]:
        """Yield a folder to fill, which takes the place of `folder` only once it is complete."""
        self.check_replaceable(folder)
        folder = folder.resolve()
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}-", dir=folder.parent))
        new, old = scratch / "new", scratch / "old"
        try:
            new.mkdir()
            yield new
            manifest = {"format": self.format, "normalisation": NORMALISATION, **facts}
            (new / self.manifest).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
            for written in (*new.iterdir(), new):
                keep_permissions(folder / written.relative_to(new), written)
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
            shutil.rmtree(scratch, ignore_errors=True)

    @contextmanager
    def reading(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Yield the manifest, and report any failure to read the folder as damage."""
        if not (folder / self.manifest).is_file():
            raise InvalidInput(f"{folder}: not a saved {self.kind} (no {self.manifest}); {self.remake}")
        try:
            manifest = json.loads((folder / self.manifest).read_text(encoding="utf-8"))
            if manifest["format"] > self.format or manifest["normalisation"] > NORMALISATION:
                raise SetupError(
                    f"{folder}: this {self.kind} was saved by a newer linkwalk (format {manifest['format']}, "
                    f"normalisation {manifest['normalisation']}); upgrade linkwalk, or {self.remake}"
                )
            if manifest["normalisation"] != NORMALISATION:
                raise SetupError(
                    f"{folder}: this {self.kind} normalises names in an older way; {self.remake}"
                )
            yield manifest
        except (OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile) as error:
            raise SetupError(f"{folder}: this {self.kind} is damaged ({error}); {self.remake}") from error


def write_arrays(path: Path, record: tuple[Any, ...]) -> None:
    """Save a named tuple of arrays, or of further such tuples, as one .npz file."""
    np.savez(path, allow_pickle=False, **dict(_flattened(record, "")))


def read_arrays(path: Path, shape: type[Record]) -> Record:
    """Read the arrays of a file into a record of the given shape."""
    with np.load(path, allow_pickle=False) as arrays:
        return _assembled(arrays, shape, "")


def _flattened(record: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for field, value in record._asdict().items():
        if isinstance(value, tuple):
            yield from _flattened(value, f"{prefix}{field}.")
        else:
            yield prefix + field, value


def _assembled(arrays: Mapping[str, Any], shape: type[Record], prefix: str) -> Record:
    fields = (
        _assembled(arrays, hint, f"{prefix}{field}.") if hasattr(hint, "_fields") else arrays[prefix + field]
        for field, hint in get_type_hints(shape).items()
    )
    return shape(*fields)
