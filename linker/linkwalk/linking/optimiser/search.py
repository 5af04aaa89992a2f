"""Algorithm 1. Restarts run in parallel, each on its own random stream, so threads never change the answer."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from linkwalk.linking.optimiser.problem import Problem
from linkwalk.linking.optimiser.tuples import EMPTY, Tuple, gains, place, score, tuple_of
from linkwalk.linking.settings import Settings
from linkwalk.runtime.arrays import Doubles, Flags, Ints, RandomState
from linkwalk.runtime.compiled import draw, kernel, kernel_function, non_allocating, random_stream

IMPROVEMENT = 1e-6  # anything less is rounding


@dataclass(frozen=True)
class Solution:
    """The chosen candidate of each mention, and their total score.

    `gains` holds what each candidate would add to the global score, the other mentions staying as chosen.
    """

    choice: Ints
    score: float
    gains: Doubles


def optimise(
    problem: Problem, settings: Settings, pool: Executor | None = None, cancelled: Flags | None = None
) -> Solution:
    """Return the best choice that the restarts find. They run on the `pool`, if one is given."""
    stop = np.zeros(1, np.bool_) if cancelled is None else cancelled

    def search(restart: int) -> tuple[Ints, float]:
        stream = random_stream(settings.seed, restart)
        return _search(problem, settings.steps, settings.early_stop, settings.children, stream, stop)

    results = (pool.map if pool else map)(search, range(settings.restarts))
    choice, best = max(results, key=lambda result: result[1])
    return Solution(choice, best, _all_gains(problem, choice))


@kernel
def _search(
    problem: Problem, steps: int, early_stop: int, children: int, random: RandomState, cancelled: Flags
) -> tuple[Ints, float]:
    best = problem.starts[:-1].copy()
    scratch = np.zeros(len(problem.local))
    for mention in range(len(best)):  # start from the tuple with the highest local score
        best[mention] = _leader(problem, mention, scratch)
    state = tuple_of(problem, best)
    best_score = score(problem, state)
    stale = 0
    for step in range(steps if len(best) else 0):
        if stale >= early_stop or cancelled[0]:
            break
        if step:  # the first step polishes the starting tuple, which random changes would mostly spoil
            state = _best_child(problem, state, children, random, cancelled)
        _greedy_pass(problem, state, random, scratch)
        current = score(problem, state)
        stale += 1
        if current > best_score + IMPROVEMENT:
            best, best_score, stale = state.choice.copy(), current, 0
    return best, best_score


@kernel_function
def _best_child(
    problem: Problem, parent: Tuple, children: int, random: RandomState, cancelled: Flags
) -> Tuple:
    """Try children that each change a random number of random mentions, as the paper's `new_tuples` does."""
    best, best_score = parent, -np.inf
    for _ in range(children):
        if cancelled[0]:
            break
        child = Tuple(parent.choice.copy(), parent.sums.copy(), parent.cosines.copy())
        for _ in range(1 + draw(random, len(child.choice))):
            mention = draw(random, len(child.choice))
            first = problem.starts[mention]
            place(problem, child, mention, first + draw(random, problem.starts[mention + 1] - first))
        child_score = score(problem, child)
        if child_score > best_score:
            best, best_score = child, child_score
    return best


@kernel_function
def _greedy_pass(problem: Problem, state: Tuple, random: RandomState, scratch: Doubles) -> None:
    """Give each mention in turn the candidate that is best beside the others, as the paper's `optimize_tuple` does."""
    order = np.arange(len(state.choice))
    for turn in range(len(order)):
        swap = turn + draw(random, len(order) - turn)
        order[turn], order[swap] = order[swap], order[turn]
        mention = order[turn]
        if problem.starts[mention + 1] - problem.starts[mention] > 1:
            place(problem, state, mention, EMPTY)
            gains(problem, state, mention, scratch)
            place(problem, state, mention, _leader(problem, mention, scratch))


@non_allocating
def _leader(problem: Problem, mention: int, gained: Doubles) -> int:
    best, best_total = problem.starts[mention], -np.inf
    for candidate in range(problem.starts[mention], problem.starts[mention + 1]):
        total = problem.local[candidate] + problem.global_weight * gained[candidate]
        if total > best_total:
            best, best_total = candidate, total
    return int(best)


@kernel
def _all_gains(problem: Problem, choice: Ints) -> Doubles:
    state = tuple_of(problem, choice)
    out = np.empty(len(problem.local))
    for mention in range(len(choice)):
        place(problem, state, mention, EMPTY)
        gains(problem, state, mention, out)
        place(problem, state, mention, choice[mention])
    return out
