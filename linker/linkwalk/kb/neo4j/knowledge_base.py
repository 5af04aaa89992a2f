"""A knowledge base in Neo4j, as one request sees it: the extract, and the queries that depend on the document."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.kb.base import About
from linkwalk.kb.cells import public_cells
from linkwalk.kb.corrections import Corrections
from linkwalk.kb.neo4j import lucene
from linkwalk.kb.neo4j.connection import REQUEST, Transaction
from linkwalk.kb.neo4j.extracts import Extract
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.own_graph import OwnGraph
from linkwalk.kb.neo4j.rules import read_rules
from linkwalk.kb.neo4j.shared import OwnWork, Shared
from linkwalk.kb.neo4j.stored_model import read_model
from linkwalk.kb.schema import Entities, Pages, page_key
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.properties import cached_property
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.language import language_of
from linkwalk_client.results import Description

SEARCH_BATCH = 64  # the deadline is looked at between batches
SHARED_SEARCHES = 16  # fewer do not repay a second connection
BATCH = 5_000
CACHED_URIS = 100  # a list this long is a filter, which comes again with each document


class _Nodes(NamedTuple):
    ids: Ints

    def nbytes(self) -> int:
        return 200 + self.ids.nbytes


class _Listed(NamedTuple):
    entities: Ints
    uris: tuple[str, ...]

    def nbytes(self) -> int:
        return sum(100 + len(uri) for uri in self.uris)


@dataclass(frozen=True)
class Neo4jKnowledgeBase:
    """Implements `KnowledgeBase` on one generation, within one transaction."""

    generation: Generation
    shared: Shared
    _transaction: Callable[[], Transaction]
    _deadline: Deadline
    _own_tables: tuple[Pages, Entities] | None = None
    _has_rules: bool = True
    _opened: float = field(default_factory=time.monotonic)

    @cached_property
    def about(self) -> About:
        generation = self.generation
        mean = np.frombuffer(generation.mean_embedding, "<f4")
        return About(
            name=generation.kb,
            generation=generation.id,
            version=generation.scope,
            opened=self._opened,
            language=language_of(generation.language),
            max_pagerank=generation.max_pagerank,
            mean_embedding=mean if len(mean) else np.zeros(generation.dimensions, np.float32),
            types=generation.type_names,
            columns=generation.columns,
            tenant=OwnGraph.from_stored(generation.graph).tenant if generation.graph else "",
            examples=generation.examples,
            encoder=generation.text_encoder,
            encoded_names=generation.encoded_names,
            **self._extract.learned,
        )

    @cached_property
    def pages(self) -> Pages:
        return self._own_tables[0] if self._own_tables else self._extract.pages

    @cached_property
    def entities(self) -> Entities:
        return self._own_tables[1] if self._own_tables else self._extract.entities

    @cached_property
    def corrections(self) -> Corrections:
        return (
            self._own_work.corrections.within(self.entities)
            if self._has_rules
            else Corrections(self.about.language)
        )

    @property
    def model(self) -> Model | None:
        return self._own_work.model

    @cached_property
    def _own_work(self) -> OwnWork:
        generation, about = self.generation, self.about
        version = generation.scope, generation.corrections, id(self._extract)
        held = self.shared.own_work.get(generation.kb)
        if not held or held.version != version:
            rules = read_rules(self._transaction(), generation.kb)
            rows = self._entities_at([rule.entity for rule in rules])
            corrections = Corrections.of(rules, rows, self._extract.entities, about.language, about.holds)
            held = OwnWork(version, corrections, read_model(self._transaction(), generation.kb, about.holds))
            self.shared.own_work[generation.kb] = held
        return held

    def entities_at(self, uris: Sequence[str]) -> Ints:
        if len(uris) < CACHED_URIS:
            return self.entities.shown(self._entities_at(uris))
        key = tuple(uris)
        scope = self.generation.scope, id(self._extract)
        found = self.shared.cache.get_many(
            scope, [key], lambda _: {key: _Listed(self._entities_at(key), key)}
        )
        return self.entities.shown(found[key].entities)

    def sharing_grams(self, names: Sequence[str], limit: int) -> Ragged:
        return self._search(list(map(lucene.any_gram, names)), limit)

    def sharing_half(self, names: Sequence[str], limit: int) -> Ragged:
        return self._search(list(map(lucene.either_half, names)), limit)

    def nearest(self, vectors: Floats, limit: int) -> Ragged:
        return self._pages(self._read("nearest", "vectors", vectors.tolist(), SEARCH_BATCH, limit=limit))

    def paths(self, pages: Ints, entities: Ints) -> list[tuple[str, ...]]:
        pairs = np.stack([self.pages.id(pages), self.entities.id(entities)], axis=1).tolist()
        return [tuple(labels[0]) if labels else () for labels in self._read("paths", "pairs", pairs)]

    def links_among(self, entities: Ints) -> list[tuple[int, int]]:
        ids = self.entities.id(entities).tolist()
        return [(ids.index(a), ids.index(b)) for a, b in self._read("links_among", "ids", ids)]

    def formal_names(self) -> Iterator[FormalName]:
        database = self.shared.database
        with database.transaction(tag=REQUEST) as holding:  # keeps the loader from deleting the generation
            holding.rows("read/ping")
            for uri, label, aliases, types, attributes in database.stream(
                "read/formal_names", self.generation.id
            ):
                columns = tuple((cell.title, cell.value) for cell in public_cells(attributes))
                yield FormalName(uri, label, tuple(sorted(aliases)), tuple(types or ()), columns)

    def describe(self) -> Description:
        known: dict[str, Any] = vars(self.generation) | {
            "generation": self.generation.id,
            "holds": self.about.holds.name,
        }
        return Description(**{field.name: known[field.name] for field in fields(Description)})

    def without_rules(self) -> Self:
        return replace(self, _has_rules=False)

    def with_tables(self, pages: Pages, entities: Entities) -> Self:
        return replace(self, _own_tables=(pages, entities))

    @cached_property
    def _extract(self) -> Extract:
        return self._deadline.wait_for(self.shared.extracts.opening(self.generation))

    def _entities_at(self, uris: Sequence[str]) -> Ints:
        found = self._read("by_key", "keys", [page_key(uri) for uri in uris])
        return self._extract.entities.rows_of(np.array([ids[0] if ids else -1 for ids in found], np.int64))

    def _search(self, queries: Sequence[str], limit: int) -> Ragged:
        """Return for each Lucene query, its best pages."""

        def run(part: Sequence[str]) -> list[Any]:
            with self.shared.transaction(self._deadline) as own:
                return self._read("search", "queries", part, SEARCH_BATCH, own, limit=limit)

        def fetch(missing: list[str]) -> dict[str, _Nodes]:
            share = max(-(-len(missing) // self.shared.threads), SHARED_SEARCHES)
            others = [self.shared.pool.submit(run, part) for part in _parts(missing[share:], share)]
            first = self._read("search", "queries", missing[:share], SEARCH_BATCH, limit=limit)
            found = chain(first, *(other.result() for other in others))
            return {query: _Nodes(np.array(ids, np.int64)) for query, ids in zip(missing, found, strict=True)}

        found = self.shared.cache.get_many((self.generation.scope, limit), queries, fetch)
        return self._pages([found[query].ids for query in queries])

    def _pages(self, nodes: Sequence[Any]) -> Ragged:
        """Return the rows of pages, given their nodes. A node that an update made a moment ago is left out."""
        ids = Ragged.of(nodes)
        rows = self.pages.rows_of(ids.values)
        return Ragged(ids.starts, rows).where(rows >= 0)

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
            reader = transaction or self._transaction()
            rows = reader.rows(f"read/{query}", self.generation.id, **{parameter: part}, **others)
            found += rows[0][0]
        return found


def _parts(values: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [values[start : start + size] for start in range(0, len(values), size)]
