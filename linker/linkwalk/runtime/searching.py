"""Binary search for compiled kernels."""

import numpy as np

from linkwalk.runtime.arrays import Array, Ints
from linkwalk.runtime.compiled import borrowing, kernel


@borrowing
def place_of(keys: Array, key: int) -> int:
    """Return the place of the last sorted key that is at most `key`, or 0. The loop has no branch to mispredict."""
    low, size = 0, len(keys)
    while size > 1:
        half = size // 2
        low += half * (keys[low + half] <= key)
        size -= half
    return low


@kernel
def first_places(known: Ints, keys: Ints) -> Ints:
    """Return for each key the place of the first sorted one that is no less, or else the last place.

    All keys take each step of their searches together, so that their waits for memory overlap.
    """
    places, left = np.zeros(len(keys), np.int64), len(known)
    while left > 1:
        half = left // 2
        for number in range(len(keys)):
            places[number] += half * (known[places[number] + half - 1] < keys[number])
        left -= half
    return places
