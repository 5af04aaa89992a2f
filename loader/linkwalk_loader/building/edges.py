"""Relationships as arrays of page numbers. Sorting them here takes a fraction of the time and memory that SQL does."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from linkwalk.runtime.arrays import Ints, ShortInts
from linkwalk.runtime.compiled import kernel


@dataclass(frozen=True)
class Edges:
    """Edges in the order of their sources."""

    sources: ShortInts
    targets: ShortInts
    counts: ShortInts | None = None

    def __len__(self) -> int:
        return len(self.sources)


def distinct_links(pairs: Iterable[tuple[ShortInts, ShortInts]], most: int) -> tuple[Edges, int]:
    """Return the links without loops and repeats, and how many there were with them: at `most` so many.

    The graph is undirected, so a pair is kept once, in a direction that the source gave.
    """
    keys, count = np.empty(most, np.int64), 0
    for sources, targets in pairs:
        low = np.minimum(sources, targets).astype(np.int64)
        high = np.maximum(sources, targets).astype(np.int64)
        keys[count : count + len(low)] = low << 32 | high << 1 | (sources > targets)
        count += len(low)
    keys = keys[:count]
    keys.sort()
    keys = keys[: _keep_distinct(keys)]
    keys.sort()
    targets, sources = keys.astype("<i8", copy=False).view("<i4").reshape(-1, 2).T
    return Edges(sources.copy(), targets.copy()), count


@kernel
def _keep_distinct(keys: Ints) -> int:
    """Move the first link of each pair to the front, as its source and then its target, and count them."""
    kept, last = 0, -1
    for key in keys:
        low = key >> 32
        high = (key & 0xFFFFFFFF) >> 1
        is_reversed = key & 1
        if key >> 1 != last and low != high:
            keys[kept] = high << 32 | low if is_reversed else low << 32 | high
            kept += 1
        last = key >> 1
    return kept
