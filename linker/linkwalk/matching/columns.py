"""A list's other columns, such as a country, numbered so that many pairs of cells can be compared at once.

The matcher compares a query's cell with a row's, and the search for duplicates compares two rows' cells.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Indel
from rapidfuzz.process import cpdist

from linkwalk.matching.agreement import ALIKE, BLANK, CLOSE, DIFFERENT, EQUAL, Comparison
from linkwalk.matching.column_kinds import ADDRESS, DESCRIPTION, NUMBER, TEXT, TYPE, Kind, kind_of
from linkwalk.matching.lists import shared, sorted_lists
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.ragged import Ragged, distinct, numbered, paired

RANDOM_PAIRS = 50_000
SHORTEST_SLIP = 5  # characters; shorter values that are one edit apart are simply different
ALIKE_LETTERS = 0.8  # the share that two spellings of an address or a text have in common
CLOSE_MEANING, ALIKE_MEANING = 0.55, 0.27  # cosines of word vectors
CLOSE_NUMBER, ALIKE_NUMBER = 0.02, 0.1  # of the range in which the middle half of a column's numbers lies
# Where values should be rare, one that so many rows and such a share of all have is only a filler.
FILLER_ROWS, FILLER_SHARE = 20, 0.1
# How often two rows drawn at random have each level, and as how many pairs that guess counts.
_USUAL_U = np.array([0.1, 0.01, 0.02, 0.87])
_USUAL_PAIRS = 20


class Cells(NamedTuple):
    """Each row's values as the column numbers them, and the place of its first value among the distinct `texts`.

    `points` has each of those texts as a number or as a unit vector, in a column that is compared so.
    """

    numbers: Ragged
    firsts: Ints
    texts: Array
    is_blank: Flags
    points: Floats | None


class Column:
    """One column. It is made from pairs of a row and a cell, and a cell may hold several values, parted by `|`."""

    def __init__(self, title: str, cells: Iterable[Sequence[Any]], rows: int) -> None:
        self.title = title
        self._given = [(row, cell) for row, cell in cells if cell]
        written: Counter[str] = Counter()
        for cell, count in Counter(cell for _, cell in self._given).items():
            for part in cell.split("|"):
                written[part.strip()] += count
        self.kind, self._reader = kind_of(title, written)
        self._fillers: frozenset[str] = frozenset()
        owners, values, places = self._held(self._given)
        if self.kind.values and values:
            counts = np.bincount(places)
            is_filler = counts >= max(
                FILLER_ROWS * np.sort(counts)[len(counts) // 2], FILLER_SHARE * len(places)
            )
            self._fillers = frozenset(compress(values, is_filler))
        if self._fillers:
            owners, values, places = self._held(self._given)
        self._numbers = {value: number for number, value in enumerate(values)}
        self._cells = self._numbered(owners, values, places, rows)
        self._counts = np.bincount(self._cells.numbers.values, minlength=1)
        self._filled = self._cells.numbers.sizes.nonzero()[0]

    def values_of(self, cell: str) -> tuple[str, ...]:
        """Return the values in a cell, in the form in which they are compared. A missing one is left out."""
        forms = (form for part in cell.split("|") for form in self._reader(part.strip()))
        return tuple(form for form in forms if form not in self._fillers)

    @property
    def has_repeats(self) -> bool:
        """Whether any two rows have the same value."""
        return bool(self._counts.max() > 1)

    @cached_property
    def codes(self) -> Ints:
        """The number of each row's first value, in the values' order, or -1 for a blank cell."""
        codes = np.full(len(self._cells.numbers), -1)
        codes[self._filled] = self._cells.numbers.values[self._cells.numbers.starts[self._filled]]
        return codes

    def pairs(self) -> Iterator[tuple[int, str]]:
        """Yield each row with its cell, from which the column can be made again."""
        return iter(self._given)

    def rows_with(self, values: Sequence[str]) -> Ints:
        """Return the rows that have any of the values."""
        numbers = self._cells.numbers
        wanted = [self._numbers[value] for value in values if value in self._numbers]
        return np.unique(numbers.owners[np.isin(numbers.values, wanted)])

    def read(self, cells: Sequence[str]) -> Cells:
        """Number cells that are not the list's own, such as those of queries."""
        return self._numbered(*self._held(list(enumerate(cells))), len(cells))

    def compare(self, left: Ints, right: Ints, others: Cells | None = None) -> Comparison:
        """Compare pairs of rows. With `others`, each `left` is a row of those."""
        levels, shares = self._levels(left, right, others)
        log_u = np.where(levels == EQUAL, np.log(shares.clip(1e-12, 1)), self._log_u[levels])
        return Comparison(levels, log_u, self.kind)

    def _held(self, given: Sequence[tuple[int, str]]) -> tuple[Ints, list[str], Ints]:
        """Return the row of each value in some cells, the sorted distinct values, and each one's place among those."""
        cells, cell_of = distinct([cell for _, cell in given])
        read = list(map(self.values_of, cells))
        values = sorted(set(chain.from_iterable(read)))
        place_of = {value: place for place, value in enumerate(values)}
        held = Ragged.of([[place_of[value] for value in values] for values in read]).take(cell_of)
        return np.array([row for row, _ in given], np.int64)[held.owners], values, held.values

    def _numbered(self, owners: Ints, values: list[str], places: Ints, count: int) -> Cells:
        """Return `count` rows of cells from what `_held` gives."""
        numbers = np.array([self._numbers.get(value, -1) for value in values], np.int64)[places]
        lists = sorted_lists(owners[numbers >= 0], numbers[numbers >= 0], count)
        texts = np.array([*values, ""], object)
        firsts = np.full(count, len(values))
        np.minimum.at(firsts, owners, places)
        return Cells(lists, firsts, texts, firsts == len(values), _points(self.kind, texts))

    def _levels(self, left: Ints, right: Ints, others: Cells | None = None) -> tuple[Array, Floats]:
        """Return each pair's level, and the share of the other rows that have the values which it shares."""
        own = self._cells
        # A short list only hints at a value's share. A row of the list is not evidence of its own value.
        counts = self._counts + (0.5 if others else -0.5)
        others = others or own
        rows = np.where(self._counts > 2, len(self._filled) + 1, max(len(self._filled) + 1, self.kind.values))
        shares = shared(own.numbers, counts / rows, left, right, others.numbers)
        is_blank = others.is_blank[left] | own.is_blank[right]
        levels = np.select([shares > 0, is_blank], [EQUAL, BLANK], DIFFERENT).astype(np.int8)
        unequal = (levels == DIFFERENT).nonzero()[0]
        left, right = others.firsts[left[unequal]], own.firsts[right[unequal]]
        pairs, pair_of = numbered(paired(left, right))
        levels[unequal] = self._nearness(others, left[pairs], right[pairs])[pair_of]
        return levels, shares

    def _nearness(self, others: Cells, left: Ints, right: Ints) -> Array:
        """Return the level of each pair of different `texts`."""
        own = self._cells
        if own.points is not None and others.points is not None:
            if self.kind == NUMBER:
                spread = np.subtract(*np.nanquantile(own.points[own.firsts], [0.75, 0.25]))
                gaps = abs(others.points[left] - own.points[right])
                return np.select(
                    [gaps <= CLOSE_NUMBER * spread, gaps <= ALIKE_NUMBER * spread], [CLOSE, ALIKE], DIFFERENT
                )
            cosines = np.einsum("ij,ij->i", others.points[left], own.points[right])
            return np.select([cosines >= CLOSE_MEANING, cosines >= ALIKE_MEANING], [CLOSE, ALIKE], DIFFERENT)
        firsts, seconds = others.texts[left], own.texts[right]
        levels = np.full(len(left), DIFFERENT)
        if self.kind in (ADDRESS, TEXT):
            likeness = cpdist(firsts, seconds, scorer=Indel.normalized_similarity, score_cutoff=ALIKE_LETTERS)
            levels[likeness > 0] = ALIKE
        edits = cpdist(firsts, seconds, scorer=OSA.distance, score_cutoff=3)
        near = (edits <= 2).nonzero()[0]
        lengths = np.minimum(*(np.fromiter(map(len, side[near]), np.int64) for side in (firsts, seconds)))
        levels[near[(edits[near] == 2) & (lengths > SHORTEST_SLIP)]] = ALIKE
        levels[near[(edits[near] == 1) & (lengths >= SHORTEST_SLIP)]] = CLOSE
        return levels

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


def _points(kind: Kind, texts: Array) -> Floats | None:
    """Return the number or the vector of each value, for the kinds that have one."""
    if kind == NUMBER:
        return np.array(
            [value if value.lstrip("-")[:1].isdigit() and "." in value else "nan" for value in texts],
            np.float64,
        )
    if kind not in (TYPE, DESCRIPTION):
        return None
    from linkwalk.text.encoder import unit
    from linkwalk.text.language import language_of
    from linkwalk.text.word_vectors import vectors_for

    english = language_of("en")
    vectors = vectors_for(english)
    assert vectors
    return unit(vectors.of_texts(english.read(texts.tolist())))
