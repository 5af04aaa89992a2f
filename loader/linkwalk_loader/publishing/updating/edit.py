"""The open transaction of an update."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linkwalk.kb.corrections import is_same_entity
from linkwalk.kb.neo4j.connection import Transaction
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.schema import page_key

MAX_CHANGES = 100_000  # they are held in Neo4j's heap until the commit


class Page(NamedTuple):
    id: int
    kind: str
    label: str


@dataclass(frozen=True)
class Edit:
    """`counts` holds how much each of the generation's counts has changed, and `removed` says what went.

    `touched` holds the nodes whose rows in an extract are outdated, as are those of the pages that lead to them.
    `amends` has the label of each page that the update has found already there, now or in an earlier generation,
    and `vanished` those of them that this generation lacks.
    """

    transaction: Transaction
    generation: Generation
    amends: dict[str, str] = field(default_factory=dict)
    vanished: set[str] = field(default_factory=set)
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

    def note_pages(self, uris: Sequence[str]) -> None:
        """Sort these pages into `amends` and `vanished`. One that the update itself creates is in neither."""
        for uri, page in zip(uris, self.find(uris), strict=True):
            if page and is_same_entity(uri, self.amends.get(uri, page.label), page.label):
                self.amends[uri] = page.label
            elif uri in self.amends:
                self.vanished.add(uri)

    def entities(self, uris: Sequence[str]) -> list[int | None]:
        """Return the node of the entity that each URI names or redirects to."""
        return [
            found[0] if found else None for found in self.value("read/by_key", keys=list(map(page_key, uris)))
        ]
