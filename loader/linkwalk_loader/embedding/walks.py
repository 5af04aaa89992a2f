"""Uniform random walks, made as they are needed and never stored."""

from collections.abc import Iterator

import numpy as np

from linkwalk.runtime.arrays import Ints, RandomState, ShortInts
from linkwalk.runtime.compiled import draw, kernel

CHUNK = 8192


def rounds(vertices: int, count: int, random: np.random.Generator) -> Iterator[tuple[int, ShortInts]]:
    """Yield every vertex `count` times, shuffled, in chunks. Each comes with the number of walks before it."""
    for round_number in range(count):
        order = random.permutation(vertices).astype(np.int32)
        for start in range(0, vertices, CHUNK):
            yield round_number * vertices + start, order[start : start + CHUNK]


@kernel
def random_walks(
    starts: Ints, neighbours: ShortInts, origins: ShortInts, length: int, state: RandomState
) -> ShortInts:
    """Return a random walk from each of the `origins`."""
    walks = np.empty((len(origins), length), np.int32)
    walks[:, 0] = origins
    for step in range(1, length):  # all walks take a step together, so that their cache misses overlap
        for walk in range(len(origins)):
            here = walks[walk, step - 1]
            walks[walk, step] = neighbours[starts[here] + draw(state, starts[here + 1] - starts[here])]
    return walks
