"""A sorted list of keys for each row, such as its neighbours, and what two rows' lists share."""

import numpy as np

from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import Ragged, ranked, run_starts


def distinct(keys: Ints) -> Ints:
    """Return the keys sorted, once each. NumPy's `unique` hashes them, which is many times slower on millions."""
    ordered = np.sort(keys)
    return np.asarray(ordered[run_starts(ordered)])


def sorted_lists(owners: Array, keys: Array, count: int) -> Ragged:
    """Return the distinct keys of each of `count` owners. Keys are from 0 to 2**32."""
    joined = distinct(owners.astype(np.int64) << 32 | keys.astype(np.int64))
    return Ragged.grouped(joined >> 32, joined & 0xFFFFFFFF, count)


def heaviest(lists: Ragged, weights: Floats, most: int) -> Ragged:
    """Return the lists with at most so many keys each, so that comparing two takes a bounded time."""
    order, places = ranked(lists.owners, weights[lists.values])
    kept = np.zeros(len(order), np.bool_)
    kept[order[places < most]] = True
    return lists.where(kept)


def shared(lists: Ragged, weights: Floats, left: Ints, right: Ints) -> Floats:
    """Return for each pair of rows the summed weights of the keys that both have."""
    return _shared(
        lists.starts, lists.values, weights.astype(np.float32, copy=False), left.copy(), right.copy()
    )


@kernel
def _shared(starts: Ints, keys: Ints, weights: Floats, left: Ints, right: Ints) -> Floats:
    found = np.zeros(len(left), np.float32)
    for pair in range(len(left)):
        one, other = starts[left[pair]], starts[right[pair]]
        while one < starts[left[pair] + 1] and other < starts[right[pair] + 1]:
            mine, theirs = keys[one], keys[other]
            if mine == theirs:
                found[pair] += weights[mine]
            one += mine <= theirs
            other += theirs <= mine
    return found
