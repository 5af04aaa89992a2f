"""Finds the candidates that the graph relates, by a link between them or by neighbours that they share.

Both measures compare what is there with what chance would give entities of those degrees. So they mean the same in a
graph of any size, and a link to a hub says little.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from linkwalk.kb.schema import Adjacency, Entities
from linkwalk.runtime.arrays import Array, Floats, Ints, ShortInts
from linkwalk.runtime.compiled import inlined, kernel, kernel_function, non_allocating
from linkwalk.runtime.hashing import new_table, slot_of
from linkwalk.runtime.ragged import Lists, Ragged, holds, list_of
from linkwalk.runtime.searching import place_of

DIRECT, SHARED, ADAMIC_ADAR, CLOSENESS = range(4)
SAMPLED = 128  # neighbours of each entity among which shared ones are looked for; the rest is estimated
SMOOTHING = 3  # links that are added to each degree, since a sparse graph lacks most of an entity's links
# A neighbour with more links than this, and with over half the root of all link ends, relates nothing.
LEAST_HUB = 200
WINDOW = 100  # groups on either side that a group is compared with, which keeps long documents linear
NEARBY_CHARACTERS = 100  # at this distance, two names are half as close as two that stand side by side


class Relations(NamedTuple):
    """The pairs of candidates that the graph relates.

    Candidate `sources[i]` is related to `targets[i]`, of another group. Each pair is listed both ways, by source.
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
    keys = entities.link_key(rows).astype(np.int64)
    return Relations(
        *_relate(
            graph_of(entities), rows, keys, groups, groups.searchsorted(bounds), words.lists, offsets.lists
        )
    )


