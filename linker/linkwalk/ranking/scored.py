"""A document's scored candidates, ready for the optimiser, and what it made of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwalk.mentions.network import Inputs, Network
from linkwalk.optimiser.problem import Problem, problem_of
from linkwalk.optimiser.search import Solution
from linkwalk.ranking.view import View
from linkwalk.types.arrays import Doubles, Floats, Ints
from linkwalk.types.ragged import run_starts, shares

TIE = 0.01


@dataclass(frozen=True)
class Scored:
    """The view's candidates are the problem's, in order. `also_ran` take no part, and may be listed as alternatives."""

    view: View
    weights: Mapping[str, float]
    problem: Problem
    also_ran: View | None = None
    refinement: Network | None = None

    def parts(self, row: int) -> dict[str, float]:
        """What each feature adds to a candidate's local score."""
        names, values = self.view.take(np.array([row])).inputs()
        weights = np.array([self.weights.get(name, 0.0) for name in names])
        if self.refinement:
            weights += self.refinement.slopes(Inputs(names, values))[0]
        return dict(zip(names, (weights * values[0]).tolist(), strict=True))


def problem_for(
    view: View, vectors: Floats, rows: Ints, global_score: str, weight: float, trust: Floats | None
) -> Problem:
    """Only slots with a candidate take part."""
    sizes = np.diff(run_starts(view.candidates.slots), append=len(view))
    return problem_of(
        sizes.tolist(), view.scores.astype(np.float64), rows, vectors, global_score, weight, trust
    )


@dataclass(frozen=True)
class Outcome:
    scored: Scored
    solution: Solution

    @property
    def view(self) -> View:
        return self.scored.view

    @cached_property
    def won(self) -> View:
        return self.view.take(self.solution.choice)

    @cached_property
    def scores(self) -> Doubles:
        """Each candidate's local score, plus what it adds to the global score."""
        return self.scored.problem.local + self.scored.problem.global_weight * self.solution.gains

    @cached_property
    def winners(self) -> Ints:
        """For each slot, its chosen candidate, or -1."""
        rows = np.full(len(self.view.context.slots), -1)
        rows[self.view.candidates.slots[self.solution.choice]] = self.solution.choice
        return rows

    @cached_property
    def ceilings(self) -> Doubles:
        """For each slot, the most that its winner can be believed, where others score just the same."""
        slots = self.view.candidates.slots
        tied = abs(self.scores - self.scores[self.winners[slots]]) < TIE
        return 1 / np.maximum(np.bincount(slots, tied, len(self.winners)), 1)

    def shares(self, sharpness: float = 1) -> Floats:
        return shares(self.view.candidates.slots, sharpness * self.scores, len(self.winners))
