"""The open transaction of an update."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linkwalk.kb.identity import Directory, Reference, followed, is_among
from linkwalk.kb.neo4j.connection import Transaction
from linkwalk.kb.neo4j.directory import GenerationDirectory
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.schema import page_key


class Page(NamedTuple):
    """A page's node, with its kind and its label."""

    id: int
    kind: str
    label: str


@dataclass(frozen=True)
class Edit:
    """The open transaction of an update, with a record of what it has changed.

    `counts` holds how much each of the generation's counts has changed, and `removed` says what went. `touched` holds
    the nodes whose rows in an extract are outdated, as are those of the pages that lead to them. `amends` has the label
    of each page that the update has found already there, now or in an earlier generation, and `creates` that of each
    page of its own. `lost` are the ids among those that no longer mean their pages.
    """

    transaction: Transaction
    generation: Generation
    amends: dict[str, str] = field(default_factory=dict)
    creates: dict[str, str] = field(default_factory=dict)
    lost: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)
    removed: list[str] = field(default_factory=list)
    touched: set[int] = field(default_factory=set)

    @property
    def directory(self) -> Directory:
        """The ids and the names, with what the update has changed so far."""
        return GenerationDirectory(self.transaction, self.generation.id)

    def rows(self, query: str, **parameters: Any) -> list[list[Any]]:
        """Run a query on the generation."""
        return self.transaction.rows(query, self.generation.id, **parameters)

    def value(self, query: str, **parameters: Any) -> Any:
        """Run a query that returns a single value."""
        return self.rows(query, **parameters)[0][0]

    def find(self, uris: Sequence[str]) -> list[Page | None]:
        """Return the page that has each id, or None."""
        found = self.value("update/find", keys=list(map(page_key, uris)))
        return [Page(*pages[0]) if pages else None for pages in found]

    def recall(
        self,
        amended: Sequence[Reference],
        created: Mapping[str, str],
        before: Directory,
        taken: Collection[str],
    ) -> None:
        """Check the pages that a stored update knows against this generation."""
        for reference in followed(amended, self.directory, before, taken):
            self.amends[reference.uri] = reference.label
            if reference.is_lost:
                self.lost.add(reference.uri)
        for uri, labels in zip(created, self.directory.labels_of(list(created)), strict=True):
            if labels and not is_among(created[uri], labels):
                self.creates[uri] = created[uri]
                self.lost.add(uri)

    def note_pages(self, uris: Sequence[str]) -> list[Page | None]:
        """Return the page that has each id, or None if it has none or is lost. Those found are noted in `amends`."""
        found = [None if uri in self.lost else page for uri, page in zip(uris, self.find(uris), strict=True)]
        self.amends.update((uri, page.label) for uri, page in zip(uris, found, strict=True) if page)
        return found

    def named(self, uri: str) -> str:
        """Return a page that the update has noted as a summary shows it."""
        return f"{uri} ({self.amends[uri]})"

    def entities(self, uris: Sequence[str]) -> list[int | None]:
        """Return the node of the entity that each URI names or redirects to."""
        return [
            found[0] if found else None for found in self.value("read/by_key", keys=list(map(page_key, uris)))
        ]
