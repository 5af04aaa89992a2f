"""Weighs pairs of rows: names and neighbours by the shipped networks, and the columns as this list shows them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linkwalk.matching.agreement import (
    ALIKE,
    BLANK,
    CLOSE,
    DIFFERENT,
    EQUAL,
    ROUNDS,
    Comparison,
    estimated_m,
    weighed,
)
from linkwalk.matching.column_kinds import IDENTIFIER
from linkwalk.matching.duplicates.blocking import ends_of, keys_of
from linkwalk.matching.duplicates.features import Describer, shipped_networks
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.models.network import log_odds, probability
from linkwalk.runtime.arrays import Array, Doubles, Floats, Ints
from linkwalk.runtime.cores import cores
from linkwalk.runtime.parallel import in_parallel
from linkwalk.runtime.ragged import among

AT_ONCE = 20_000
ESTIMATED_FROM, RANDOM_PAIRS = 150_000, 50_000
# Pairs fall into bands by the log odds of their names, and equal names have a band of their own, the last.
BANDS = np.array([-7, -5, -3.5, -2, 0, 2])
EQUAL_NAMES = len(BANDS) + 1
ALIKE_FROM = 4  # the first band whose pairs show what a column is worth
# As how many pairs the networks' own odds count in a band. Equal names may all be namesakes, so theirs count least.
BAND_PAIRS = np.array([*[50.0] * (len(BANDS) + 1), 2])
# Pairs of one thing in each lower band, at most, for each in the upper ones. Without this bound, columns that go
# together, as a town and its postcode do, would pass for proof.
UNALIKE = 0.5
NEVER = -20.0
# The share of a band's different things that are relatives, and as how many pairs that guess counts. Relatives agree in
# several columns at once, so agreeing in all of those proves little more than agreeing in one.
RELATIVES, RELATIVE_PAIRS = 0.15, 60.0
# An identifier that no two rows share, and that parts so many pairs which are otherwise certain, only numbers the rows.
ROW_NUMBER_PAIRS, CERTAIN = 20, 0.99
SLIPS = 3  # equal identifiers for each that is one letter off, from which the latter are taken for slips


class Weights(NamedTuple):
    """For each pair: the log odds that it is one thing, and the same given that both rows are like a third."""

    same: Floats
    compatible: Floats


@dataclass(frozen=True)
class Scale:
    """Weighs the evidence that two rows are one thing.

    `m` is estimated for each column, and `shifts` for each band, since some lists have many more duplicates.
    `relatives` is estimated for each band too. `parting` has for each column the levels that keep two rows apart.
    """

    rows: Rows
    describe: Describer
    m: list[Doubles]
    shifts: Doubles
    relatives: Doubles
    parting: list[tuple[int, ...]]

    @classmethod
    def fitted(cls, rows: Rows, candidates: Ints) -> "Scale":
        """Estimate from a sample of the candidates, and from random pairs that stand for all the others."""
        m = [np.array(column.kind.m) for column in rows.columns]
        shifts = np.zeros(len(BAND_PAIRS))
        scale = cls(rows, Describer(rows), m, shifts, shifts + RELATIVES, [()] * len(m))
        if not rows.columns or not len(candidates):
            return scale
        random = np.random.default_rng(0)
        drawn = np.sort(random.choice(candidates, min(len(candidates), ESTIMATED_FROM), replace=False))
        left, right = random.integers(rows.size, size=(2, RANDOM_PAIRS))
        others = np.unique(keys_of(left[left != right], right[left != right]))
        others = others[~among(others, candidates)]
        rest = rows.size * (rows.size - 1) / 2 - len(candidates)
        counts = np.repeat(
            [len(candidates) / len(drawn), rest / max(len(others), 1)], [len(drawn), len(others)]
        )
        keys = np.append(drawn, others)
        odds, _, bands = scale._of_names(keys)
        columns = [column.compare(*ends_of(keys)) for column in rows.columns]
        scale = replace(scale, parting=scale._parting(odds, bands, columns))
        for _ in range(ROUNDS):
            scale = scale._improved(odds, bands, columns, counts)
        return scale

    def __call__(self, keys: Ints) -> Weights:
        """Weigh some pairs by their names, their neighbours and their cells."""
        same, compatible, bands = self._of_names(keys)

        def weigh_cells(pairs: Ints) -> Array:
            columns = [column.compare(*ends_of(keys[pairs])) for column in self.rows.columns]
            return self._of_cells(columns, bands[pairs])[0]

        of_cells = _in_parts(weigh_cells, np.arange(len(keys)))
        among_namesakes = min(self.shifts[-1], 0) * (bands == EQUAL_NAMES)  # there an equal name says less
        totals = same + self.shifts[bands] + of_cells, compatible + among_namesakes + of_cells
        return Weights(*(odds.astype(np.float32) for odds in totals))

    def _of_names(self, keys: Ints) -> tuple[Floats, Floats, Ints]:
        """Return the `Weights` that names and neighbours give each pair, and its band."""

        def weigh(part: Ints) -> Floats:
            inputs = self.describe(*ends_of(part))
            outputs = [network(inputs) for network in shipped_networks()]
            return np.hstack([*outputs, inputs.columns(("equal",)).values])

        left, right = ends_of(keys)
        firsts, places = self.describe.distinct_pairs(left, right)
        same, compatible, is_equal = _in_parts(weigh, keys[firsts])[places].T
        compatible = np.maximum(compatible, same)  # being like a third is never evidence against
        is_blank = self.rows.is_blank[self.rows.name_of]
        same[is_blank[left] | is_blank[right]] = NEVER
        return (
            same,
            compatible,
            np.where((is_equal > 0) & (same > NEVER), EQUAL_NAMES, BANDS.searchsorted(same)),
        )

    def _of_cells(self, columns: list[Comparison], bands: Array) -> tuple[Array, Array]:
        """Return the log odds that the cells add to each pair, and its chance of being relatives if it is not one."""
        same, related = weighed(columns, self.m)
        as_relatives = np.log(self.relatives).astype(np.float32)[bands] + related
        as_different = np.logaddexp(np.log1p(-self.relatives).astype(np.float32)[bands], as_relatives)
        odds = same - as_different
        for column, levels in zip(columns, self.parting, strict=True):
            odds[np.isin(column.levels, levels)] = 2 * NEVER
        return odds, np.exp(as_relatives - as_different)

    def _parting(self, odds: Floats, bands: Array, columns: list[Comparison]) -> list[tuple[int, ...]]:
        """Return for each column the levels that keep two rows apart: those of two different identifiers."""
        others = [
            column._replace(levels=np.full_like(column.levels, BLANK))
            if column.kind == IDENTIFIER
            else column
            for column in columns
        ]
        is_certain = probability(odds + self._of_cells(others, bands)[0]) > CERTAIN
        parting: list[tuple[int, ...]] = []
        for cells, column in zip(self.rows.columns, columns, strict=True):
            counts = np.bincount(column.levels[is_certain], minlength=BLANK + 1)
            namesakes = np.count_nonzero(is_certain & (bands == EQUAL_NAMES) & (column.levels != BLANK))
            if cells.kind != IDENTIFIER or (not cells.has_repeats and namesakes >= ROW_NUMBER_PAIRS):
                parting.append(())
            else:
                parting.append(
                    (DIFFERENT,) if counts[EQUAL] > SLIPS * counts[CLOSE] > 0 else (CLOSE, ALIKE, DIFFERENT)
                )
        return parting

    def _improved(self, odds: Floats, bands: Array, columns: list[Comparison], counts: Doubles) -> "Scale":
        """Take one step of expectation-maximisation. Each pair stands for `counts` of them."""

        def by_band(values: Array | float) -> Doubles:
            return np.asarray(np.bincount(bands, counts * values, len(BAND_PAIRS)), np.float64)

        priors = odds + self.shifts[bands]
        of_cells, are_relatives = self._of_cells(columns, bands)
        posteriors = probability(priors + of_cells)
        totals = by_band(1) + 1e-9
        found = by_band(posteriors)
        found[:ALIKE_FROM] = np.minimum(found[:ALIKE_FROM], UNALIKE * found[ALIKE_FROM:].sum())
        wanted = (found + BAND_PAIRS * by_band(probability(odds)) / totals) / (totals + BAND_PAIRS)
        shifts = self.shifts + _logit(wanted) - _logit(by_band(probability(priors)) / totals)
        anchors = counts * posteriors * (bands >= ALIKE_FROM)
        related = by_band((1 - posteriors) * are_relatives) + RELATIVE_PAIRS * RELATIVES
        relatives = related / (by_band(1 - posteriors) + RELATIVE_PAIRS)
        return replace(
            self, m=[estimated_m(column, anchors) for column in columns], shifts=shifts, relatives=relatives
        )


def _logit(shares: Doubles) -> Floats:
    return log_odds(shares, 1e-12)


def _in_parts(work: Callable[[Ints], Array], pairs: Ints) -> Array:
    """Do some work on a bounded number of pairs at a time, on all cores."""
    parts = np.split(pairs, range(AT_ONCE, len(pairs), AT_ONCE))
    return np.concatenate(list(in_parallel(work, parts, cores())))
