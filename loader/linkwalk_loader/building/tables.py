"""A DuckDB database in the import's folder, which joins and deduplicates beyond memory."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import PythonUDFType
from duckdb.sqltypes import VARCHAR

from linkwalk.kb.neo4j.private.configuration import MEGABYTE
from linkwalk.runtime.arrays import ShortInts
from linkwalk.runtime.cores import machine_memory
from linkwalk_client.errors import SetupError

LEAST_MEMORY_MB = 250
MAX_THREADS = 8
MB_A_THREAD = 500  # with less, DuckDB fails where it would otherwise spill to disk


def memory_mb() -> int:
    """Return the memory that DuckDB may use before it spills to disk: by default a sixth of the machine's."""
    given = os.environ.get("LINKWALK_BUILD_MB") or str(max(machine_memory() // MEGABYTE // 6, 1000))
    if not given.isdecimal() or int(given) < LEAST_MEMORY_MB:
        raise SetupError(f"LINKWALK_BUILD_MB must be a whole number of megabytes, at least {LEAST_MEMORY_MB}")
    return int(given)


class Tables:
    """Runs scripts and queries. Each query has a cursor of its own, so several threads may ask at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._memory_mb = memory_mb()
        self.connection = duckdb.connect(path)
        threads = min(max(self._memory_mb // MB_A_THREAD, 1), MAX_THREADS)
        self.connection.execute(f"""
            PRAGMA disable_checkpoint_on_shutdown;
            SET memory_limit = '{self._memory_mb}MB'; SET preserve_insertion_order = false;
            SET threads = least(current_setting('threads'), {threads}); SET enable_progress_bar = false""")

    def delete(self) -> None:
        """Delete the database's files."""
        self.connection.close()
        for path in (self._path, self._path.with_name(f"{self._path.name}.wal")):
            path.unlink(missing_ok=True)

    def define(self, function: Callable[[str], str]) -> None:
        """Let queries call a Python function by its name."""

        def on_column(texts: pa.Array) -> pa.Array:
            return pa.array(map(function, texts.to_pylist()), pa.string())

        self.connection.create_function(
            function.__name__, on_column, [VARCHAR], VARCHAR, type=PythonUDFType.ARROW
        )

    def create(self, name: str, rows: pa.Table) -> None:
        """Make a table of some rows."""
        with self._explained():
            self.connection.from_arrow(rows).create(name)

    def set(self, **variables: object) -> None:
        """Set what scripts read with `getvariable`."""
        for name, value in variables.items():
            self.connection.execute(f"SET VARIABLE {name} = ?", [value])

    def run(self, script: str) -> None:
        """Run one of this folder's SQL files."""
        with self._explained():
            self.connection.execute(
                files("linkwalk_loader.building").joinpath(script).read_text(encoding="utf-8")
            )

    def release_memory(self) -> None:
        """Give back the memory that holds tables which are on disk too."""
        with self._explained():
            self.connection.execute(f"""
                CHECKPOINT; SET memory_limit = '{LEAST_MEMORY_MB}MB'; SET memory_limit = '{self._memory_mb}MB'""")

    def all(self, query: str) -> list[Any]:
        """Return all of a query's rows."""
        with self._explained():
            return self.connection.cursor().execute(query).fetchall()

    def count(self, rows: str) -> int:
        """Count the rows of a table, which may have a WHERE clause."""
        return int(self.all(f"SELECT count(*) FROM {rows}")[0][0])

    def batches(self, query: str, size: int) -> Iterator[pa.RecordBatch]:
        """Yield a query's rows, so many at a time."""
        with self._explained():
            yield from self.connection.cursor().sql(query).to_arrow_reader(size)

    def columns(self, query: str) -> list[ShortInts]:
        """Return a query's columns of whole numbers as arrays."""
        with self._explained():
            columns = self.connection.cursor().execute(query).fetchnumpy()
        return [np.asarray(column, np.int32) for column in columns.values()]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (
            duckdb.IOException,
            duckdb.OutOfMemoryException,
            duckdb.TransactionException,
            OSError,
        ) as error:
            # DuckDB also speaks of memory when it has no disk to spill to. Arrow makes an OSError of each.
            is_memory = "Out of Memory" in str(error) and "max_temp_directory_size" not in str(error)
            cure = (
                f"set LINKWALK_BUILD_MB above {self._memory_mb}"
                if is_memory
                else "free disk space under LINKWALK_HOME"
            )
            raise SetupError(f"cannot build the graph ({str(error).splitlines()[0]}); {cure}") from error
