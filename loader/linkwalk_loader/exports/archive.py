"""The format of an export: a zip of a JSON manifest, a Parquet table of nodes, and one of edges.

Nodes are in the order of their ids, and an edge gives its ends as places in that order.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ConfigDict

from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.generation import Generation
from linkwalk_client.errors import InvalidInput, SetupError
from linkwalk_loader.publishing.updating.stored import StoredUpdate

FORMAT = 2
MANIFEST, NODES, EDGES = "linkwalk-export.json", "nodes.parquet", "edges.parquet"
MANIFEST_BYTES = 2**30
NODE_COLUMNS = pa.schema(
    dict.fromkeys(("kind", "uri", "label", "name", "grams", "text", "abstract"), pa.string())
    | dict.fromkeys(("key", "count", "seen"), pa.int64())
    | dict.fromkeys(("pagerank", "popularity"), pa.float64())
    | dict.fromkeys(("types", "same_as", "attributes"), pa.list_(pa.string()))
    | dict.fromkeys(("embedding", "meaning", "name_meaning"), pa.binary())
    | {"related": pa.bool_()}
)
EDGE_COLUMNS = pa.schema({"type": pa.string()} | dict.fromkeys(("source", "target", "count"), pa.int64()))
_NAME_OFFSET = 30  # of the first member's name in a zip
_DAMAGE = zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, OSError, EOFError, RuntimeError


class Manifest(BaseModel):
    """All of a knowledge base but its graph. The rules, the updates and the ranking have their own versions too."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: int = FORMAT
    generation: Generation
    rules_format: int
    rules: list[Rule]
    updates: list[StoredUpdate]
    ranking: str | None


def is_export(path: Path) -> bool:
    """Return whether a file begins as an export does, whatever its name, and even if it is cut short."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_NAME_OFFSET + len(MANIFEST))[_NAME_OFFSET:] == MANIFEST.encode()


class Archive:
    """An export whose checksums hold, and whose format this version reads."""

    def __init__(self, path: Path, members: zipfile.ZipFile) -> None:
        self._members = members
        if members.testzip() or members.getinfo(MANIFEST).file_size > MANIFEST_BYTES:
            raise zipfile.BadZipFile
        content = members.read(MANIFEST)
        if (version := json.loads(content)["format"]) > FORMAT:
            raise SetupError(f"{path} has format {version}, newer than this linkwalk reads; upgrade linkwalk")
        self.manifest = Manifest.model_validate_json(content)
        for name, columns in ((NODES, NODE_COLUMNS), (EDGES, EDGE_COLUMNS)):
            if self._table(name).schema_arrow != columns:
                raise zipfile.BadZipFile

    def count(self, name: str) -> int:
        """Count the rows of one of the tables."""
        return int(self._table(name).metadata.num_rows)

    def batches(self, name: str, size: int, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
        """Yield the rows of one of the tables, so many at a time."""
        yield from self._table(name).iter_batches(size, columns=columns)

    def _table(self, name: str) -> Any:
        return pq.ParquetFile(self._members.open(name))


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """Open an export, or refuse one that is damaged."""
    with ExitStack() as stack:
        try:
            archive = Archive(path, stack.enter_context(zipfile.ZipFile(path)))
        except _DAMAGE as error:
            raise damaged(path) from error
        yield archive


def damaged(path: Path) -> InvalidInput:
    """Return the error for a damaged export."""
    return InvalidInput(
        f"{path} is a damaged or incomplete export; copy or export it again. Nothing was changed"
    )
