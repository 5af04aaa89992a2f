"""What an embedder is given and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from linkwalk.runtime.arrays import Floats, Ints, ShortInts
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.cores import cores
from linkwalk.runtime.ragged import Ragged, starts_of
from linkwalk_loader.embedding.walks import CHUNK

EPOCHS = 2
MAX_EPOCHS = 20
SMALL_GRAPH, LARGE_GRAPH = 300_000, 2_000_000  # vertices


@dataclass(frozen=True)
class WalkSettings:
    """The paper's settings (section 5.1), but for the number of epochs, which is measured in docs/speed.md."""

    dimensions: int = 160
    walks: int = 12
    walk_length: int = 8
    window: int = 5
    negatives: int = 5
    epochs: int = 0  # by the size of the graph
    seed: int = 0
    threads: int = cores()

    def sized_for(self, vertices: int) -> "WalkSettings":
        """Return the settings for a graph of this size.

        A small graph gets more epochs, which cost it little, and one thread, which makes it repeatable. A large one
        gets one epoch, since each takes many minutes.
        """
        epochs = 1 if vertices > LARGE_GRAPH else min(max(SMALL_GRAPH // vertices, EPOCHS), MAX_EPOCHS)
        return replace(self, epochs=self.epochs or epochs, threads=self.threads if vertices > CHUNK else 1)


@dataclass(frozen=True)
class Adjacency:
    """The pages that have links, as an undirected graph in CSR form. Vertex `v` is page `pages[v]`."""

    pages: ShortInts
    starts: Ints
    neighbours: ShortInts

    @classmethod
    def of(cls, sources: ShortInts, targets: ShortInts) -> "Adjacency":
        """Return the undirected graph of some edges."""
        size = int(max(sources.max(initial=-1), targets.max(initial=-1))) + 1
        return cls(*_compress(sources, targets, size))


@kernel
def _compress(sources: ShortInts, targets: ShortInts, size: int) -> tuple[ShortInts, Ints, ShortInts]:
    degrees = np.zeros(size, np.int64)
    for link in range(len(sources)):
        degrees[sources[link]] += 1
        degrees[targets[link]] += 1
    pages = np.flatnonzero(degrees).astype(np.int32)
    vertex_of = np.cumsum(degrees > 0) - 1
    starts = np.zeros(len(pages) + 1, np.int64)
    starts[1:] = np.cumsum(degrees[pages])
    filled = starts.copy()
    neighbours = np.empty(2 * len(sources), np.int32)
    for link in range(len(sources)):
        source = vertex_of[sources[link]]
        target = vertex_of[targets[link]]
        neighbours[filled[source]] = target
        filled[source] += 1
        neighbours[filled[target]] = source
        filled[target] += 1
    return pages, starts, neighbours


class Embedder(Protocol):
    """Learns a vector for each vertex of a graph."""

    def __call__(self, graph: Adjacency, settings: WalkSettings, advance: Callable[[float], None]) -> Floats:
        """Return a row for each vertex. `advance` takes shares of the whole work, and raises to cancel it."""


@dataclass(frozen=True)
class Embedding:
    """The vectors of a graph's pages.

    Row `i` belongs to page `pages[i]`, and pages ascend. Other pages have no vector.
    """

    pages: ShortInts
    vectors: Floats

    def of(self, pages: ShortInts) -> Ragged:
        """Return for each page a list that has its vector, or is empty."""
        rows = np.searchsorted(self.pages, pages)
        present = rows < len(self.pages)
        present[present] = self.pages[rows[present]] == pages[present]
        return Ragged(starts_of(present), np.asarray(self.vectors[rows[present]], "<f4"))

    def packed(self, pages: ShortInts) -> list[bytes | None]:
        """Return each page's vector as Neo4j keeps it."""
        found = self.of(pages)
        vectors = iter(found.values)
        return [next(vectors).tobytes() if size else None for size in found.sizes.tolist()]

    def mean_direction(self) -> Floats:
        """Return the mean unit vector. Taking it away makes unrelated entities' cosines about zero."""
        total = np.zeros(self.vectors.shape[1])
        for start in range(0, len(self.vectors), 100_000):
            rows = self.vectors[start : start + 100_000]
            total += (rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)).sum(axis=0)
        return (total / max(len(self.vectors), 1)).astype("<f4")
