"""A tuple of candidates, with running totals from which its global score follows cheaply.

With S the sum of the chosen embeddings and U the sum of their unit vectors, equation 4 is U·S / |S| and the
sum of pairwise cosines is (|U|² - n) / 2. Trying a candidate thus costs O(d), not O(N·d).
"""

from typing import NamedTuple

import numpy as np

from linkwalk.linking.optimiser.problem import MEAN, NEAREST, NEIGHBOURS, PAIRWISE, REACH, Problem
from linkwalk.runtime.arrays import Doubles, Floats, Ints
from linkwalk.runtime.compiled import kernel_function, non_allocating

EMPTY = -1
TINY = 1e-12


class Tuple(NamedTuple):
    """One candidate for each mention, with the running sums that make a change cheap to score.

    `sums` holds S and U. `cosines[i, REACH + j - i]` is between mentions `i` and `j`, for `nearest`.
    """

    choice: Ints
    sums: Doubles
    cosines: Floats


@kernel_function
def tuple_of(problem: Problem, choice: Ints) -> Tuple:
    """Return the running sums of one choice."""
    size = len(choice)
    width = 2 * REACH + 1 if problem.global_score == NEAREST else 0
    state = Tuple(
        np.full(size, EMPTY), np.zeros((2, problem.units.shape[1])), np.zeros((size, width), np.float32)
    )
    for mention in range(size):
        place(problem, state, mention, choice[mention])
    return state


@non_allocating
def place(problem: Problem, state: Tuple, mention: int, candidate: int) -> None:
    """Choose a candidate, or none with EMPTY."""
    old = state.choice[mention]
    if old == candidate:
        return
    state.choice[mention] = candidate
    if problem.global_score != NEAREST:
        _add(problem, state.sums, old, -1.0)
        _add(problem, state.sums, candidate, 1.0)
        return
    for other in range(max(mention - REACH, 0), min(mention + REACH + 1, len(state.choice))):
        cosine = 0.0 if other == mention else _cosine(problem, candidate, state.choice[other])
        state.cosines[mention, REACH + other - mention] = cosine
        state.cosines[other, REACH + mention - other] = cosine


@kernel_function
def score(problem: Problem, state: Tuple) -> float:
    """Equation 1."""
    total, unit_total = state.sums[0], state.sums[1]
    if problem.global_score == NEAREST:
        coherence, best = 0.0, np.empty(NEIGHBOURS, np.float32)
        for mention in range(len(state.choice)):
            _largest(state.cosines[mention], best)
            coherence += _sum(best) / NEIGHBOURS
    elif problem.global_score == MEAN:
        square = _dot(total, total)
        coherence = _dot(unit_total, total) / np.sqrt(square) if square > TINY else 0.0
    else:
        coherence = _dot(unit_total, unit_total) / 2
    local = 0.0
    for candidate in state.choice:
        local += problem.local[candidate]
        if problem.global_score == PAIRWISE and problem.norms[problem.rows[candidate]] > 0:
            coherence -= 0.5  # its cosine with itself
    return float(local + problem.global_weight * coherence)


@kernel_function
def gains(problem: Problem, state: Tuple, mention: int, out: Doubles) -> None:
    """For an EMPTY mention, write at each of its candidates what choosing it would add to the global score."""
    first, last = problem.starts[mention], problem.starts[mention + 1]
    if problem.global_score == NEAREST:
        _nearest_gains(problem, state, mention, out)
        return
    total = state.sums[0].astype(np.float32)
    unit_total = state.sums[1].astype(np.float32)
    square = _dot(state.sums[0], state.sums[0])
    product = _dot(state.sums[0], state.sums[1])
    before = product / np.sqrt(square) if square > TINY else 0.0
    for candidate in range(first, last):
        unit, norm = problem.units[problem.rows[candidate]], problem.norms[problem.rows[candidate]]
        with_total, with_units = np.float32(0), np.float32(0)
        for column in range(len(unit)):
            with_total += unit[column] * total[column]
            with_units += unit[column] * unit_total[column]
        if problem.global_score == MEAN:
            grown = square + 2.0 * norm * with_total + 1.0 * norm * norm
            after = (
                (product + 1.0 * norm * with_units + with_total + norm) / np.sqrt(grown)
                if grown > TINY
                else 0.0
            )
            out[candidate] = after - before
        else:
            out[candidate] = with_units


@kernel_function
def _nearest_gains(problem: Problem, state: Tuple, mention: int, out: Doubles) -> None:
    """Write each candidate's gain under the global score `nearest`.

    A candidate gains its own best cosines, and whatever it adds to the best of each neighbour.
    """
    low = max(mention - REACH, 0)
    high = min(mention + REACH + 1, len(state.choice))
    best = np.empty(NEIGHBOURS, np.float32)
    to_beat = np.empty(high - low, np.float32)
    for other in range(low, high):
        _largest(state.cosines[other], best)
        to_beat[other - low] = best[-1]
    cosines = np.empty(high - low, np.float32)
    for candidate in range(problem.starts[mention], problem.starts[mention + 1]):
        gain = 0.0
        for other in range(low, high):
            cosines[other - low] = _cosine(problem, candidate, state.choice[other])
            gain += max(cosines[other - low] - to_beat[other - low], 0.0)
        _largest(cosines, best)
        out[candidate] = (gain + _sum(best)) / NEIGHBOURS


@non_allocating
def _largest(values: Floats, best: Floats) -> None:
    """Fill `best` with the largest values, in falling order. Those under 0 count as 0."""
    best[:] = 0
    for value in values:
        slot = len(best) - 1
        if value > best[slot]:
            while slot and value > best[slot - 1]:
                best[slot] = best[slot - 1]
                slot -= 1
            best[slot] = value


@non_allocating
def _cosine(problem: Problem, one: int, other: int) -> float:
    """Return the cosine of two candidates.

    An entity does not vouch for itself: any two names would gain by agreeing on a popular one.
    """
    if one == EMPTY or other == EMPTY or problem.rows[one] == problem.rows[other]:
        return 0.0
    total, units, row, other_row = np.float32(0), problem.units, problem.rows[one], problem.rows[other]
    if len(problem.table):
        total = problem.table[row, other_row]
    else:
        for column in range(units.shape[1]):
            total += units[row, column] * units[other_row, column]
    return float(total * problem.trust[one] * problem.trust[other])


@non_allocating
def _sum(values: Floats) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


@non_allocating
def _dot(one: Doubles, other: Doubles) -> float:
    total = 0.0
    for column in range(len(one)):
        total += one[column] * other[column]
    return total


@non_allocating
def _add(problem: Problem, sums: Doubles, candidate: int, sign: float) -> None:
    if candidate != EMPTY:
        unit, norm = problem.units[problem.rows[candidate]], problem.norms[problem.rows[candidate]]
        for column in range(len(unit)):
            sums[0, column] += sign * norm * unit[column]
            sums[1, column] += sign * unit[column]
