"""Picks the pairs of rows that are worth weighing: a bounded number for each row, so that time grows linearly."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from linkwalk.matching.duplicates.rows import Rows
from linkwalk.matching.lists import distinct
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.ragged import Ragged, best_of

NEAREST = 6  # names that are most like each name
POSTINGS = 2_000  # that are read to find those
LONGER_NAMES = 8  # longer names that hold all of a name's words
HOLDERS = 3  # rows of each name that are paired with those of another
BESIDE = 3  # rows on either side, among those that are sorted together by a key
MOST_COLUMNS = 6
EVERY_PAIR = 60  # rows; a shorter list is compared in full


def candidate_pairs(rows: Rows, is_new: Flags) -> Ints:
    """Return sorted keys of pairs, the lower row in the upper 32 bits. At least one row of each `is_new`."""
    found, waiting = np.zeros(0, np.int64), []
    for left, right in _pairs(rows, is_new):
        kept = (left != right) & (is_new[left] | is_new[right])
        waiting.append(keys_of(left[kept], right[kept]))
        if sum(map(len, waiting)) > len(found):
            found, waiting = distinct(np.concatenate([found, *waiting])), []
    return distinct(np.concatenate([found, *waiting]))


def keys_of(left: Ints, right: Ints) -> Ints:
    """Return one key for each pair of rows, in which their order does not count."""
    return np.asarray(np.minimum(left, right) << 32 | np.maximum(left, right))


def ends_of(keys: Ints) -> tuple[Ints, Ints]:
    """Return the two rows of each pair's key."""
    return keys >> 32, keys & 0xFFFFFFFF


def _pairs(rows: Rows, is_new: Flags) -> Iterator[tuple[Ints, Ints]]:
    if rows.size <= EVERY_PAIR:
        left, right = np.triu_indices(rows.size, 1)
        yield left, right
        return
    asked = np.unique(rows.spellings.take(is_new.nonzero()[0]).values)
    first_holders = _first(
        rows.holders, is_new[rows.holders.values] + rows.degrees[rows.holders.values] / 1e9, HOLDERS
    )
    weight_of = np.bincount(rows.name_of, 1 + rows.degrees, len(rows.names))
    longer_names = _first(
        rows.longer_names,
        weight_of[rows.longer_names.values] - rows.words.sizes[rows.longer_names.values] / 100,
        LONGER_NAMES,
    )
    alike = rows.index.own_window(asked, NEAREST, POSTINGS)
    for part, other in (alike, (longer_names.owners, longer_names.values), (asked, asked)):
        lefts = first_holders.take(part)
        rights = first_holders.take(other[lefts.owners])
        yield lefts.values[rights.owners], rights.values

    last_words = rows.last_words[rows.name_of]
    columns = sorted((column.codes for column in rows.columns), key=lambda codes: -codes.max())[:MOST_COLUMNS]
    by_name = np.argsort(np.argsort(rows.names))[rows.name_of]
    yield from _beside([rows.name_of], columns)
    yield from (pair for codes in columns for pair in _beside([codes], [last_words, by_name]))
    for first, other in combinations([last_words, *columns], 2):
        yield from _beside([first, other], [by_name])


def _first(lists: Ragged, worth: np.ndarray, most: int) -> Ragged:
    best = best_of(lists.owners, worth, most)
    return Ragged.grouped(lists.owners[best], lists.values[best], len(lists))


def _beside(keys: list[Ints], orders: list[Ints]) -> Iterator[tuple[Ints, Ints]]:
    """Yield pairs of rows that agree in all of the keys, and lie close together once they are sorted by `orders`."""
    order = np.lexsort([*keys, *orders][::-1])
    order = order[np.all([key[order] >= 0 for key in keys], axis=0)]
    for step in range(1, BESIDE + 1):
        left, right = order[:-step], order[step:]
        same = np.all([key[left] == key[right] for key in keys], axis=0)
        yield left[same], right[same]
