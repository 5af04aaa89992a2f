"""One request's view of a knowledge base. Every method takes a batch, so mentions share round trips."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from linkwalk.runtime.clock import Deadline
from linkwalk.store.cache import Cache
from linkwalk.store.connection import Database, Transaction
from linkwalk.store.generation import Generation, live_generation, page_key

# A request keeps one transaction open under this tag. The loader waits for those before it deletes.
REQUEST = {"linkwalk": "request"}
SEARCH_BATCH = 64  # the deadline is looked at between batches
BATCH = 5_000


class Reached(NamedTuple):
    """An entity, and a page that leads to it or is it."""

    page: int
    entity: int
    label: str
    name: str
    pagerank: float


class Details(NamedTuple):
    uri: str
    embedding: bytes | None
    types: list[str] | None
    abstract: str | None
    redirects: int

    def nbytes(self) -> int:
        text = len(self.uri) + len(self.abstract or "")
        return 400 + 4 * text + len(self.embedding or b"") + 80 * len(self.types or ())


@dataclass
class Store:
    """With several threads, one request's full-text searches are spread over as many connections."""

    database: Database
    cache: Cache
    pool: Executor
    threads: int
    _default_kb: str | None = field(default=None, init=False)

    @contextmanager
    def snapshot(self, kb: str | None, deadline: Deadline) -> Iterator["Snapshot"]:
        with self.transaction(deadline) as transaction:
            yield Snapshot(self.live(transaction, kb), self, transaction, deadline)

    def live(self, transaction: Transaction, kb: str | None) -> Generation:
        """What was the only knowledge base stays the default, so that importing a second fails no request."""
        generation = live_generation(transaction, kb, self._default_kb)
        if kb is None:
            self._default_kb = generation.kb
        return generation

    def transaction(self, deadline: Deadline) -> AbstractContextManager[Transaction]:
        return self.database.transaction(tag=REQUEST, timeout=deadline.remaining())


@dataclass(frozen=True)
class Snapshot:
    generation: Generation
    store: Store
    _transaction: Transaction
    _deadline: Deadline

    def named(self, names: Sequence[str], limit: int) -> list[list[tuple[int, float | None]]]:
        """For each normalised name, the pages that have it, with the PageRank of those that are entities."""
        return self._read("named", "names", names, limit=limit)

    def starting_with(self, prefix: str, limit: int) -> list[int]:
        pages: list[int] = self._read("starting_with", "prefixes", [prefix], limit=limit)[0]
        return pages

    def search(self, queries: Sequence[str], limit: int) -> list[list[tuple[int, str]]]:
        """For each Lucene query, its best pages with their names."""

        def run(part: Sequence[str]) -> list[Any]:
            with self.store.transaction(self._deadline) as own:
                return self._read("search", "queries", part, SEARCH_BATCH, own, limit=limit)

        share = -(-len(queries) // self.store.threads)
        others = [self.store.pool.submit(run, part) for part in _parts(queries[share:], share or 1)]
        first = self._read("search", "queries", queries[:share], SEARCH_BATCH, limit=limit)
        return [*first, *chain.from_iterable(other.result() for other in others)]

    def anchored(self, names: Sequence[str], limit: int) -> list[list[tuple[int, int, int]]]:
        """For each name, the entities that links with that text point at: entity, its count, the total."""
        if not self.generation.anchors:
            return [[] for _ in names]
        return self._read("anchored", "keys", [page_key(name) for name in names], limit=limit)

    def propagate(self, pages: Iterable[int]) -> list[Reached]:
        return list(map(Reached._make, self._read("propagate", "ids", list(pages))))

    def details(self, entities: Iterable[int]) -> dict[int, Details]:
        """An entity that an update removed a moment ago is left out."""

        def fetch(ids: list[int]) -> dict[int, Details]:
            return {entity: Details(*rest) for entity, *rest in self._read("details", "ids", ids)}

        return self.store.cache.get_many(self.generation.scope, entities, fetch)

    def of_type(self, entities: Iterable[int], type_name: str) -> set[int]:
        return set(self._read("of_type", "ids", list(entities), type=type_name.lower()))

    def entities_at(self, uris: Sequence[str]) -> list[Reached | None]:
        """The entity that each URI names or redirects to."""
        found = self._read("by_key", "keys", [page_key(uri) for uri in uris])
        return [Reached(*rows[0]) if rows else None for rows in found]

    def paths(self, pairs: Sequence[tuple[int, int]]) -> list[tuple[str, ...]]:
        """The labels from each page to its entity."""
        return [tuple(found[0]) if found else () for found in self._read("paths", "pairs", pairs)]

    def _read(
        self,
        query: str,
        parameter: str,
        values: Sequence[Any],
        batch: int = BATCH,
        transaction: Transaction | None = None,
        **others: Any,
    ) -> list[Any]:
        found = []
        for part in _parts(values, batch):
            self._deadline.remaining()
            rows = (transaction or self._transaction).rows(
                f"read/{query}", self.generation.id, **{parameter: part}, **others
            )
            found += rows[0][0]
        return found


def _parts(values: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [values[start : start + size] for start in range(0, len(values), size)]