@kernel
def _relate(
    graph: Graph, rows: Ints, keys: Ints, groups: Ints, bounds: Ints, words: Lists, offsets: Lists
) -> tuple[Ints, Ints, Floats]:
    """Measure each candidate against the earlier ones of its piece. `bounds` has each piece's first candidate."""
    degrees = np.empty(len(rows), np.int64)
    sums = np.zeros((len(rows), 3), np.float32)
    closeness = np.empty(len(words.starts), np.float32)
    pairs = np.empty((0, 2), np.int64)
    measures = np.empty((0, 4), np.float32)
    filled = 0
    for piece in range(len(bounds) - 1):
        first, stop, entries = bounds[piece], bounds[piece + 1], 0
        for candidate in range(first, stop):
            degrees[candidate] = len(_neighbours(graph, rows[candidate])[0])
            entries += min(degrees[candidate], SAMPLED) + 1
        table = new_table(entries * 2 // 3)
        seen = _Seen(table, np.zeros((len(table), 2), np.int32), np.zeros((entries + 1, 2), np.int32))
        for candidate in range(first, stop):
            group, is_sampled = groups[candidate], degrees[candidate] > SAMPLED
            neighbours, links = _neighbours(graph, rows[candidate])
            _meet(seen, candidate, keys[candidate], neighbours[:SAMPLED], links, graph.hub, sums)
            while groups[first] < group - WINDOW:
                first += 1
            if candidate == first or group != groups[candidate - 1]:
                closeness[groups[first] : group] = -1
            if filled + candidate - first > len(pairs):
                pairs, measures = _grown(pairs, measures, 2 * (filled + candidate - first))
            for other in range(first, candidate + 1):
                is_linked, shared, adamic_adar = (
                    sums[other, DIRECT] > 0,
                    sums[other, SHARED],
                    sums[other, ADAMIC_ADAR],
                )
                if is_sampled and degrees[other] > SAMPLED:  # neither's sample need show their link
                    is_linked |= neighbours[place_of(neighbours, keys[other])] == keys[other]
                if not (is_linked or shared):
                    continue
                sums[other, DIRECT] = sums[other, SHARED] = sums[other, ADAMIC_ADAR] = 0
                if groups[other] == group or rows[other] == rows[candidate]:
                    continue
                if closeness[groups[other]] < 0:
                    closeness[groups[other]] = _closeness(words, offsets, group, groups[other])
                surprise = graph.ends / ((degrees[candidate] + SMOOTHING) * (degrees[other] + SMOOTHING))
                unsampled = max(degrees[candidate], degrees[other], SAMPLED) / SAMPLED
                pairs[filled, 0], pairs[filled, 1] = candidate, other
                measures[filled, DIRECT] = _log_of_more(surprise * is_linked)
                measures[filled, SHARED] = _log_of_more(surprise * unsampled * shared)
                measures[filled, ADAMIC_ADAR] = _log_of_more(unsampled * adamic_adar)
                measures[filled, CLOSENESS] = closeness[groups[other]]
                filled += closeness[groups[other]] > 0
    return _both_ways(pairs[:filled], measures, len(rows))


class _Seen(NamedTuple):
    """The earlier candidates, in chains of those that have an entity as a neighbour and of those that are it.

    `lasts` has the last entry of both chains for each slot of the hash `table`. An entry has a candidate and the entry
    before it. Entry 0 ends a chain, and counts the others.
    """

    table: Ints
    lasts: ShortInts
    entries: ShortInts


_HAVE_IT, _ARE_IT = range(2)


@non_allocating
def _meet(
    seen: _Seen, candidate: int, key: int, neighbours: Array, links: Array, hub: float, sums: Floats
) -> None:
    """Add to the sums of the earlier candidates that are related to a candidate, which then joins them."""
    for place, neighbour in enumerate(neighbours):
        slot = slot_of(seen.table, int(neighbour))
        _add_along(seen.entries, seen.lasts[slot, _ARE_IT], sums, DIRECT, 1)
        entry = seen.lasts[slot, _HAVE_IT]
        if entry and links[place] <= hub:
            _add_along(seen.entries, entry, sums, SHARED, 1 / links[place])
            _add_along(seen.entries, entry, sums, ADAMIC_ADAR, 1 / _log_of_more(links[place]))
        _join(seen, slot, int(neighbour), _HAVE_IT, candidate)
    slot = slot_of(seen.table, key)
    _add_along(seen.entries, seen.lasts[slot, _HAVE_IT], sums, DIRECT, 1)
    _join(seen, slot, key, _ARE_IT, candidate)


@non_allocating
def _add_along(entries: ShortInts, entry: int, sums: Floats, measure: int, value: float) -> None:
    while entry:
        sums[entries[entry, 0], measure] += value
        entry = entries[entry, 1]


@non_allocating
def _join(seen: _Seen, slot: int, key: int, chain: int, candidate: int) -> None:
    entry = seen.entries[0, 0] + 1
    seen.entries[entry, 0], seen.entries[entry, 1] = candidate, seen.lasts[slot, chain]
    seen.table[slot], seen.lasts[slot, chain], seen.entries[0, 0] = key, entry, entry


@non_allocating
def _log_of_more(value: float) -> float:
    """Return the logarithm of 1 more than a value. It is quicker than `log1p`."""
    return float(np.log(np.float32(1 + value)))


@kernel_function
def _both_ways(pairs: Ints, measures: Floats, count: int) -> tuple[Ints, Ints, Floats]:
    """List each pair twice, sorted by source."""
    places = np.zeros(count + 1, np.int64)
    for pair in range(len(pairs)):
        places[pairs[pair, 0] + 1] += 1
        places[pairs[pair, 1] + 1] += 1
    for source in range(count):
        places[source + 1] += places[source]
    ends = np.empty((2, 2 * len(pairs)), np.int64)
    both = np.empty((2 * len(pairs), 4), np.float32)
    for pair in range(len(pairs)):
        for side in range(2):
            place = places[pairs[pair, side]]
            places[pairs[pair, side]] += 1
            ends[0, place], ends[1, place] = pairs[pair, side], pairs[pair, 1 - side]
            for measure in range(4):
                both[place, measure] = measures[pair, measure]
    return ends[0], ends[1], both


@non_allocating
def _closeness(words: Lists, offsets: Lists, group: int, other: int) -> float:
    """Return how near two groups are in the text, or 0 if they share a word."""
    if overlap(list_of(words, group), list_of(words, other)):
        return 0.0
    return 1 / (1 + _distance(list_of(offsets, group), list_of(offsets, other)) / NEARBY_CHARACTERS)


@inlined
def _neighbours(graph: Graph, row: int) -> tuple[Array, Array]:
    layer, place = (graph.base, row) if row < graph.size else (graph.patch, row - graph.size)
    start, stop = layer.starts[place], layer.starts[place + 1]
    return layer.keys[start:stop], layer.links[start:stop]


@kernel_function
def _grown(pairs: Ints, measures: Floats, size: int) -> tuple[Ints, Floats]:
    more_pairs = np.empty((size, 2), np.int64)
    more_measures = np.empty((size, 4), np.float32)
    for row in range(len(measures)):
        more_pairs[row, 0], more_pairs[row, 1] = pairs[row, 0], pairs[row, 1]
        for column in range(4):
            more_measures[row, column] = measures[row, column]
    return more_pairs, more_measures


@non_allocating
def overlap(words: Ints, others: Ints) -> bool:
    """Return whether two short lists share a word."""
    is_shared = False
    for word in words:
        is_shared |= holds(others, word)
    return is_shared


@non_allocating
def _distance(offsets: Ints, others: Ints) -> int:
    """Return the least difference between two sorted lists."""
    least, own, other = 1 << 40, 0, 0
    while own < len(offsets) and other < len(others):
        least = min(least, abs(offsets[own] - others[other]))
        if offsets[own] < others[other]:
            own += 1
        else:
            other += 1
    return least
