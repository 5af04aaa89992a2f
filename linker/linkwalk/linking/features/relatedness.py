"""Finds the candidates that the graph relates, by a link between them or by neighbours that they share.

Both measures compare what is there with what chance would give entities of those degrees. So they mean the same in a
graph of any size, and a link to a hub says little.
"""

from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from linkwalk.kb.schema import Adjacency, Entities
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import inlined, kernel, kernel_function, non_allocating
from linkwalk.runtime.hashing import EMPTY, new_table, slot_of
from linkwalk.runtime.ragged import Ragged
from linkwalk.runtime.searching import place_of

DIRECT, SHARED, ADAMIC_ADAR, CLOSENESS = range(4)
SAMPLED = 128  # neighbours of each entity among which shared ones are looked for; the rest is estimated
SMOOTHING = 3  # links that are added to each degree, since a sparse graph lacks most of an entity's links
LEAST_HUB = (
    200  # links. A neighbour with more, and with over half the root of all link ends, relates nothing.
)
WINDOW = 100  # groups on either side that a group is compared with, which keeps long documents linear
NEARBY_CHARACTERS = 100  # at this distance, two names are half as close as two that stand side by side


class Relations(NamedTuple):
    """Candidate `sources[i]` is related to `targets[i]`, of another group. Each pair is listed both ways, by source.

    `measures` has a column each for DIRECT, SHARED and ADAMIC_ADAR, and for the CLOSENESS of the names in the text.
    """

    sources: Ints
    targets: Ints
    measures: Floats

    def among(self, rows: Ints, count: int) -> "Relations":
        """Return the relations between some of the `count` candidates, which are numbered anew."""
        numbers = np.full(count, -1)
        numbers[rows] = np.arange(len(rows))
        sources, targets = numbers[self.sources], numbers[self.targets]
        kept = ((sources >= 0) & (targets >= 0)).nonzero()[0]
        return Relations(sources[kept], targets[kept], self.measures.take(kept, axis=0))


NO_RELATIONS = Relations(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, 4), np.float32))


class Graph(NamedTuple):
    """The rows from `size` on are the patch's. `ends` is twice the number of links."""

    base: Adjacency
    patch: Adjacency
    size: int
    ends: float
    hub: float


def graph_of(entities: Entities) -> Graph:
    """Return the links in the form that the kernel reads."""
    base, patch = entities.adjacency()
    ends = float(len(base.keys))
    return Graph(base, patch, entities.size, ends, max(sqrt(ends) / 2, LEAST_HUB))


def relate(
    entities: Entities, rows: Ints, groups: Ints, bounds: Ints, words: Ragged, offsets: Ragged
) -> Relations:
    """Relate candidates, given as their entities' `rows` and their sorted `groups`, within each piece.

    `bounds` has the first group of each piece, and then their number. Each group has its `words` and its sorted
    `offsets` in the text. Two that share a word are not compared, since "Boston College" says nothing new about
    "Boston".
    """
    graph, keys = graph_of(entities), entities.link_key(rows).astype(np.int64)
    parts = [NO_RELATIONS]
    for first, stop in pairwise(groups.searchsorted(bounds).tolist()):
        if first < stop and groups[first] < groups[stop - 1]:
            own, listed = slice(first, stop), slice(groups[first], groups[stop - 1] + 2)
            lists = words.starts[listed], words.values, offsets.starts[listed], offsets.values
            sources, targets, measures = _relate(
                graph, rows[own], keys[own], groups[own] - groups[first], *lists
            )
            parts.append(Relations(sources + first, targets + first, measures))
    return Relations(*map(np.concatenate, zip(*parts, strict=True)))


