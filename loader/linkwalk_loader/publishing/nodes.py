"""The labels and types that a generation has in Neo4j, and the queries that create its nodes and relationships."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linkwalk.kb.neo4j.queries import filled, label_of, quoted
from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk.runtime.arrays import Ints
from linkwalk_loader.building.edges import Edges
from linkwalk_loader.building.graph import KINDS, Batch, Graph
from linkwalk_loader.building.ontology import Ontology

# One node for each link text. It has no `name`, which keeps it out of the full-text index.
ANCHORS = "anchors"
LABELS = {
    "entities": "LinkwalkEntity",
    "redirects": "LinkwalkRedirect",
    "disambiguations": "LinkwalkDisambiguation",
    ANCHORS: "LinkwalkAnchor",
}
LINKS_TO, REDIRECTS_TO, DISAMBIGUATES, ANCHOR_OF = EDGE_TYPES = (
    "LINKS_TO",
    "REDIRECTS_TO",
    "DISAMBIGUATES",
    "ANCHOR_OF",
)

Rows = Callable[..., list[list[Any]]]  # runs a query, in a transaction or not


@dataclass(frozen=True)
class Written:
    """By their numbers in the graph, the node ids of the pages and of the anchors, and the keys of the entities."""

    pages: Ints
    anchors: Ints
    keys: Ints

    @classmethod
    def blank(cls, graph: Graph) -> "Written":
        """Return the record of a graph of which nothing is written yet."""
        return cls(*(np.zeros(graph.count(table), np.int64) for table in ("pages", ANCHORS, "pages")))

    def note(self, kind: str, batch: Batch, ids: Sequence[int]) -> None:
        """Note the ids that Neo4j has given to a batch."""
        (self.anchors if kind == ANCHORS else self.pages)[batch.numbers] = ids
        if kind == "entities":
            self.keys[batch.numbers] = batch.properties["key"]

    def ends(self, kind: str, edges: Edges, size: int) -> Iterator[dict[str, Ints]]:
        """Yield edges of one type by their node ids, so many at a time."""
        for start in range(0, len(edges), size):
            part = slice(start, start + size)
            yield {
                "sources": (self.anchors if kind == ANCHOR_OF else self.pages)[edges.sources[part]],
                "targets": self.pages[edges.targets[part]],
                **({} if edges.counts is None else {"count": edges.counts[part].astype(np.int64)}),
            }


def labels_of(kind: str, generation: str) -> list[str]:
    """Return the labels of a generation's nodes of one kind. Entities have one more, for GDS to project."""
    own = label_of(generation)
    return [own, LABELS[kind], *([f"{own}_entities"] if kind == "entities" else [])]


def node_batches(graph: Graph, ontology: Ontology) -> Iterator[tuple[str, Batch]]:
    """Yield every node with its kind. Each entity has the rank of one without links, until PageRank has run."""
    for kind in KINDS:
        for batch in graph.pages(kind, ontology):
            if kind == "entities":
                batch.properties["pagerank"] = [UNLINKED_PAGERANK] * len(batch.numbers)
            yield kind, batch
    yield from ((ANCHORS, batch) for batch in graph.anchors())


def edge_lists(graph: Graph, links: Edges) -> dict[str, Edges]:
    """Return the edges of each type of relationship."""
    return {
        LINKS_TO: links,
        REDIRECTS_TO: graph.pointers("redirect"),
        DISAMBIGUATES: graph.pointers("disambiguation"),
        ANCHOR_OF: graph.anchor_links(),
    }


def create_nodes(
    rows: Rows, generation: str, kind: str, properties: Mapping[str, Sequence[Any]]
) -> list[int]:
    """Create nodes from a list of values for each property, and return their ids."""
    count = max(map(len, properties.values()))
    return list(_for_nodes(rows, "create_nodes", generation, kind, properties, count=count)[0][0])


def fill_nodes(
    rows: Rows, generation: str, kind: str, ids: Sequence[int], properties: Mapping[str, Sequence[Any]]
) -> None:
    """Do as `create_nodes` with blank nodes that exist already."""
    _for_nodes(rows, "fill_nodes", generation, kind, properties, ids=ids)


def _for_nodes(
    rows: Rows,
    template: str,
    generation: str,
    kind: str,
    properties: Mapping[str, Sequence[Any]],
    **others: object,
) -> list[list[Any]]:
    given = {name: values for name, values in properties.items() if values.count(None) < len(values)}
    query = filled(
        f"templates/{template}", LABELS=":".join(labels_of(kind, generation)), PROPERTIES=_each(given)
    )
    return rows(query, values=list(given.values()), **others)


def create_edges(rows: Rows, kind: str, sources: Ints, targets: Ints, **properties: Ints) -> None:
    """Create relationships of one type between nodes, given by their ids."""
    query = filled("templates/create_edges", TYPE=quoted(kind), PROPERTIES=_each(properties))
    values = [column.tolist() for column in properties.values()]
    rows(query, sources=sources.tolist(), targets=targets.tolist(), values=values)


def _each(properties: Mapping[str, object]) -> str:
    return ", ".join(f"{quoted(name)}: $values[{number}][i]" for number, name in enumerate(properties))
