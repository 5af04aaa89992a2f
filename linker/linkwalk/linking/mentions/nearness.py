"""Finds the phrase of a text that has some key and is nearest to a mention."""

from typing import NamedTuple

import numpy as np

from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.runtime.compiled import kernel, non_allocating
from linkwalk.runtime.hashing import Index, index_of, last_with
from linkwalk.runtime.ragged import Lists, paired, starts_of
from linkwalk.text.passage import Passage

HALF_DISTANCE = 6  # words; what stands so far from a name counts half as much as what stands beside it
SENTENCE_DISTANCE = 6  # words that the start of a sentence counts for
FAR = 200  # words; the distance of what the text has, where it does not have the mention


class Placed(NamedTuple):
    """For kernels: each group's piece, the codes of its words, and the first word and the stop of its occurrences."""

    pieces: Ints
    words: Lists
    occurrences: Lists


class Phrases(NamedTuple):
    """Stretches of a batch's words, by a key that is `paired` with their piece.

    One that is nowhere has -1 for both ends. `places` has a number for each word, whose differences are distances.
    """

    by_key: Index
    firsts: Ints
    stops: Ints
    places: Ints


def phrases_of(passage: Passage, keys: Ints, firsts: Ints, stops: Ints) -> Phrases:
    """Index some stretches of a passage."""
    return Phrases(index_of(keys), firsts, stops, starts_of(1 + SENTENCE_DISTANCE * passage.table.opens)[1:])


@kernel
def nearest_of_each(phrases: Phrases, placed: Placed, groups: Ints, keys: Ints) -> tuple[Ints, Floats]:
    """Do as `nearest` for several groups, each with a key."""
    found, closeness = np.empty(len(keys), np.int64), np.empty(len(keys), np.float32)
    for number, key in enumerate(keys):
        found[number], closeness[number] = nearest(phrases, placed, groups[number], key)
    return found, closeness


@non_allocating
def nearest(phrases: Phrases, placed: Placed, group: int, key: int) -> tuple[int, float]:
    """Return the nearest phrase to a group that has a key, or -1, and its closeness from 0 to 1.

    A phrase inside one of the group's own occurrences is left out.
    """
    firsts, stops, places = phrases.firsts, phrases.stops, phrases.places
    starts, occurrences = placed.occurrences
    found, least = -1, FAR + 1
    phrase = last_with(phrases.by_key, paired(placed.pieces[group], key))
    while phrase >= 0:
        distance = FAR
        for occurrence in range(starts[group], starts[group + 1]):
            first, stop = occurrences[occurrence, 0], occurrences[occurrence, 1]
            if firsts[phrase] >= stop:
                distance = min(distance, places[firsts[phrase]] - places[stop - 1] - 1)
            elif 0 <= stops[phrase] <= first:
                distance = min(distance, places[first] - places[stops[phrase] - 1] - 1)
            elif firsts[phrase] >= 0:
                distance = FAR + 1
                break
        if distance < least:
            found, least = phrase, distance
        phrase = phrases.by_key.earlier[phrase]
    return found, (found >= 0) / (1 + least / HALF_DISTANCE)
