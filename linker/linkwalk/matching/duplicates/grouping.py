"""Joins rows into groups, the likeliest first. Two groups join only if no row of one contradicts a row of the other."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linkwalk.matching.duplicates.blocking import ends_of, keys_of
from linkwalk.matching.duplicates.weighing import NEVER, Weights
from linkwalk.matching.lists import distinct, sorted_lists
from linkwalk.models.network import probability
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import Ragged, found_in, maxima, places_in_runs

# Chosen on the tune halves.
LIKELY = 0.45  # the probability from which a pair may join its groups
LEAST_MEAN = 0.15  # of the probabilities of all pairs between two groups
# The log odds of being compatible, below which two rows of a clean list contradict each other.
CONTRADICTION = -1.0
CERTAIN = 8.0  # log odds that only agreeing columns reach
TOLERATED, FEWEST_TRIANGLES, MOST_TRIANGLES = 0.0001, 500, 50_000
SLACK = 1.5  # times that noise is allowed, since the rows that show it are the list's cleanest
# A join waits for a later round while either group has one that is likelier by more than this.
NEARLY_BEST = 0.1
MOST_MEMBERS = 40  # of a group, that are weighed against another's, so that time grows only with the rows
JOINED_AT_ONCE = 2_000_000  # pairs


class Constraints(NamedTuple):
    """What a person has decided. Rows start in `groups`, and the sorted pairs `apart` never share one.

    Two groups that each hold a `settled` row were compared in an earlier run, and do not join.
    """

    groups: Ints
    apart: Ints
    settled: Flags


def contradiction_in(keys: Ints, weights: Weights, weigh: Callable[[Ints], Weights], count: int) -> float:
    """Return the log odds of being compatible below which two rows of this list contradict each other.

    Two rows that are both certainly a third are one thing, so how badly those can disagree is the list's own noise.
    """
    left, right = ends_of(keys[weights.same > CERTAIN])
    near = sorted_lists(np.append(left, right), np.append(right, left), count)
    beside = (near.owners[1:] == near.owners[:-1]).nonzero()[0]
    pairs = distinct(keys_of(near.values[beside], near.values[beside + 1]))
    if len(pairs) < FEWEST_TRIANGLES:
        return CONTRADICTION
    noise = np.quantile(weigh(pairs[:: len(pairs) // MOST_TRIANGLES + 1]).compatible, TOLERATED)
    # Two identifiers contradict each other in any list.
    return min(max(SLACK * float(noise), NEVER), CONTRADICTION)


def grouped(
    keys: Ints, weights: Weights, weigh: Callable[[Ints], Weights], given: Constraints, names: Ints
) -> Ints:
    """Return a group for each row, as the number of one of its rows. `keys` are the sorted candidates.

    `names` numbers each row's name. Of a large group, rows with different names stand for the others.
    """
    ranks = np.zeros(len(names), np.int64)
    by_name = np.argsort(names, kind="stable")
    ranks[by_name] = places_in_runs(names[by_name])
    groups = given.groups.copy()
    chances = probability(weights.same)
    least = contradiction_in(keys, weights, weigh, len(groups))
    is_open = (chances >= LIKELY) & (weights.compatible >= least)
    (left, right), chances = ends_of(keys[is_open]), chances[is_open]
    while len(left):
        is_settled = np.bincount(groups, given.settled, len(groups)) > 0
        kept = (groups[left] != groups[right]) & ~(is_settled[groups[left]] & is_settled[groups[right]])
        left, right, chances = left[kept], right[kept], chances[kept]
        joins, back = np.unique(keys_of(groups[left], groups[right]), return_inverse=True)
        chosen = _matched(*ends_of(joins), maxima(back, chances, len(joins)), len(groups))
        is_allowed = _allowed(joins[chosen], groups, keys, weights, weigh, given.apart, ranks, least)
        renamed = np.arange(len(groups))
        kept_groups, gone = ends_of(joins[chosen[is_allowed]])
        renamed[gone] = kept_groups
        groups = renamed[groups]
        kept = ~np.isin(back, chosen)
        left, right, chances = left[kept], right[kept], chances[kept]
    return groups


def _matched(left: Ints, right: Ints, chances: Floats, count: int) -> Ints:
    """Return joins of which no two share a group, each nearly the best that either of its groups has."""
    best = np.maximum(maxima(left, chances, count), maxima(right, chances, count))
    ready = (chances >= np.maximum(best[left], best[right]) - NEARLY_BEST).nonzero()[0]
    return _disjoint(ready[np.argsort(-chances[ready], kind="stable")], left, right, count)


@kernel
def _disjoint(order: Ints, left: Ints, right: Ints, count: int) -> Ints:
    taken = np.zeros(count, np.bool_)
    chosen = np.empty(len(order), np.int64)
    found = 0
    for join in order:
        if not taken[left[join]] and not taken[right[join]]:
            taken[left[join]] = taken[right[join]] = True
            chosen[found] = join
            found += 1
    return chosen[:found]


def _allowed(
    joins: Ints,
    groups: Ints,
    keys: Ints,
    weights: Weights,
    weigh: Callable[[Ints], Weights],
    apart: Ints,
    ranks: Ints,
    least: float,
) -> Flags:
    """Weigh the pairs between the two groups of each join, and return which joins those pairs allow."""
    order = np.lexsort((np.arange(len(groups)), ranks, groups))
    left_groups, right_groups = ends_of(joins)
    members = Ragged.grouped(groups[order], order, len(groups))
    members = members.where(places_in_runs(members.owners) < MOST_MEMBERS)
    lefts = members.take(left_groups)
    sizes = members.sizes[right_groups[lefts.owners]]
    totals, faults = np.zeros((2, len(joins)))
    cuts = sizes.cumsum().searchsorted(range(JOINED_AT_ONCE, sizes.sum(), JOINED_AT_ONCE))
    for part in np.split(np.arange(len(sizes)), cuts):
        rights = members.take(right_groups[lefts.owners[part]])
        owners, pairs = (
            lefts.owners[part][rights.owners],
            keys_of(lefts.values[part][rights.owners], rights.values),
        )
        places = keys.searchsorted(pairs).clip(max=len(keys) - 1)
        same, compatible, is_new = weights.same[places], weights.compatible[places], keys[places] != pairs
        same[is_new], compatible[is_new] = weigh(pairs[is_new])
        totals += np.bincount(owners, probability(same), len(joins))
        faults += np.bincount(owners, compatible < least, len(joins))
    faults += found_in(joins, keys_of(*(groups[ends] for ends in ends_of(apart))))
    pair_counts = members.sizes[left_groups] * members.sizes[right_groups]
    return np.asarray((faults == 0) & (totals >= LEAST_MEAN * pair_counts))
