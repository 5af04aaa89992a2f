"""Estimates, with no labels, what it is worth that two rows agree in a column, as Fellegi and Sunter did.

Two cells are EQUAL, CLOSE, ALIKE or DIFFERENT. The worth of each level is the log of how much more often two rows of
one entity have it (m) than two rows drawn at random (u). Expectation-maximisation finds m.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkwalk.matching.column_kinds import ADDRESS, CATEGORY, Kind
from linkwalk.models.network import probability
from linkwalk.runtime.arrays import Array, Doubles

EQUAL, CLOSE, ALIKE, DIFFERENT, BLANK = range(5)
# As how many pairs the m of a column's kind counts. A table of a few rows says nothing else.
USUAL_PAIRS = 10.0
ROUNDS = 25


class Comparison(NamedTuple):
    """One column over some pairs: the level of each, and the log of its u. That of an EQUAL pair is its value's."""

    levels: Array
    log_u: Array
    kind: Kind = CATEGORY

    def odds(self, m: Doubles) -> Array:
        """Return the log odds that the column adds to each pair."""
        log_m = np.append(np.log(m), 0).astype(np.float32)
        return np.asarray((log_m[self.levels] - self.log_u) * (self.levels != BLANK))


class Evidence(NamedTuple):
    """The log of how much likelier each pair's cells are for one thing, and for two relatives, than for strangers."""

    same: Array
    related: Array


def weighed(comparisons: Sequence[Comparison], m: Sequence[Doubles]) -> Evidence:
    """Add up the columns. Those that change when someone moves count against a pair only once, by the weakest."""
    same = related = np.zeros(1, np.float32)
    moved = np.full(1, -np.inf, np.float32)
    for comparison, own_m in zip(comparisons, m, strict=True):
        odds, kind = comparison.odds(own_m), comparison.kind
        if kind.moves:
            moved = np.maximum(moved, np.where(odds < 0, odds, -np.inf))
            odds = odds.clip(0)
        same = same + odds
        related = related + np.log1p(kind.shared * np.expm1(odds))
    moved = np.where(np.isfinite(moved), moved, 0)
    return Evidence(same + moved, related + np.log1p(ADDRESS.shared * np.expm1(moved)))


def estimated_m(comparison: Comparison, posteriors: Array) -> Doubles:
    """Return how often each level holds between rows of one entity, given each pair's weight of being such."""
    counts = np.bincount(comparison.levels, posteriors, BLANK + 1)[:BLANK]
    # Where alike names are never in one place, they are namesakes, and have not all moved.
    if comparison.kind.moves:
        counts[DIFFERENT] = min(counts[DIFFERENT], counts[:DIFFERENT].sum())
    counts = counts + USUAL_PAIRS * np.array(comparison.kind.m)
    return np.asarray(counts / counts.sum())


def fitted_m(comparisons: Sequence[Comparison], odds: Array) -> list[Doubles]:
    """Return m for each column, from pairs whose names alone give these log odds."""
    found = [np.array(comparison.kind.m) for comparison in comparisons]
    for _ in range(ROUNDS):
        posteriors = probability(odds + weighed(comparisons, found).same)
        found = [estimated_m(comparison, posteriors) for comparison in comparisons]
    return found
