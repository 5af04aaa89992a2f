"""The hash table of the kernels: an array of keys, with open addressing. Values go in arrays beside it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linkwalk.runtime.arrays import Array, Ints
from linkwalk.runtime.compiled import kernel, kernel_function, non_allocating

EMPTY = np.iinfo(np.int64).min  # the one number that cannot be a key


@kernel_function
def new_table(keys: int) -> Ints:
    """Return an empty table that stays under half full with so many keys."""
    size = 4
    while size <= 2 * keys:
        size *= 2
    return np.full(size, EMPTY)


@non_allocating
def slot_of(table: Ints, key: int) -> int:
    """Return the slot that holds the key, or the empty one where it belongs."""
    slot = ((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 36) & (len(table) - 1)
    while table[slot] != key and table[slot] != EMPTY:
        slot = (slot + 1) & (len(table) - 1)
    return slot


class Index(NamedTuple):
    """Finds the rows that have a key. `last` has the last row of each slot, and `earlier` the one before each row."""

    table: Ints
    last: Ints
    earlier: Ints


def index_of(keys: Ints) -> Index:
    """Index some rows by their keys."""
    return Index(*_indexed(keys))


@kernel
def _indexed(keys: Ints) -> tuple[Ints, Ints, Ints]:
    table = new_table(len(keys))
    last = np.full(len(table), -1)
    earlier = np.empty(len(keys), np.int64)
    for row, key in enumerate(keys):
        slot = slot_of(table, key)
        earlier[row] = last[slot]
        table[slot], last[slot] = key, row
    return table, last, earlier


@non_allocating
def last_with(index: Index, key: int) -> int:
    """Return the last row that has a key, or -1."""
    return int(index.last[slot_of(index.table, key)])


def looked_up(keys: Array, values: Array, missing: int) -> Callable[[Array], Array]:
    """Return a function from keys to their values. Of two equal keys, the later holds."""
    table, last, _ = index_of(keys.astype(np.int64))
    known = np.append(values, np.array(missing, values.dtype))[last]
    return lambda asked: known.take(_slots(table, asked.astype(np.int64)))


@kernel
def _slots(table: Ints, keys: Ints) -> Ints:
    slots = np.empty(len(keys), np.int64)
    for place, key in enumerate(keys):
        slots[place] = slot_of(table, key)
    return slots
