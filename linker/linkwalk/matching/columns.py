"""A list's other columns, such as a country, numbered so that many pairs of cells can be compared at once.

The matcher compares a query's cell with a row's, and the search for duplicates compares two rows' cells.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from linkwalk.matching.agreement import ALIKE, BLANK, CLOSE, DIFFERENT, EQUAL, Comparison
from linkwalk.matching.lists import shared, sorted_lists
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.names import normalise

RANDOM_PAIRS = 50_000
SHORTEST_SLIP = 5  # characters; shorter values that are one edit apart are simply different
# How often two rows drawn at random have each level, and as how many pairs that guess counts.
_USUAL_U = np.array([0.1, 0.01, 0.02, 0.87])
_USUAL_PAIRS = 20


class Cells(NamedTuple):
    """Each row's values as the column numbers them, and its first value as text, or nothing."""

    numbers: Ragged
    firsts: Array
    is_blank: Flags


class Column:
    """One column. It is made from pairs of a row and a cell, and a cell may hold several values, parted by `|`."""

    def __init__(self, title: str, cells: Iterable[Sequence[Any]], rows: int) -> None:
        self.title = title
        held = _values_by_row(cells)
        self._values = sorted({value for _, value in held})
        self._numbers = {value: number for number, value in enumerate(self._values)}
        self._cells = self._numbered(held, rows)
        self._counts = np.bincount(self._cells.numbers.values, minlength=1)
        self._filled = self._cells.numbers.sizes.nonzero()[0]

    @cached_property
    def codes(self) -> Ints:
        """The number of each row's first value, in the values' order, or -1 for a blank cell."""
        codes = np.full(len(self._cells.numbers), -1)
        codes[self._filled] = self._cells.numbers.values[self._cells.numbers.starts[self._filled]]
        return codes

    def pairs(self) -> Iterator[tuple[int, str]]:
        """Yield each row with each of its values, from which the column can be made again."""
        numbers = self._cells.numbers
        return zip(
            numbers.owners.tolist(), map(self._values.__getitem__, numbers.values.tolist()), strict=True
        )

    def rows_with(self, values: Sequence[str]) -> Ints:
        """Return the rows that have any of the values."""
        numbers = self._cells.numbers
        wanted = [self._numbers[value] for value in values if value in self._numbers]
        return np.unique(numbers.owners[np.isin(numbers.values, wanted)])

    def read(self, cells: Sequence[str]) -> Cells:
        """Number cells that are not the list's own, such as those of queries."""
        return self._numbered(_values_by_row(enumerate(cells)), len(cells))

    def compare(self, left: Ints, right: Ints, others: Cells | None = None) -> Comparison:
        """Compare pairs of rows. With `others`, each `left` is a row of those."""
        levels, shares = self._levels(left, right, others)
        log_u = np.where(levels == EQUAL, np.log(shares.clip(1e-12, 1)), self._log_u[levels])
        return Comparison(levels, log_u)

    def _numbered(self, held: Sequence[tuple[int, str]], count: int) -> Cells:
        known = [(row, self._numbers[value]) for row, value in held if value in self._numbers]
        rows, numbers = np.array(known, np.int64).reshape(-1, 2).T
        firsts = np.full(count, "", object)
        for row, value in held:
            firsts[row] = min(firsts[row] or value, value)
        return Cells(sorted_lists(rows, numbers, count), firsts, ~firsts.astype(np.bool_))

    def _levels(self, left: Ints, right: Ints, others: Cells | None = None) -> tuple[Array, Floats]:
        """Return each pair's level, and the share of the other rows that have the values which it shares."""
        own = self._cells
        # A short list only hints at a value's share. A row of the list is not evidence of its own value.
        counts = self._counts + (0.5 if others else -0.5)
        others = others or own
        shares = shared(own.numbers, counts / (len(self._filled) + 1), left, right, others.numbers)
        is_blank = others.is_blank[left] | own.is_blank[right]
        levels = np.select([shares > 0, is_blank], [EQUAL, BLANK], DIFFERENT).astype(np.int8)
        unequal = (levels == DIFFERENT).nonzero()[0]
        firsts, seconds = others.firsts[left[unequal]], own.firsts[right[unequal]]
        edits = cpdist(firsts, seconds, scorer=OSA.distance, score_cutoff=3)
        near = (edits <= 2).nonzero()[0]
        lengths = np.array([min(len(firsts[pair]), len(seconds[pair])) for pair in near.tolist()])
        levels[unequal[near[(edits[near] == 2) & (lengths > SHORTEST_SLIP)]]] = ALIKE
        levels[unequal[near[(edits[near] == 1) & (lengths >= SHORTEST_SLIP)]]] = CLOSE
        return levels, shares

    @cached_property
    def _log_u(self) -> Floats:
        """For each level, the log of how often two rows drawn at random have it."""
        filled = self._filled
        counts = _USUAL_PAIRS * _USUAL_U
        if len(filled):
            left, right = filled[np.random.default_rng(0).integers(len(filled), size=(2, RANDOM_PAIRS))]
            levels, _ = self._levels(left[left != right], right[left != right])
            independent_share = min(len(filled) ** 2 / 2 / RANDOM_PAIRS, 1)
            counts = counts + np.bincount(levels, minlength=BLANK) * independent_share
        return np.append(np.log(counts / counts.sum()), 0).astype(np.float32)


def values_of(cell: str) -> tuple[str, ...]:
    """Return the values in a cell, in the form in which they are compared."""
    return tuple(normalise(part).replace(" ", "") for part in cell.split("|") if any(map(str.isalnum, part)))


def _values_by_row(cells: Iterable[Sequence[Any]]) -> list[tuple[int, str]]:
    read = cache(values_of)
    return [(row, value) for row, cell in cells for value in read(cell)]
