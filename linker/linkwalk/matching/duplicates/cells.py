"""The other columns of a list, numbered so that many pairs of rows can be compared at once."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from linkwalk.matching.agreement import ALIKE, BLANK, CLOSE, DIFFERENT, EQUAL, Comparison
from linkwalk.matching.columns import values_of
from linkwalk.matching.duplicates.lists import shared, sorted_lists
from linkwalk.runtime.arrays import Array, Ints

RANDOM_PAIRS = 50_000
SHORTEST_SLIP = 5  # characters; shorter values that are one edit apart are simply different
# How often two rows drawn at random have each level, and as how many pairs that guess counts.
_USUAL_U, _USUAL_PAIRS = np.array([0.1, 0.01, 0.02, 0.87]), 20


class Column:
    """`codes` numbers each row's first value, in the values' order, and is -1 for a blank cell."""

    def __init__(self, title: str, cells: Sequence[str]) -> None:
        self.title = title
        read = {cell: values_of(cell) for cell in set(cells)}
        self._values = np.array(sorted({value for values in read.values() for value in values}), object)
        self._lengths = np.array(list(map(len, self._values)), np.int64)
        numbers = {value: number for number, value in enumerate(self._values)}
        held = np.array(
            [(row, numbers[value]) for row, cell in enumerate(cells) for value in read[cell]], np.int64
        )
        rows, values = held.reshape(-1, 2).T
        self._lists = sorted_lists(rows, values, len(cells))
        filled = (self._lists.sizes > 0).nonzero()[0]
        self.codes = np.full(len(cells), -1)
        self.codes[filled] = self._lists.values[self._lists.starts[filled]]
        # The share of the other rows that have a value, which a short list only hints at.
        self._shares = (np.bincount(self._lists.values, minlength=1) - 0.5) / (len(filled) + 1)
        left, right = filled[
            np.random.default_rng(0).integers(max(len(filled), 1), size=(2, RANDOM_PAIRS * bool(len(filled))))
        ]
        seen = np.bincount(self._levels(left[left != right], right[left != right])[0], minlength=BLANK)
        counts = seen * min(len(filled) ** 2 / 2 / RANDOM_PAIRS, 1) + _USUAL_PAIRS * _USUAL_U
        self._log_u = np.append(np.log(counts / counts.sum()), 0).astype(np.float32)

    def compare(self, left: Ints, right: Ints) -> Comparison:
        levels, shares = self._levels(left, right)
        return Comparison(
            levels, np.where(levels == EQUAL, np.log(shares.clip(1e-12, 1)), self._log_u[levels])
        )

    def _levels(self, left: Ints, right: Ints) -> tuple[Array, Array]:
        shares = shared(self._lists, self._shares, left, right)
        one, other = self.codes[left], self.codes[right]
        levels = np.where(shares > 0, EQUAL, np.where((one < 0) | (other < 0), BLANK, DIFFERENT)).astype(
            np.int8
        )
        unequal = (levels == DIFFERENT).nonzero()[0]
        one, other = one[unequal], other[unequal]
        edits = cpdist(self._values[one], self._values[other], scorer=OSA.distance, score_cutoff=3)
        length = np.minimum(self._lengths[one], self._lengths[other])
        levels[unequal[(edits == 2) & (length > SHORTEST_SLIP)]] = ALIKE
        levels[unequal[(edits == 1) & (length >= SHORTEST_SLIP)]] = CLOSE
        return levels, shares
