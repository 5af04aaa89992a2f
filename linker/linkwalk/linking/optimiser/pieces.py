"""Runs the optimiser on each piece of a batch."""

from itertools import pairwise

import numpy as np

from linkwalk.linking.features.scored import Outcome, Scored
from linkwalk.linking.optimiser.problem import problem_of
from linkwalk.linking.optimiser.search import optimise
from linkwalk.linking.settings import Settings
from linkwalk.runtime.clock import Clock
from linkwalk.runtime.ragged import numbered, ranked

LONG_SEARCH = 300_000  # candidates × steps and so on; a shorter search ends before another thread has begun


def optimise_pieces(scored: Scored, settings: Settings, clock: Clock) -> Outcome:
    """Choose an entity for each group, so that those of each piece fit each other."""
    table = scored.table
    order, places = ranked(table.groups, table.scores)
    choice = order[places == 0]
    gains = np.zeros(len(table))
    starts = np.append((places == 0).nonzero()[0], len(table))  # of each group that has a candidate
    bounds = table.groups[choice].searchsorted(table.batch.group_starts)
    for first, stop in pairwise(bounds.tolist()):
        own = slice(starts[first], starts[stop])
        is_alone = stop - first < 2 and settings.global_score == "nearest"
        if is_alone or not scored.vectors[own].any():
            continue  # nothing has a global score, so the best local ones stand
        distinct, rows = numbered(table.entities[own])
        problem = problem_of(
            starts[first : stop + 1] - own.start,
            table.scores[own],
            rows,
            scored.vectors[own].take(distinct, axis=0),
            settings.global_score,
            scored.weights["coherence"],
            scored.trust[own],
        )
        is_long = settings.search_work(len(rows)) > LONG_SEARCH
        with clock.deadline.watched(long=is_long) as cancelled:
            solution = optimise(problem, settings, clock.threads if is_long else None, cancelled)
        choice[first:stop] = solution.choice + own.start
        gains[own] = solution.gains
    return Outcome(scored, choice, gains)
