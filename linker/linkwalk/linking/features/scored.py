"""A batch's scored candidates, ready for the optimiser, and what it made of them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.tables import NONE, Batch
from linkwalk.models.network import Inputs, Network
from linkwalk.runtime.arrays import Doubles, Flags, Floats, Ints
from linkwalk.runtime.properties import cached_property
from linkwalk.runtime.ragged import shares

TIE = 1e-5  # scores that differ by less are equal but for rounding


@dataclass(frozen=True)
class Scored:
    """A batch's candidates with their local scores.

    Each candidate of the table has one of the `vectors`, whose cosines count as far as its `trust` goes. `others` take
    no part, and may be listed as alternatives.
    """

    table: FeatureTable
    weights: Mapping[str, float]
    vectors: Floats
    trust: Floats
    others: FeatureTable | None = None
    refinement: Network | None = None

    def parts(self, row: int) -> dict[str, float]:
        """Return what each feature adds to a candidate's local score."""
        names, values = self.table.inputs
        own = values[row : row + 1]
        weights = np.array([self.weights.get(name, 0) for name in names])
        if self.refinement:
            weights += self.refinement.slopes(Inputs(names, own))[0]
        return dict(zip(names, (weights * own[0]).tolist(), strict=True))


@dataclass(frozen=True)
class Outcome:
    """What the optimiser has chosen for a batch.

    `choice` has the chosen candidate of each group that has any, and `gains` what each adds to the global score.
    """

    scored: Scored
    choice: Ints
    gains: Doubles

    @property
    def table(self) -> FeatureTable:
        """The candidates."""
        return self.scored.table

    @property
    def batch(self) -> Batch:
        """The mentions."""
        return self.scored.table.batch

    @cached_property
    def won(self) -> FeatureTable:
        """The chosen candidates."""
        return self.table.take(self.choice)

    @cached_property
    def scores(self) -> Doubles:
        """Each candidate's local score, plus what it adds to the global score."""
        return self.table.scores + self.scored.weights["coherence"] * self.gains

    @cached_property
    def winners(self) -> Ints:
        """For each group, its chosen candidate, or NONE."""
        rows = np.full(len(self.batch), NONE)
        rows[self.table.groups[self.choice]] = self.choice
        return rows

    @cached_property
    def is_tied(self) -> Flags:
        """For each group, whether a namesake of its winner has the very same score."""
        groups = self.table.groups
        winners = self.winners[groups]
        name_keys = self.table.keys[:, 0]
        is_equal = (name_keys == name_keys[winners]) & (abs(self.scores - self.scores[winners]) < TIE)
        return np.bincount(groups, is_equal, len(self.winners)) > 1

    @cached_property
    def shares(self) -> Floats:
        """Each candidate's part of its group."""
        return shares(self.table.groups, self.scores, len(self.winners))
