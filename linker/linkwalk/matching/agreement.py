"""Estimates, with no labels, what it is worth that two rows agree in a column, as Fellegi and Sunter did.

Two cells are EQUAL, CLOSE, ALIKE or DIFFERENT. The worth of each level is the log of how much more often two rows of
one entity have it (m) than two rows drawn at random (u). Expectation-maximisation finds m.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkwalk.models.network import probability
from linkwalk.runtime.arrays import Array, Doubles

EQUAL, CLOSE, ALIKE, DIFFERENT, BLANK = range(5)
# Where m starts, and as how many pairs that guess counts. A table of a few rows says nothing else.
USUAL_M = np.array([0.955, 0.025, 0.01, 0.01])
USUAL_PAIRS = 10.0
ROUNDS = 25


class Comparison(NamedTuple):
    """One column over some pairs: the level of each, and the log of its u. That of an EQUAL pair is its value's."""

    levels: Array
    log_u: Array

    def odds(self, m: Doubles) -> Array:
        """Return the log odds that the column adds to each pair."""
        return np.asarray(
            (np.append(np.log(m), 0).astype(np.float32)[self.levels] - self.log_u) * (self.levels != BLANK)
        )


def estimated_m(comparison: Comparison, posteriors: Array) -> Doubles:
    """Return how often each level holds between rows of one entity, given each pair's weight of being such."""
    counts = np.bincount(comparison.levels, posteriors, BLANK + 1)[:BLANK] + USUAL_PAIRS * USUAL_M
    return np.asarray(counts / counts.sum())


def fitted_m(comparisons: Sequence[Comparison], odds: Array) -> list[Doubles]:
    """Return m for each column, from pairs whose names alone give these log odds."""
    found = [USUAL_M] * len(comparisons)
    for _ in range(ROUNDS):
        posteriors = probability(
            odds + sum(comparison.odds(m) for comparison, m in zip(comparisons, found, strict=True))
        )
        found = [estimated_m(comparison, posteriors) for comparison in comparisons]
    return found