@kernel
def _relate(
    graph: Graph,
    rows: Ints,
    keys: Ints,
    groups: Ints,
    word_starts: Ints,
    words: Ints,
    starts: Ints,
    offsets: Ints,
) -> tuple[Ints, Ints, Floats]:
    """Go through the candidates, and reach the others from each through an index of everyone's neighbours."""
    count = len(rows)
    degrees = np.empty(count, np.int64)
    for candidate in range(count):
        degrees[candidate] = len(_neighbours(graph, rows[candidate])[0])
    slots, slot_starts, firsts, holders = _index(graph, rows, keys, degrees)
    hubs = (degrees > SAMPLED).nonzero()[0]
    sums, stamps, reached = np.zeros((count, 3), np.float32), np.full(count, -1), np.empty(count, np.int64)
    closeness, closeness_stamps = np.zeros(len(starts), np.float32), np.full(len(starts), -1)
    pairs, measures, filled = np.empty((2, 8 * count), np.int64), np.empty((8 * count, 4), np.float32), 0
    for one in range(count):
        neighbours, links = _neighbours(graph, rows[one])
        seen = 0
        for place in range(slot_starts[one + 1] - slot_starts[one]):
            slot = slots[slot_starts[one] + place]
            is_own = place == slot_starts[one + 1] - slot_starts[one] - 1
            for holder in holders[firsts[slot] : firsts[slot + 1]]:
                other, is_others_own = holder >> 1, holder & 1
                if groups[other] == groups[one] or (is_own and is_others_own):
                    continue
                if not is_own and not is_others_own and links[place] > graph.hub:
                    continue
                seen = _reach(other, one, stamps, reached, seen, sums)
                if is_own or is_others_own:
                    sums[other, DIRECT] = 1
                else:
                    sums[other, SHARED] += 1 / links[place]
                    sums[other, ADAMIC_ADAR] += 1 / np.log1p(links[place])
        for other in hubs[: len(hubs) * (degrees[one] > SAMPLED)]:  # neither's sample need show their link
            if groups[other] != groups[one] and neighbours[place_of(neighbours, keys[other])] == keys[other]:
                seen = _reach(other, one, stamps, reached, seen, sums)
                sums[other, DIRECT] = 1
        if filled + seen > len(measures):
            pairs, measures = _grown(pairs, measures, 2 * (filled + seen))
        for other in reached[:seen]:
            group, own = groups[other], groups[one]
            if rows[other] == rows[one] or abs(group - own) > WINDOW:
                continue
            if closeness_stamps[group] != own:
                closeness_stamps[group] = own
                is_alike = overlap(_list(word_starts, words, own), _list(word_starts, words, group))
                distance = _distance(_list(starts, offsets, own), _list(starts, offsets, group))
                closeness[group] = 0 if is_alike else 1 / (1 + distance / NEARBY_CHARACTERS)
            if closeness[group]:
                surprise = graph.ends / ((degrees[one] + SMOOTHING) * (degrees[other] + SMOOTHING))
                unsampled = max(degrees[one], degrees[other], SAMPLED) / SAMPLED
                pairs[0, filled], pairs[1, filled] = one, other
                measures[filled, DIRECT] = np.log1p(surprise) if sums[other, DIRECT] else 0
                measures[filled, SHARED] = np.log1p(surprise * unsampled * sums[other, SHARED])
                measures[filled, ADAMIC_ADAR] = np.log1p(unsampled * sums[other, ADAMIC_ADAR])
                measures[filled, CLOSENESS] = closeness[group]
                filled += 1
    return pairs[0, :filled].copy(), pairs[1, :filled].copy(), measures[:filled]


@kernel_function
def _index(graph: Graph, rows: Ints, keys: Ints, degrees: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Give each candidate the slots of its sampled neighbours and then its own, and each slot its holders.

    A holder is twice a candidate's number, plus 1 if the slot is the candidate itself.
    """
    slot_starts = np.zeros(len(rows) + 1, np.int64)
    for candidate in range(len(rows)):
        slot_starts[candidate + 1] = slot_starts[candidate] + min(degrees[candidate], SAMPLED) + 1
    table, slots = new_table(slot_starts[-1]), np.empty(slot_starts[-1], np.int64)
    numbers, distinct = np.empty(len(table), np.int32), 0
    firsts = np.zeros(len(slots) + 2, np.int64)
    for one in range(len(rows)):
        neighbours = _neighbours(graph, rows[one])[0][:SAMPLED]
        for place in range(len(neighbours) + 1):
            key = int(neighbours[place]) if place < len(neighbours) else keys[one]
            seat = slot_of(table, key)
            if table[seat] == EMPTY:
                table[seat], numbers[seat] = key, distinct
                distinct += 1
            slots[slot_starts[one] + place] = numbers[seat]
            firsts[numbers[seat] + 2] += 1
    for slot in range(2, distinct + 2):
        firsts[slot] += firsts[slot - 1]
    holders = np.empty(len(slots), np.int64)
    for one in range(len(rows)):
        for place in range(slot_starts[one], slot_starts[one + 1]):
            holders[firsts[slots[place] + 1]] = 2 * one + (place + 1 == slot_starts[one + 1])
            firsts[slots[place] + 1] += 1
    return slots, slot_starts, firsts, holders


@inlined
def _neighbours(graph: Graph, row: int) -> tuple[Array, Array]:
    layer, place = (graph.base, row) if row < graph.size else (graph.patch, row - graph.size)
    start, stop = layer.starts[place], layer.starts[place + 1]
    return layer.keys[start:stop], layer.links[start:stop]


@inlined
def _list(starts: Ints, values: Ints, number: int) -> Ints:
    return values[starts[number] : starts[number + 1]]


@non_allocating
def _reach(other: int, one: int, stamps: Ints, reached: Ints, seen: int, sums: Floats) -> int:
    """Clear a candidate's sums when `one` first reaches it, and return how many it has reached."""
    if stamps[other] == one:
        return seen
    stamps[other], reached[seen] = one, other
    sums[other, DIRECT] = sums[other, SHARED] = sums[other, ADAMIC_ADAR] = 0
    return seen + 1


@kernel_function
def _grown(pairs: Ints, measures: Floats, size: int) -> tuple[Ints, Floats]:
    more_pairs, more_measures = np.empty((2, size), np.int64), np.empty((size, 4), np.float32)
    for row in range(len(measures)):
        more_pairs[0, row], more_pairs[1, row] = pairs[0, row], pairs[1, row]
        for column in range(4):
            more_measures[row, column] = measures[row, column]
    return more_pairs, more_measures


@non_allocating
def overlap(words: Ints, others: Ints) -> bool:
    """Return whether two short lists share a word."""
    for word in words:
        for other in others:
            if word == other:
                return True
    return False


@non_allocating
def _distance(offsets: Ints, others: Ints) -> int:
    """Return the least difference between two sorted lists."""
    least, one, other = 1 << 40, 0, 0
    while one < len(offsets) and other < len(others):
        least = min(least, abs(offsets[one] - others[other]))
        if offsets[one] < others[other]:
            one += 1
        else:
            other += 1
    return least
