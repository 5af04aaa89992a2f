"""Has GDS rank a generation's entities, and writes their ranks and embeddings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk.runtime.arrays import Doubles, Floats, Ints, ShortInts
from linkwalk.runtime.parallel import in_parallel
from linkwalk_client.errors import LinkwalkError
from linkwalk_loader.embedding.embedder import Embedding
from linkwalk_loader.publishing.writer import THREADS

BATCH = 10_000


@dataclass(frozen=True)
class Scores:
    """Asks GDS for a generation's ranks, and stores them with its embeddings. `ids` has the node id of each page."""

    database: Database
    generation: str
    ids: Ints

    @contextmanager
    def projection(self) -> Iterator[None]:
        """Yield once GDS has its copy of the undirected graph, which `pagerank` and `fastrp` need."""
        self.database.rows("load/project", self.generation, threads=THREADS)
        try:
            yield
        finally:
            with suppress(LinkwalkError):
                self.database.rows("load/drop_projection", self.generation)

    def pagerank(self) -> Doubles:
        """Return each page's PageRank."""
        ranks = np.full(len(self.ids), UNLINKED_PAGERANK)
        for ids, scores in self.database.stream(
            "load/pagerank", self.generation, 1, write=True, threads=THREADS
        ):
            ranks[self._pages(ids)] = scores
        return ranks

    def fastrp(self, dimensions: int, seed: int) -> Iterator[tuple[int, Floats]]:
        """Yield each page with its FastRP vector."""
        found = self.database.stream(
            "load/fastrp", self.generation, write=True, dimensions=dimensions, seed=seed, threads=THREADS
        )
        for node, vector in found:
            yield int(self._pages(node)), np.array(vector, np.float32)

    def write(
        self, pages: ShortInts, ranks: Doubles, embedding: Embedding, advance: Callable[[int], None]
    ) -> None:
        """Store the ranks and the embeddings on their nodes."""

        def write_batch(start: int) -> None:
            part = pages[start : start + BATCH]
            self.database.rows(
                "load/set_scores",
                ids=self.ids[part].tolist(),
                pageranks=ranks[part].tolist(),
                embeddings=embedding.packed(part),
            )
            advance(len(part))

        list(in_parallel(write_batch, range(0, len(pages), BATCH), THREADS))

    @cached_property
    def _by_id(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.ids)
        return self.ids[order], order

    def _pages(self, ids: list[int] | int) -> Ints:
        sorted_ids, pages = self._by_id
        return np.asarray(pages[np.searchsorted(sorted_ids, ids)])
