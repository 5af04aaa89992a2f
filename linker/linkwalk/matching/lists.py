"""A sorted list of keys for each row, such as its neighbours, and what two rows' lists share."""

import numpy as np

from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import Ragged, best_of, run_starts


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
    kept = np.zeros(len(lists.values), np.bool_)
    kept[best_of(lists.owners, weights[lists.values], most)] = True
    return lists.where(kept)


def shared(
    lists: Ragged, weights: Array, left: Ints, right: Ints, left_lists: Ragged | None = None
) -> Floats:
    """Return for each pair of rows the summed weights of the keys that both have. `left` may be rows of other lists."""
    others = lists if left_lists is None else left_lists
    weights = weights.astype(np.float32, copy=False)
    return _shared(
        others.starts, others.values, left.copy(), lists.starts, lists.values, right.copy(), weights
    )


@kernel
def _shared(
    left_starts: Ints, left_keys: Ints, left: Ints, starts: Ints, keys: Ints, right: Ints, weights: Floats
) -> Floats:
    found = np.zeros(len(left), np.float32)
    for pair in range(len(left)):
        left_place, right_place = left_starts[left[pair]], starts[right[pair]]
        while left_place < left_starts[left[pair] + 1] and right_place < starts[right[pair] + 1]:
            left_key, right_key = left_keys[left_place], keys[right_place]
            if left_key == right_key:
                found[pair] += weights[left_key]
            left_place += left_key <= right_key
            right_place += right_key <= left_key
    return found
