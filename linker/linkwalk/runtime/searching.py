"""Binary search for compiled kernels."""

import numpy as np

from linkwalk.runtime.arrays import Array, Ints
from linkwalk.runtime.compiled import kernel, non_allocating


@non_allocating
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
    places = np.zeros(len(keys), np.int64)
    left = len(known)
    while left > 1:
        half = left // 2
        for number in range(len(keys)):
            places[number] += half * (known[places[number] + half - 1] < keys[number])
        left -= half
    return places


@kernel
def occurrences(known: Ints, keys: Ints) -> Ints:
    """Return how often the sorted keys have each of some others."""
    counts = first_places(known, keys + 1) - first_places(known, keys)
    for number in range(len(keys) * (len(known) > 0)):
        counts[number] += keys[number] == known[-1]  # no place is past the last
    return counts


@kernel
def closest_rows(first: Array, second: Array, rows: Ints, asked: Array, limit: int) -> Ints:
    """Return for each `asked` vector those of some rows that have the highest dot products, the best first.

    The vectors are bytes. The rows count through the `first` table and then through the `second`.
    """
    found = np.zeros((len(asked), limit), np.int64)
    products = np.full((len(asked), limit), -(2**31), np.int64)
    for row in rows:
        table, own = (first, row) if row < len(first) else (second, row - len(first))
        for number in range(len(asked)):
            product = np.int32(0)
            for column in range(asked.shape[1]):
                product = np.int32(product + np.int32(table[own, column]) * np.int32(asked[number, column]))
            place = limit
            while place and products[number, place - 1] < product:
                if place < limit:
                    products[number, place] = products[number, place - 1]
                    found[number, place] = found[number, place - 1]
                place -= 1
            if place < limit:
                products[number, place], found[number, place] = product, row
    return found
