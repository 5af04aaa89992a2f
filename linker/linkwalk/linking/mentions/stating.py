"""Finds where a text states something about a candidate, and how near that is to the mention."""

from typing import NamedTuple

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.cells import MOST_WORDS
from linkwalk.linking.mentions.tables import NONE, Batch
from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.hashing import EMPTY, new_table, slot_of
from linkwalk.runtime.ragged import Ragged, maxima, paired, ranges, sums
from linkwalk.text.language import FUNCTION, marked
from linkwalk.text.passage import STOP
from linkwalk.text.tokens import UPPER

HALF_DISTANCE = 6  # words; what stands so far from a name counts half as much as what stands beside it
SENTENCE_DISTANCE = 6  # words that the start of a sentence counts for
FAR = 200  # words; the distance of what the text has, where it does not have the mention


class Phrases(NamedTuple):
    """Stretches of a batch's words, each with a key that is `paired` with its piece."""

    keys: Ints
    firsts: Ints
    stops: Ints

    def nearest(self, batch: Batch, groups: Ints, keys: Ints) -> tuple[Ints, Floats]:
        """Return for each group and key the nearest phrase that has the key, or NONE, and its closeness from 0 to 1."""
        asked = paired(batch.groups.pieces[groups], keys)
        places = batch.passage.opens.cumsum() * SENTENCE_DISTANCE + np.arange(len(batch.passage))
        return _nearest(*self, places, asked, groups, batch.occurrence_starts, batch.occurrence_words)


def word_phrases(batch: Batch) -> Phrases:
    """Return each word of the texts, by its code."""
    firsts = np.arange(len(batch.passage))
    return Phrases(batch.passage.own_codes, firsts, firsts + 1)


def value_phrases(kb: KnowledgeBase, batch: Batch) -> tuple[Phrases, Phrases]:
    """Return the phrases that are the value of some entity's cell: by that value, and by its column."""
    passage, words = batch.passage, batch.passage.words
    starts = np.arange(len(passage))
    breaks = np.append((passage.gaps[:-1] & STOP > 0).nonzero()[0], len(passage))
    reach = breaks[breaks.searchsorted(starts, "right")] - starts
    stretches = ranges(starts + 1, reach.clip(max=MOST_WORDS) * ~passage.is_outside)
    keys = words.keys(stretches.owners, stretches.values)
    columns = kb.entities.column_of_value(keys)
    # "IN" may be a state, and "in" is not.
    says_something = ~marked(words.codes, FUNCTION) | (words.tokens.shapes == UPPER) & passage.in_cased
    rows = (columns != NONE).nonzero()[0]
    rows = rows[sums(says_something, stretches.owners[rows], stretches.values[rows]) > 0]
    # "West Virginia" does not state "Virginia".
    covered = ranges(stretches.owners[rows], (stretches.values - stretches.owners)[rows])
    longest = maxima(covered.values, covered.sizes[covered.owners], len(passage))
    rows = rows[maxima(covered.owners, longest[covered.values], len(rows)) <= covered.sizes]
    firsts, stops = stretches.owners[rows], stretches.values[rows]
    # Where no text was sent, the other mentions may be values.
    unplaced = (np.diff(batch.occurrence_starts) == 0).nonzero()[0]
    nowhere = np.full(len(unplaced), NONE)
    pieces = np.append(passage.text_of[firsts], batch.groups.pieces[unplaced])
    keys = np.append(keys[rows], batch.name_keys[unplaced])
    by_value = Phrases(paired(pieces, keys), np.append(firsts, nowhere), np.append(stops, nowhere))
    return by_value, by_value._replace(keys=paired(pieces, kb.entities.column_of_value(keys)))


class Stated(NamedTuple):
    """The `values` of some candidates, and for each the nearest phrase that states it, its closeness and its rarity."""

    values: Ragged
    phrases: Ints
    closeness: Floats
    rarity: Floats


def stated_values(kb: KnowledgeBase, batch: Batch, phrases: Phrases, groups: Ints, entities: Ints) -> Stated:
    """Look for the values of some entities' cells round their groups' mentions."""
    values = kb.entities.values(entities)
    nearest, closeness = phrases.nearest(batch, groups[values.owners], values.values)
    closeness *= values.values != batch.name_keys[groups[values.owners]]
    rarity = np.zeros(len(nearest), np.float32)
    rarity[closeness > 0] = kb.entities.value_rarity(values.values[closeness > 0])
    return Stated(values, nearest, closeness, rarity)


@kernel
def _nearest(
    keys: Ints,
    firsts: Ints,
    stops: Ints,
    places: Ints,
    asked: Ints,
    groups: Ints,
    starts: Ints,
    occurrences: Ints,
) -> tuple[Ints, Floats]:
    """Chain the phrases of each key, and measure each against the group's occurrences. One inside those is left out."""
    table = new_table(len(keys))
    latest, earlier = np.empty(len(table), np.int64), np.empty(len(keys), np.int64)
    for phrase, key in enumerate(keys):
        slot = slot_of(table, key)
        earlier[phrase] = NONE if table[slot] == EMPTY else latest[slot]
        table[slot], latest[slot] = key, phrase
    nearest, closeness = np.full(len(asked), NONE), np.zeros(len(asked), np.float32)
    for number, key in enumerate(asked):
        slot, least = slot_of(table, key), FAR + 1
        phrase = NONE if table[slot] == EMPTY else latest[slot]
        while phrase != NONE:
            distance = FAR
            for occurrence in range(starts[groups[number]], starts[groups[number] + 1]):
                first, stop = occurrences[occurrence, 0], occurrences[occurrence, 1]
                if firsts[phrase] >= stop:
                    distance = min(distance, places[firsts[phrase]] - places[stop - 1] - 1)
                elif 0 <= stops[phrase] <= first:
                    distance = min(distance, places[first] - places[stops[phrase] - 1] - 1)
                elif firsts[phrase] != NONE:
                    distance = FAR + 1
                    break
            if distance < least:
                least, nearest[number] = distance, phrase
                closeness[number] = 1 / (1 + distance / HALF_DISTANCE)
            phrase = earlier[phrase]
    return nearest, closeness
