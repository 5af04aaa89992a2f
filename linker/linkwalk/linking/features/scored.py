"""A document's scored candidates, ready for the optimiser, and what it made of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.optimiser.problem import Problem, problem_of
from linkwalk.linking.optimiser.search import Solution
from linkwalk.models.network import Inputs, Network
from linkwalk.runtime.arrays import Doubles, Flags, Floats, Ints
from linkwalk.runtime.ragged import run_starts, shares


@dataclass(frozen=True)
class Scored:
    """The table's candidates are the problem's, in order. `others` take no part, and may be listed as alternatives."""

    table: FeatureTable
    weights: Mapping[str, float]
    problem: Problem
    others: FeatureTable | None = None
    refinement: Network | None = None

    def parts(self, row: int) -> dict[str, float]:
        """Return what each feature adds to a candidate's local score."""
        names, values = self.table.take(np.array([row])).inputs()
        weights = np.array([self.weights[name] for name in names])
        if self.refinement:
            weights += self.refinement.slopes(Inputs(names, values))[0]
        return dict(zip(names, (weights * values[0]).tolist(), strict=True))


def problem_for(
    table: FeatureTable, vectors: Floats, rows: Ints, global_score: str, weight: float, trust: Floats | None
) -> Problem:
    """Make the optimiser's problem. Only groups with a candidate take part."""
    sizes = np.diff(run_starts(table.candidates.groups), append=len(table))
    return problem_of(
        sizes.tolist(), table.scores.astype(np.float64), rows, vectors, global_score, weight, trust
    )


@dataclass(frozen=True)
class Outcome:
    scored: Scored
    solution: Solution

    @property
    def table(self) -> FeatureTable:
        return self.scored.table

    @cached_property
    def won(self) -> FeatureTable:
        return self.table.take(self.solution.choice)

    @cached_property
    def scores(self) -> Doubles:
        """Each candidate's local score, plus what it adds to the global score."""
        return self.scored.problem.local + self.scored.problem.global_weight * self.solution.gains

    @cached_property
    def winners(self) -> Ints:
        """For each group, its chosen candidate, or -1."""
        rows = np.full(len(self.table.mentions.groups), -1)
        rows[self.table.candidates.groups[self.solution.choice]] = self.solution.choice
        return rows

    @cached_property
    def is_tied(self) -> Flags:
        """For each group, whether a namesake of its winner has the very same score."""
        groups = self.table.groups
        winners = self.winners[groups]
        name_keys = self.table.kb.entities.keys(self.table.entities)[:, 0]
        is_equal = (name_keys == name_keys[winners]) & (abs(self.scores - self.scores[winners]) < 1e-5)
        return np.bincount(groups, is_equal, len(self.winners)) > 1

    def shares(self, sharpness: float = 1) -> Floats:
        return shares(self.table.candidates.groups, sharpness * self.scores, len(self.winners))
