"""Looks up the ids and the names of a generation in Neo4j."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from linkwalk.kb.identity import is_among
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.schema import page_key
from linkwalk.text.names import normalise, without_qualifier

BATCH = 10_000


@dataclass(frozen=True)
class GenerationDirectory:
    """Implements `Directory`. Through a transaction, it also sees what that has not yet committed."""

    source: Database | Transaction
    generation_id: str

    def labels_of(self, uris: Sequence[str]) -> list[list[str]]:
        """Return each id's own label, and then that of the entity which it redirects to."""
        found = self._read("read/labels_by_key", list(map(page_key, uris)))
        return [matches[0] if matches else [] for matches in found]

    def ids_of(self, labels: Sequence[str]) -> list[set[str]]:
        """Return the ids of the pages that have each label."""
        distinct = list(set(labels))
        found = self._read("read/pages_by_name", [normalise(without_qualifier(label)) for label in distinct])
        ids = {
            label: {uri for uri, page_label in pages if is_among(label, [page_label])}
            for label, pages in zip(distinct, found, strict=True)
        }
        return [ids[label] for label in labels]

    def _read(self, query: str, values: Sequence[object]) -> list[Any]:
        found = []
        for start in range(0, len(values), BATCH):
            found += self.source.rows(query, self.generation_id, values=values[start : start + BATCH])[0][0]
        return found
