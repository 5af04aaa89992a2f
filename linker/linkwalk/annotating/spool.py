"""Lists ids in a temporary file, so that memory does not grow with the graph and no transaction stays open."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.queries import Query


@dataclass(frozen=True)
class Spool:
    """A list of ids in a temporary file."""

    _file: IO[str]
    count: int

    def batches(self, size: int) -> Iterator[list[str]]:
        """Yield the ids, so many at a time."""
        self._file.seek(0)
        while batch := [line.rstrip("\n") for line in islice(self._file, size)]:
            yield batch


@contextmanager
def spooled(database: Database, query: Query, **parameters: Any) -> Iterator[Spool]:
    """Yield the element ids that a query returns."""
    with TemporaryFile("w+", encoding="utf-8") as file:

        def write(transaction: Transaction) -> int:
            file.seek(0)
            file.truncate()
            return sum(
                bool(file.write(f"{element}\n")) for (element,) in transaction.stream(query, **parameters)
            )

        yield Spool(file, database.retried(write))
