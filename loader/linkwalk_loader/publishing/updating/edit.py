"""The open transaction of an update."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linkwalk.store.connection import Transaction
from linkwalk.store.generation import Generation, page_key

MAX_CHANGES = 100_000  # they are held in Neo4j's heap until the commit


class Page(NamedTuple):
    id: int
    kind: str


@dataclass(frozen=True)
class Edit:
    """`counts` holds how much each of the generation's counts has changed, and `removed` says what went.

    `touched` holds the nodes whose rows in an extract are outdated, as are those of the pages that lead to them.
    """

    transaction: Transaction
    generation: Generation
    counts: Counter[str] = field(default_factory=Counter)
    removed: list[str] = field(default_factory=list)
    touched: set[int] = field(default_factory=set)

    def rows(self, query: str, **parameters: Any) -> list[list[Any]]:
        return self.transaction.rows(query, self.generation.id, **parameters)

    def value(self, query: str, **parameters: Any) -> Any:
        return self.rows(query, **parameters)[0][0]

    def find(self, uris: Sequence[str]) -> list[Page | None]:
        found = self.value("update/find", keys=list(map(page_key, uris)))
        return [Page(*pages[0]) if pages else None for pages in found]

    def entities(self, uris: Sequence[str]) -> list[int | None]:
        """The node of the entity that each URI names or redirects to."""
        return [
            found[0] if found else None for found in self.value("read/by_key", keys=list(map(page_key, uris)))
        ]
