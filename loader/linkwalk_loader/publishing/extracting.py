"""Makes a new generation's extract from what the loader still holds, and checks a sample of it against Neo4j."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pyarrow as pa

from linkwalk.kb import schema
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.extracts import NODES, Extract, read_nodes, rows_of
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.rows import MOST_TARGETS, Batch, EntityColumns, PageColumns, spoken
from linkwalk.runtime.arrays import Array, Doubles, Ints, ShortInts
from linkwalk.runtime.parallel import in_parallel
from linkwalk.runtime.ragged import Ragged, slices, starts_of
from linkwalk_client.errors import SetupError
from linkwalk_loader.building.edges import Edges
from linkwalk_loader.building.graph import Graph, names_of
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.embedder import Adjacency, Embedding
from linkwalk_loader.publishing.nodes import ANCHOR_OF, ANCHORS, LINKS_TO, REDIRECTS_TO, Written

CHECKED_NODES = 2_000
_KINDS = {
    "entities": schema.ENTITY,
    "redirects": schema.REDIRECT,
    "disambiguations": schema.LISTING,
    ANCHORS: schema.ANCHOR,
}


class HeldNodes:
    """Gives the batches that reading Neo4j would. Only the entities behind a redirect or a list are asked of Cypher."""

    def __init__(
        self,
        written: Written,
        edges: Mapping[str, Edges],
        adjacency: Adjacency,
        ranks: Doubles,
        embedding: Embedding,
        ontology: Ontology,
    ) -> None:
        self._written = written
        self._links = edges[LINKS_TO]
        self._uses = edges[ANCHOR_OF]
        self._redirects = np.bincount(edges[REDIRECTS_TO].targets, minlength=len(written.pages))
        self._adjacency = adjacency
        self._vertex_keys = written.keys[adjacency.pages]
        self._ranks = ranks
        self._embedding = embedding
        self._ontology = ontology

    def batches(self, database: Database, graph: Graph, advance: Callable[[int], None]) -> Iterator[Batch]:
        """Yield every node, in the order of the ids."""

        def batch_of(nodes: pa.RecordBatch) -> Batch:
            kinds = np.array([_KINDS[kind] for kind in nodes["kind"].to_pylist()], np.int8)
            kinds[(kinds == schema.REDIRECT) & nodes["related"].is_valid().to_numpy(False)] = schema.RELATED
            batch = Batch(
                self._pages(database, nodes, kinds), self._entities(nodes.filter(kinds == schema.ENTITY))
            )
            advance(len(nodes))
            return batch

        return in_parallel(batch_of, graph.in_order_of(self._written.pages, self._written.anchors, NODES), 2)

    def _pages(self, database: Database, nodes: pa.RecordBatch, kinds: Array) -> PageColumns:
        ids = nodes["id"].to_numpy()
        is_anchor = kinds == schema.ANCHOR
        is_entity = kinds == schema.ENTITY
        is_pointer = ~is_anchor & ~is_entity
        behind = Ragged.of(database.rows("extract/behind", ids=ids[is_pointer].tolist())[0][0])
        used = _rows_from(self._uses, nodes["number"].to_numpy()[is_anchor])
        assert self._uses.counts is not None
        sizes = is_entity.astype(np.int64)
        sizes[is_pointer] = behind.sizes
        sizes[is_anchor] = used.sizes
        entities = ids.repeat(sizes)
        entities[is_pointer.repeat(sizes)] = behind.values
        entities[is_anchor.repeat(sizes)] = self._written.pages[self._uses.targets[used.values]]

        labels = nodes["label"].filter(~is_anchor).to_pylist()
        names = np.array(nodes["text"].to_pylist(), object)
        written = np.zeros(len(ids), np.int8)
        if labels:
            names[~is_anchor], written[~is_anchor] = zip(*map(spoken, names_of(labels), labels), strict=True)
        return PageColumns(
            ids.tolist(),
            names.tolist(),
            kinds.tolist(),
            written.tolist(),
            Ragged(starts_of(sizes), entities),
            Ragged(starts_of(sizes * is_anchor), self._uses.counts[used.values]),
            nodes["seen"].fill_null(0).to_pylist(),
            (),
        )

    def _entities(self, nodes: pa.RecordBatch) -> EntityColumns:
        pages, adjacency = nodes["number"].to_numpy(), self._adjacency
        firsts, stops = (
            adjacency.starts[adjacency.pages.searchsorted(pages, side)] for side in ("left", "right")
        )
        neighbours = slices(adjacency.neighbours, firsts, stops - firsts)
        outgoing = _rows_from(self._links, pages)
        return EntityColumns(
            ids=nodes["id"].to_pylist(),
            keys=self._written.keys[pages].tolist(),
            uris=nodes["uri"].to_pylist(),
            labels=nodes["label"].to_pylist(),
            pageranks=self._ranks[pages].tolist(),
            popularity=nodes["popularity"].to_pylist(),
            meanings=(),
            types=self._ontology.of_each(nodes["types"].to_pylist()),
            abstracts=nodes["abstract"].to_pylist(),
            same_as=nodes["same_as"].to_pylist(),
            attributes=nodes["attributes"].to_pylist(),
            redirects=self._redirects[pages].tolist(),
            neighbours=Ragged(neighbours.starts, self._vertex_keys[neighbours.values]),
            targets=_lowest(outgoing, self._written.keys[self._links.targets[outgoing.values]]),
            vectors=self._embedding.of(pages),
        )


def _rows_from(edges: Edges, sources: ShortInts) -> Ragged:
    """Return for each source the places of its edges."""
    firsts, stops = (edges.sources.searchsorted(sources, side) for side in ("left", "right"))
    starts = starts_of(stops - firsts)
    return Ragged(starts, np.arange(starts[-1]) + (firsts - starts[:-1]).repeat(stops - firsts))


def _lowest(lists: Ragged, keys: Ints) -> Ragged:
    """Return the MOST_TARGETS lowest keys of each list, to the 32 bits that an extract keeps of them."""
    ordered = np.sort((lists.owners << 32) + (keys >> 32)) - (lists.owners << 32)
    return slices(ordered << 32, lists.starts[:-1], np.minimum(lists.sizes, MOST_TARGETS))


def check_extract(database: Database, generation: Generation, extract: Extract) -> None:
    """Read evenly spaced nodes from Neo4j, and refuse an extract that differs from them in any column."""
    ids = extract.pages.id(np.arange(0, extract.pages.size, extract.pages.size // CHECKED_NODES + 1))
    rows = rows_of(generation)
    for batch in read_nodes(database, generation, ids):
        tables = {"pages": rows.pages(batch.pages), "entities": rows.entities(batch.entities)}
        for (name, columns), table in zip(tables.items(), (extract.pages, extract.entities), strict=True):
            found = table.rows_of(np.asarray(columns["id"]))
            for column, values in columns.items():
                if not _is_stored(table.base, f"{name}.{column}", found, values):
                    raise SetupError(
                        f"Neo4j's {name} differ in {column!r} from those that were written to it, so generation "
                        f"{generation.id} was not made live; import again"
                    )


def _is_stored(layer: Mapping[str, Array], name: str, rows: Ints, values: Array | Ragged) -> bool:
    if not isinstance(values, Ragged):
        return np.array_equal(layer[name][rows], values)
    stored = Ragged(layer[f"{name}.starts"], layer[name]).take(rows)
    return np.array_equal(stored.starts, values.starts) and np.array_equal(stored.values, values.values)
